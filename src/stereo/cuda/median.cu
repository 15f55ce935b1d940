/* MEDIAN, with a thread for each pixel: the median of the columns' greatest minimum, their median
 * of medians, and their least maximum. */
#include "stereo/cuda/taps.h"

BM_DEVICE void median_filter(const bmatch_plane &to, const bmatch_plane &from, int x, int y)
{
    int taps[TAPS];
    load_taps<int16_t>(taps, from, x, y, 1);
    int low = INT16_MIN;
    int high = INT16_MAX;
    int middles[3];
    BM_UNROLL
    for (int i = 0; i < 3; i++) {
        low = bm_max(low, bm_min(bm_min(taps[i], taps[i + 3]), taps[i + 6]));
        high = bm_min(high, bm_max(bm_max(taps[i], taps[i + 3]), taps[i + 6]));
        middles[i] = bm_median_3(taps[i], taps[i + 3], taps[i + 6]);
    }
    pixel<int16_t>(to, x, y) =
        (int16_t)bm_median_3(low, bm_median_3(middles[0], middles[1], middles[2]), high);
}

BM_KERNEL(stereo_median, BM_PIXEL_THREADS, bm_stereo_level, level)
{
    if (grid_x() >= level.width || grid_y() >= level.height)
        return;
    if (level.settings.method == BM_SGM)
        median_filter(level.median, level.weighted, grid_x(), grid_y());
    else
        median_filter(level.median, level.filled, grid_x(), grid_y());
}
