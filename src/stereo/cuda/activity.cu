/* ACTIVITY, with a thread for each cell of the view block_z(). */
#include "stereo/cuda/cells.h"

BM_DEVICE int row_activity(const bm_stereo_level &level, const bmatch_plane &features, int x, int y)
{
    enum { APART = BM_ACTIVITY_LEFT + BM_ACTIVITY_RIGHT };
    const uint32_t *row = BM_ROW(uint32_t, &features, bm_min(y, level.height - 1));
    uint32_t taps[BM_CELL + APART];
    BM_UNROLL
    for (int i = 0; i < BM_CELL + APART; i++) {
        const int column = BM_CELL * x - BM_ACTIVITY_LEFT + i;
        taps[i] = column >= 0 && column < level.width ? row[column] : UNUSABLE_BIT;
    }
    uint32_t sum = 0;
    BM_UNROLL
    for (int i = 0; i < BM_CELL; i++)
        sum += pixel_cost(level.settings, taps[i], taps[i + APART], 0);
    return (int)sum;
}

BM_DEVICE void write_activity(const bm_stereo_level &level, const bmatch_plane &features,
                              const bmatch_plane &activity, int x, int y)
{
    pixel<int16_t>(activity, x, y) =
        (int16_t)(row_activity(level, features, x, BM_CELL * y) +
                  row_activity(level, features, x, BM_CELL * y + BM_ACTIVITY_ROW_STEP));
}

BM_KERNEL(stereo_activity, BM_PIXEL_THREADS, bm_stereo_level, level)
{
    const int x = grid_x();
    const int y = grid_y();
    if (x < BM_NOISE_SUMS && y == 0 && block_z() == 0)
        pixel<uint32_t>(level.cells.noise, x, 0) = 0;
    if (!is_cell(level, x, y))
        return;
    /* A variable index would copy the parameters to local memory. */
    if (block_z() == 0)
        write_activity(level, level.views[0].features, level.cells.activity[0], x, y);
    else
        write_activity(level, level.views[1].features, level.cells.activity[1], x, y);
}
