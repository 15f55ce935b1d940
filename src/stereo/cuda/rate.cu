/* RATE: bm_rate_cell, with a thread for each cell. */
#include "stereo/cuda/cells.h"

BM_KERNEL(stereo_rate, BM_PIXEL_THREADS, bm_stereo_level, level)
{
    const int x = grid_x();
    const int y = grid_y();
    if (!is_cell(level, x, y))
        return;
    const bm_cue_rows rows = bm_cue_rows_at(&level, y);
    const bm_ratings rated =
        bm_rate_cell(&rows, bm_max(x - 1, 0), x, bm_min(x + 1, bm_cells_across(&level) - 1));
    BM_RATING_ROW(&level.cells, y, BM_RATING_WEIGHT)[x] = (int16_t)rated.weight;
    BM_RATING_ROW(&level.cells, y, BM_RATING_ROW_EDGE)[x] = (int16_t)rated.row_edge;
    BM_RATING_ROW(&level.cells, y, BM_RATING_COLUMN_EDGE)[x] = (int16_t)rated.column_edge;
    BM_RATING_ROW(&level.cells, y, BM_RATING_PULL)[x] = (int16_t)rated.pull;
    BM_RATING_ROW(&level.cells, y, BM_RATING_TRUST)[x] = (int16_t)rated.trust;
}
