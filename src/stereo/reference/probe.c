/* PROBE, naively: each cell that is worth it at every disparity, twice. */
#include "stereo/reference/cells.h"

static float cell_cost(const float_level *level, int left, int top, int disparity)
{
    size_t planes = (size_t)level->planes;
    float cost = 0;
    for (int y = top; y < top + BM_PROBE_CELL_HEIGHT; y++)
        for (int x = left; x < left + BM_PROBE_CELL_WIDTH; x++)
            cost += fabsf(level->features[0][pixel(level, x, y) * planes] -
                          level->features[1][pixel(level, x - disparity, y) * planes]);
    return cost;
}

static float cell_vote(const float_level *level, int left, int top)
{
    bm_range range = level->plan->matched.range;
    int best = range.min;
    float least = INFINITY;
    for (int d = range.min; d <= range.max; d++) {
        float cost = cell_cost(level, left, top, d);
        best = cost < least ? d : best;
        least = fminf(least, cost);
    }
    float second = INFINITY;
    for (int d = range.min + (best - range.min) % 2; d <= range.max; d += 2)
        if (d != best)
            second = fminf(second, cell_cost(level, left, top, d));
    return isfinite(second) && 100 * (least + BM_VOTE_COST_BIAS) < BM_VOTE_RATIO_PERCENT * second
               ? (float)best
               : NAN;
}

static bool is_worth_probing(const float_level *coarser, int x, int y)
{
    const float_cell *cell = cell_at(coarser, x / 2 / BM_CELL, y / 2 / BM_CELL);
    return 32 * cell->span / map_units(coarser) >= BM_PROBED_SPAN ||
           BM_WRONG_MATCH * cell->cost > 4.5 * BM_PROBED_MISMATCH * cell->activity;
}

void bm_reference_probe(const float_level *level)
{
    float *vote = level->votes;
    for (int y = 0; y < level->height; y += BM_PROBE_CELL_HEIGHT)
        for (int x = 0; x < level->width; x += BM_PROBE_CELL_WIDTH)
            *vote++ = is_worth_probing(level->coarser, x, y) ? cell_vote(level, x, y) : NAN;
}
