/* POOL, mirroring the rounding of the means. */
#include "stereo/reference/cells.h"

static double cell_luma(const float_level *level, int x, int y)
{
    double sum = 0;
    for (int i = 0; i < 4; i++) {
        int column = bm_min(2 * x + i % 2, (level->width - 1) / 2);
        int row = bm_min(2 * y + i / 2, (level->height - 1) / 2);
        sum += floorf(bm_reference_halved_luma(level, 0, column, row) / 8);
    }
    return floor(2 * sum * level->plan->views[0].source.gain / 65536);
}

static void pool_cell(const float_level *level, int x, int y)
{
    float_cell *cell = cell_at(level, x, y);
    double sum = 0;
    double least = INFINITY;
    double greatest = 0;
    cell->cost = cell->certainty = cell->occluded = 0;
    for (int i = 0; i < BM_CELL_PIXELS; i++) {
        size_t at = pixel(level, BM_CELL * x + i % BM_CELL, BM_CELL * y + i / BM_CELL);
        double value = in_map_units(level, level->median[at]);
        sum += value;
        least = fmin(least, value);
        greatest = fmax(greatest, value);
        cell->cost += level->cost[at];
        cell->certainty += level->certainty[at];
        cell->occluded += level->state[at] == BMATCH_PIXEL_OCCLUDED ||
                          level->state[at] == BMATCH_PIXEL_OUT_OF_VIEW;
    }
    cell->value = rounded(sum / BM_CELL_PIXELS);
    cell->span = greatest - least;
    cell->luma = cell_luma(level, x, y);
    double disparity = level->plan->matched.range.min + rounded(cell->value / map_units(level));
    const float_cell *partner = cell_at(level, (int)floor(x + 0.5 - disparity / BM_CELL), y);
    cell->activity = fmin(cell->view_activity[0], partner->view_activity[1]);
}

void bm_reference_pool(float_level *level)
{
    const double cost_step = 1 << BM_NOISE_COST_SHIFT;
    double costs = 0;
    double count = 0;
    for (int y = 0; y < level->cells_down; y++) {
        for (int x = 0; x < level->cells_across; x++) {
            pool_cell(level, x, y);
            const float_cell *cell = cell_at(level, x, y);
            if (cell->activity > 0 && cell->certainty >= BM_NOISE_CERTAINTY) {
                costs += cost_step * floor(cell->cost / cost_step);
                count++;
            }
        }
    }
    level->noise = count > 0 ? floor(costs / count) : 0;
}
