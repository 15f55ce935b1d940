/* SPECKLE, with a thread for each pixel: the taps within 1.5 pixels of its own disparity are
 * counted. */
#include "stereo/cuda/pixels.h"

BM_DEVICE int count_support(const bm_stereo_level &level, int x, int y)
{
    const int spacing = bm_support_spacing(&level.settings);
    const int tolerance = bm_support_tolerance(level.matched.fraction_bits);
    const int lowest = pixel<int16_t>(level.checked, x, y) - tolerance;
    int support = 0;
    BM_UNROLL
    for (int j = -BM_SUPPORT_RADIUS; j <= BM_SUPPORT_RADIUS; j++) {
        BM_UNROLL
        for (int i = -BM_SUPPORT_RADIUS; i <= BM_SUPPORT_RADIUS; i++) {
            int tap = nearest_pixel<int16_t>(level.checked, x + i * spacing, y + j * spacing);
            support += (uint32_t)(tap - lowest) <= (uint32_t)(2 * tolerance);
        }
    }
    return support;
}

BM_KERNEL(stereo_speckle, BM_PIXEL_THREADS, bm_stereo_level, level)
{
    const int x = grid_x();
    const int y = grid_y();
    if (x >= level.width || y >= level.height)
        return;
    int state = pixel<uint8_t>(level.state, x, y);
    const int margin = pixel<uint8_t>(level.margin, x, y);
    const int spare = count_support(level, x, y) - BM_LEAST_SUPPORT;
    if (state == BMATCH_PIXEL_MATCHED && spare < 0)
        state = BMATCH_PIXEL_SPECKLE;
    const int certainty = 1 + bm_min(margin, BM_SURE_MARGIN) + spare * BM_SUPPORT_WORTH;
    write_state(level, level.kept, x, y, state);
    pixel<uint8_t>(level.certainty, x, y) = state == BMATCH_PIXEL_MATCHED ? (uint8_t)certainty : 0;
}
