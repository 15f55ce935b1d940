/* UPSAMPLE, with a thread for each pixel. */
#include "stereo/cuda/luma.h"

BM_KERNEL(stereo_upsample, BM_PIXEL_THREADS, bm_stereo_level, level)
{
    const int x = grid_x();
    const int y = grid_y();
    if (x >= level.width || y >= level.height)
        return;
    const bm_luma_source &source = level.views[0].source;
    const bmatch_plane &guide = level.coarser_guide;
    const int luma = aligned_luma(source, x, y);
    const int beside = bm_clamp(x / 2 + (x % 2 ? 1 : -1), 0, guide.width - 1);
    const int above_or_below = bm_clamp(y / 2 + (y % 2 ? 1 : -1), 0, guide.height - 1);
    const auto column_of = [&](int tap) { return tap & 1 ? beside : x / 2; };
    const auto row_of = [&](int tap) { return tap & 2 ? above_or_below : y / 2; };

    int key = INT32_MAX; /* the distance in the guide << 2 | the tap */
    BM_UNROLL
    for (int tap = 0; tap < 4; tap++) {
        const int tapped = pixel<uint8_t>(guide, column_of(tap), row_of(tap));
        key = bm_min(key, bm_wrapped_distance(tapped, guide_of(source, luma)) << 2 | tap);
    }
    const int column = column_of(key & 3);
    const int row = row_of(key & 3);
    const bm_pixel coarse = {pixel<int16_t>(level.coarser.values, column, row),
                             pixel<uint8_t>(level.coarser_state, column, row),
                             pixel<uint8_t>(level.coarser_confidence, column, row)};
    const bm_pixel fine = bm_upsampled_pixel(&level, coarse, source.masked && luma == 0);
    pixel<int16_t>(level.result, x, y) = (int16_t)fine.value;
    pixel<uint8_t>(level.state, x, y) = (uint8_t)fine.state;
    pixel<uint8_t>(level.confidence, x, y) = (uint8_t)fine.confidence;
}
