/* RATE, mirroring the scales of the cues and the rounding of their sums. */
#include "stereo/reference/cells.h"

static double mismatch_of(double cost, double activity, int cells)
{
    double floor_cost = BM_MISMATCH_FLOOR * cells;
    return fmin(floor(BM_WRONG_MATCH * (2 * cost + floor_cost) / (9 * activity + floor_cost)), 192);
}

static double rating(int constant, double products)
{
    return limited(16 * constant + floor(products / 4), BM_MAX_RATING);
}

static double noise_cue(const float_level *level) { return limited(level->noise - 160, 128); }

static double edge(const float_level *level, const float_cell *a, const float_cell *b, int constant,
                   double wide_mismatch)
{
    double products = BM_EDGE_LUMA_STEP * (log_scale(2 * fabs(a->luma - b->luma)) - 64) +
                      BM_EDGE_VALUE_STEP * (distance_scale(level, a->value - b->value) - 64) +
                      BM_EDGE_CERTAINTY * (floor((a->certainty + b->certainty) / 64) - 64) +
                      BM_EDGE_WIDE_MISMATCH * wide_mismatch + BM_EDGE_NOISE * noise_cue(level);
    return BM_LEAST_EDGE + log_of_sum(0, rating(constant, products));
}

static void rate_cell(const float_level *level, int x, int y)
{
    float_cell *cell = cell_at(level, x, y);
    float_cell around = {0};
    for (int i = 0; i < 9; i++) {
        const float_cell *other = cell_at(level, x + i % 3 - 1, y + i / 3 - 1);
        around.cost += other->cost;
        around.activity += other->activity;
        around.occluded += other->occluded;
    }
    double mismatch = mismatch_of(cell->cost, cell->activity, 1) - 64;
    double wide_mismatch = mismatch_of(around.cost, around.activity, 9) - 64;
    double certainty = floor(cell->certainty / 32) - 64;
    double span = distance_scale(level, cell->span) - 64;

    cell->weight = rating(0, BM_WEIGHT_MISMATCH * mismatch + BM_WEIGHT_CERTAINTY * certainty);
    cell->edge[0] = edge(level, cell, cell_at(level, x + 1, y), BM_ROW_EDGE, wide_mismatch);
    cell->edge[1] = edge(level, cell, cell_at(level, x, y + 1), BM_COLUMN_EDGE, wide_mismatch);
    cell->pull =
        rating(BM_PULL, BM_PULL_WIDE_MISMATCH * wide_mismatch + BM_PULL_CERTAINTY * certainty +
                            BM_PULL_SPAN * span + BM_PULL_NOISE * noise_cue(level));
    cell->trust = rating(BM_TRUST, BM_TRUST_WIDE_MISMATCH * wide_mismatch +
                                       BM_TRUST_CELL_CERTAINTY * certainty);
    const float_cell *coarser = level->coarser ? cell_at(level->coarser, x / 2, y / 2) : NULL;
    bool shows_coarser =
        coarser && coarser->trust > BM_HIDDEN_CELL && coarser->cost < 4.5 * coarser->activity;
    if (wide_mismatch + 64 >= (shows_coarser ? BM_NO_FAINT_MATCH : BM_NO_MATCH) ||
        cell->activity == 0)
        cell->trust =
            around.occluded >= 9 * BM_CELL_PIXELS / 2.0 ? BM_HIDDEN_CELL : BM_NOTHING_TO_MATCH;
}

void bm_reference_rate(const float_level *level)
{
    for (int y = 0; y < level->cells_down; y++)
        for (int x = 0; x < level->cells_across; x++)
            rate_cell(level, x, y);
}
