/* FINISH, with a thread for several pixels of a column, so that few atomics count the matched ones.
 */
#include "stereo/cuda/taps.h"

BM_DEVICE int near_mean(const bmatch_plane &map, int x, int y, int bits)
{
    int taps[TAPS];
    load_taps<int16_t>(taps, map, x, y, BM_MEAN_SPACING);
    int sum = 0;
    BM_UNROLL
    for (int i = 0; i < TAPS; i++)
        sum += bm_abs(taps[i] - taps[CENTRE]) <= 1 << bits ? taps[i] - taps[CENTRE] : 0;
    return taps[CENTRE] + ((sum * BM_NINTH + 16384) >> 15);
}

/* Returns whether the pixel is matched. Without checks it is as sure as its margin. */
BM_DEVICE bool finish_pixel(const bm_stereo_level &level, int x, int y)
{
    const bool raw = level.settings.raw;
    const int bits = level.matched.fraction_bits;
    const int state = !raw                              ? (int)pixel<uint8_t>(level.state, x, y)
                      : is_masked(level.views[0], x, y) ? (int)BMATCH_PIXEL_MASKED
                                                        : (int)BMATCH_PIXEL_MATCHED;
    const int value =
        raw ? pixel<int16_t>(level.matched.values, x, y) : near_mean(level.result, x, y, bits);
    const bool matched = state == BMATCH_PIXEL_MATCHED;
    const int column = level.views[0].source.mirrored ? level.width - 1 - x : x;
    const float unit = (float)(1 << (BM_MAX_FRACTION_BITS - bits)) / (1 << BM_MAX_FRACTION_BITS);
    int confidence = 0;
    if (matched && (level.outputs.confidence.data || level.settings.min_confidence > 0))
        confidence =
            raw ? pixel<uint8_t>(level.margin, x, y) : pixel<uint8_t>(level.confidence, x, y);
    const bool unknown = level.settings.no_fill ? !matched : state == BMATCH_PIXEL_MASKED;
    if (unknown || confidence < level.settings.min_confidence)
        pixel<uint32_t>(level.outputs.disparity, column, y) = BM_NAN_BITS;
    else
        pixel<float>(level.outputs.disparity, column, y) =
            (float)(value + level.matched.range.min * (1 << bits)) * unit;
    if (level.outputs.confidence.data)
        pixel<uint8_t>(level.outputs.confidence, column, y) = (uint8_t)confidence;
    if (level.outputs.state.data)
        pixel<uint8_t>(level.outputs.state, column, y) = (uint8_t)state;
    return matched;
}

BM_KERNEL(stereo_finish, BM_PIXEL_THREADS, bm_stereo_level, level)
{
    BM_BLOCK_SHARED uint32_t by_warp[BM_PIXEL_THREADS / WARP];
    uint32_t matched = 0;
    BM_UNROLL
    for (int row = 0; row < BM_TALL_ROWS; row += BM_PIXEL_ROWS) {
        const int y = block_y() * BM_TALL_ROWS + row + thread_y();
        if (grid_x() < level.width && y < level.height)
            matched += finish_pixel(level, grid_x(), y);
    }
    add_from_block(level.matched_pixels, matched, by_warp);
}
