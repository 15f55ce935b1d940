/* FINISH, with a thread for several pixels of a column, so that few atomics count the matched ones.
 */
#include "stereo/cuda/taps.h"

using staged_result = staged_plane<int16_t, BM_MEAN_SPACING>;

/* Of the thread's column, in a row of the block. */
BM_DEVICE int near_mean(const staged_result &map, int row, int bits)
{
    int taps[TAPS];
    load_taps(taps, map, thread_x(), row);
    int sum = 0;
    BM_UNROLL
    for (int i = 0; i < TAPS; i++)
        sum += bm_abs(taps[i] - taps[CENTRE]) <= 1 << bits ? taps[i] - taps[CENTRE] : 0;
    return taps[CENTRE] + ((sum * BM_NINTH + 16384) >> 15);
}

/* Returns whether the pixel is matched. Without checks it is as sure as its margin. */
BM_DEVICE bool finish_pixel(const bm_stereo_level &level, const staged_result &map, int row)
{
    const int x = grid_x();
    const int y = block_top() + row;
    const bool raw = level.settings.raw;
    const int bits = level.matched.fraction_bits;
    const int state = !raw                              ? (int)pixel<uint8_t>(level.state, x, y)
                      : is_masked(level.views[0], x, y) ? (int)BMATCH_PIXEL_MASKED
                                                        : (int)BMATCH_PIXEL_MATCHED;
    const int value = raw ? pixel<int16_t>(level.matched.values, x, y) : near_mean(map, row, bits);
    const bool matched = state == BMATCH_PIXEL_MATCHED;
    const int column = level.views[0].source.mirrored ? level.width - 1 - x : x;
    const float unit = (float)(1 << (BM_MAX_FRACTION_BITS - bits)) / (1 << BM_MAX_FRACTION_BITS);
    int confidence = 0;
    if (matched && (level.outputs.confidence.data || level.settings.min_confidence > 0))
        confidence =
            raw ? pixel<uint8_t>(level.margin, x, y) : pixel<uint8_t>(level.confidence, x, y);
    const bool unknown = level.settings.no_fill ? !matched : state == BMATCH_PIXEL_MASKED;
    if (unknown || confidence < level.settings.min_confidence)
        BM_ROW(uint32_t, &level.outputs.disparity, y)[column] = BM_NAN_BITS;
    else
        BM_ROW(float, &level.outputs.disparity, y)
    [column] = (float)(value + level.matched.range.min * (1 << bits)) * unit;
    if (level.outputs.confidence.data)
        BM_ROW(uint8_t, &level.outputs.confidence, y)[column] = (uint8_t)confidence;
    if (level.outputs.state.data)
        BM_ROW(uint8_t, &level.outputs.state, y)[column] = (uint8_t)state;
    return matched;
}

BM_KERNEL(stereo_finish, BM_PIXEL_THREADS, bm_stereo_level, level)
{
    BM_BLOCK_SHARED uint32_t by_warp[BM_PIXEL_THREADS / WARP];
    BM_BLOCK_SHARED staged_result map;
    if (!level.settings.raw)
        stage(map, level.result);
    sync_block();
    uint32_t matched = 0;
    BM_UNROLL
    for (int first = 0; first < BM_TALL_ROWS; first += BM_PIXEL_ROWS)
        if (grid_x() < level.width && block_top() + first + thread_y() < level.height)
            matched += finish_pixel(level, map, first + thread_y());
    add_from_block(level.matched_pixels, matched, by_warp);
}
