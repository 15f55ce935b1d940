/* POOL, with a thread for each cell. A block adds its part of the noise by one atomic per sum. */
#include "stereo/cuda/cells.h"

BM_DEVICE void pool_values(int (&cues)[BM_CUES], const bmatch_plane &map, int x, int y)
{
    int sum = 0;
    int least = INT16_MAX;
    int greatest = 0;
    BM_UNROLL
    for (int j = 0; j < BM_CELL; j++) {
        const cell_pixels<int16_t> values = nearest_pixels_of<int16_t>(map, x, BM_CELL * y + j);
        BM_UNROLL
        for (int i = 0; i < BM_CELL; i++) {
            sum += values.at[i];
            least = bm_min(least, values.at[i]);
            greatest = bm_max(greatest, values.at[i]);
        }
    }
    cues[BM_CUE_VALUE] = (sum + BM_CELL_PIXELS / 2) / BM_CELL_PIXELS;
    cues[BM_CUE_SPAN] = greatest - least;
}

/* The sum of term(pixel) over a cell of a plane of bytes. */
template <typename F> BM_DEVICE int sum_bytes(const bmatch_plane &plane, int x, int y, F term)
{
    int sum = 0;
    BM_UNROLL
    for (int j = 0; j < BM_CELL; j++) {
        const cell_pixels<uint8_t> bytes = nearest_pixels_of<uint8_t>(plane, x, BM_CELL * y + j);
        BM_UNROLL
        for (int i = 0; i < BM_CELL; i++)
            sum += term(bytes.at[i]);
    }
    return sum;
}

BM_DEVICE int cell_luma(const bm_view_planes &view, int x, int y)
{
    int sum = 0;
    BM_UNROLL
    for (int i = 0; i < 4; i++)
        sum += nearest_pixel<uint16_t>(view.half, 2 * x + i % 2, 2 * y + i / 2) >> 3;
    return bm_cell_luma(sum, view.source.gain);
}

BM_DEVICE void pool_cell(int (&cues)[BM_CUES], const bm_stereo_level &level, int x, int y)
{
    const auto itself = [](int byte) { return byte; };
    const auto hidden = [](int state) {
        return state == BMATCH_PIXEL_OCCLUDED || state == BMATCH_PIXEL_OUT_OF_VIEW;
    };
    pool_values(cues, level.median, x, y);
    cues[BM_CUE_LUMA] = cell_luma(level.views[0], x, y);
    cues[BM_CUE_COST] = sum_bytes(level.cost, x, y, itself);
    cues[BM_CUE_CERTAINTY] = sum_bytes(level.certainty, x, y, itself);
    cues[BM_CUE_OCCLUDED] = sum_bytes(level.state, x, y, hidden);
    cues[BM_CUE_SHOWS_COARSER] = bm_shows_coarser(&level.coarser_cells, x, y);
    const int partner =
        bm_partner_cell(&level.matched, bm_cells_across(&level), x, cues[BM_CUE_VALUE]);
    cues[BM_CUE_ACTIVITY] = bm_min(pixel<int16_t>(level.cells.activity[0], x, y),
                                   pixel<int16_t>(level.cells.activity[1], partner, y));
}

BM_KERNEL(stereo_pool, BM_PIXEL_THREADS, bm_stereo_level, level)
{
    BM_BLOCK_SHARED uint32_t by_warp[BM_NOISE_SUMS][BM_PIXEL_THREADS / WARP];
    const int x = grid_x();
    const int y = grid_y();
    uint32_t noise[BM_NOISE_SUMS] = {};
    if (is_cell(level, x, y)) {
        int cues[BM_CUES];
        pool_cell(cues, level, x, y);
        BM_UNROLL
        for (int cue = 0; cue < BM_CUES; cue++)
            BM_CUE_ROW(&level.cells, y, cue)[x] = (int16_t)cues[cue];
        if (bm_shows_noise(cues[BM_CUE_ACTIVITY], cues[BM_CUE_CERTAINTY])) {
            noise[BM_NOISE_COSTS] = (uint32_t)cues[BM_CUE_COST] >> BM_NOISE_COST_SHIFT;
            noise[BM_NOISE_CELLS] = 1;
        }
    }
    BM_UNROLL
    for (int i = 0; i < BM_NOISE_SUMS; i++)
        add_from_block(&pixel<uint32_t>(level.cells.noise, i, 0), noise[i], by_warp[i]);
}
