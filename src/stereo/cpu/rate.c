/* RATE: bm_rate_cell, a cell per lane. The rows of cues are padded, so no column is clamped. */
#include "stereo/cpu/cells.h"

void BM_PER_ISA(bm_stereo_rate)(const bm_stereo_level *level, int strip, void *scratch)
{
    (void)scratch;
    int across = bm_cells_across(level);
    FOR_STRIP_CELL_ROWS (y, strip, level) {
        const bm_cue_rows rows = bm_cue_rows_at(level, y);
        for (ptrdiff_t first = 0; first < across; first += CELL_LANES) {
            int16_t ratings[BM_RATINGS][CELL_LANES];
            FOR_LANES (i, CELL_LANES) {
                bm_ratings rated = bm_rate_cell(&rows, first + i - 1, first + i, first + i + 1);
                ratings[BM_RATING_WEIGHT][i] = (int16_t)rated.weight;
                ratings[BM_RATING_ROW_EDGE][i] = (int16_t)rated.row_edge;
                ratings[BM_RATING_COLUMN_EDGE][i] = (int16_t)rated.column_edge;
                ratings[BM_RATING_PULL][i] = (int16_t)rated.pull;
                ratings[BM_RATING_TRUST][i] = (int16_t)rated.trust;
            }
            for (int item = 0; item < BM_RATINGS; item++)
                memcpy(BM_RATING_ROW(&level->cells, y, item) + first, ratings[item],
                       sizeof ratings[item]);
        }
    }
}
