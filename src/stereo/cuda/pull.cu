/* PULL: bm_pull_pixel, with a thread for each row of pixels of a cell. */
#include "stereo/cuda/cells.h"

BM_KERNEL(stereo_pull, BM_PIXEL_THREADS, bm_stereo_level, level)
{
    const int x = grid_x();
    const int y = grid_y();
    if (x >= bm_cells_across(&level) || y >= level.height)
        return;
    const bm_cells *cells = &level.cells;
    const int cell_y = y / BM_CELL;
    const bm_facet facet = {BM_FACET_ROW(cells, cell_y, BM_FACET_VALUE)[x],
                            BM_FACET_ROW(cells, cell_y, BM_FACET_SLOPE_X)[x],
                            BM_FACET_ROW(cells, cell_y, BM_FACET_SLOPE_Y)[x],
                            BM_FACET_ROW(cells, cell_y, BM_FACET_SUPPORT)[x]};
    const int pull = bm_cell_pull(BM_RATING_ROW(cells, cell_y, BM_RATING_PULL)[x], facet.support);
    const int trust =
        bm_cell_trust(BM_RATING_ROW(cells, cell_y, BM_RATING_TRUST)[x], facet.support);

    /* What lies beyond the row's end is pulled too, and never read. */
    const cell_pixels<int16_t> winners = pixels_of<int16_t>(level.matched.values, x, y);
    cell_pixels<int16_t> values = pixels_of<int16_t>(level.median, x, y);
    cell_pixels<uint8_t> states = pixels_of<uint8_t>(level.state, x, y);
    cell_pixels<uint8_t> confidences = pixels_of<uint8_t>(level.certainty, x, y);
    BM_UNROLL
    for (int i = 0; i < BM_CELL; i++) {
        const bm_pixel pulled =
            bm_pull_pixel({values.at[i], states.at[i], confidences.at[i]}, winners.at[i],
                          bm_facet_at(facet, i, y % BM_CELL, bm_greatest_value(&level.matched)),
                          pull, trust, level.matched.fraction_bits);
        values.at[i] = (int16_t)pulled.value;
        states.at[i] = (uint8_t)pulled.state;
        confidences.at[i] = (uint8_t)pulled.confidence;
    }
    pixels_of<int16_t>(level.result, x, y) = values;
    pixels_of<uint8_t>(level.state, x, y) = states;
    pixels_of<uint8_t>(level.confidence, x, y) = confidences;
}
