/* GUIDED, MEDIAN and FINISH, with a thread for each pixel. */
#include "cuda/stereo_pixels.h"

enum { TAPS = 9, CENTRE = 4 };

template <typename T>
BM_DEVICE void load_taps(int (&taps)[TAPS], const bmatch_plane &plane, int x, int y, int spacing)
{
    BM_UNROLL
    for (int i = 0; i < TAPS; i++)
        taps[i] = nearest_pixel<T>(plane, x + (i % 3 - 1) * spacing, y + (i / 3 - 1) * spacing);
}

/* The least tap that has at most half the weight above it. */
BM_DEVICE int guided_median(const bm_stereo_level &level, const int (&taps)[TAPS], int x, int y)
{
    int weights[TAPS];
    load_taps<uint8_t>(weights, level.views[0].guide, x, y, BM_GUIDED_SPACING);
    const int own = weights[CENTRE];
    int total = 0;
    BM_UNROLL
    for (int i = 0; i < TAPS; i++) {
        weights[i] = bm_max(BM_GUIDED_WEIGHT - bm_wrapped_distance(weights[i], own), 0);
        if (i == CENTRE)
            weights[i] += pixel<uint8_t>(level.margin, x, y) >> BM_OWN_WEIGHT_SHIFT;
        total += weights[i];
    }
    int median = BM_REJECTED;
    BM_UNROLL
    for (int i = 0; i < TAPS; i++) {
        int above = 0;
        BM_UNROLL
        for (int j = 0; j < TAPS; j++)
            above += taps[j] > taps[i] ? weights[j] : 0;
        median = above > total / 2 ? median : bm_min(median, taps[i]);
    }
    return median;
}

BM_KERNEL(stereo_guided, BM_PIXEL_THREADS, bm_stereo_level, level)
{
    const int x = grid_x();
    const int y = grid_y();
    if (x >= level.width || y >= level.height)
        return;
    int taps[TAPS];
    load_taps<int16_t>(taps, level.maps[0], x, y, BM_GUIDED_SPACING);
    int farthest = 0;
    BM_UNROLL
    for (int i = 0; i < TAPS; i++)
        farthest = bm_max(farthest, bm_abs(taps[i] - taps[CENTRE]));
    const bool uneven = farthest > 1 << level.matched.fraction_bits;
    pixel<int16_t>(level.maps[1], x, y) =
        (int16_t)(uneven ? guided_median(level, taps, x, y) : taps[CENTRE]);
}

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
    if (bm_median_input(&level.settings))
        median_filter(level.maps[0], level.maps[1], grid_x(), grid_y());
    else
        median_filter(level.maps[1], level.maps[0], grid_x(), grid_y());
}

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
    const int value = raw ? pixel<int16_t>(level.matched.values, x, y)
                      : bm_median_input(&level.settings) ? near_mean(level.maps[0], x, y, bits)
                                                         : near_mean(level.maps[1], x, y, bits);
    const bool matched = state == BMATCH_PIXEL_MATCHED;
    const int column = level.views[0].source.mirrored ? level.width - 1 - x : x;
    const float unit = (float)(1 << (BM_MAX_FRACTION_BITS - bits)) / (1 << BM_MAX_FRACTION_BITS);
    if (level.settings.no_fill ? !matched : state == BMATCH_PIXEL_MASKED)
        pixel<uint32_t>(level.disparity, column, y) = BM_NAN_BITS;
    else
        pixel<float>(level.disparity, column, y) =
            (float)(value + level.matched.range.min * (1 << bits)) * unit;
    if (level.confidence.data)
        pixel<uint8_t>(level.confidence, column, y) = !matched ? 0
                                                      : raw    ? pixel<uint8_t>(level.margin, x, y)
                                                               : pixel<uint8_t>(level.cost, x, y);
    if (level.pixel_state.data)
        pixel<uint8_t>(level.pixel_state, column, y) = (uint8_t)state;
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
    matched = warp_add(matched);
    if (thread_in_block() % WARP == 0)
        by_warp[thread_in_block() / WARP] = matched;
    sync_block();
    if (thread_in_block() != 0)
        return;
    for (int i = 1; i < BM_PIXEL_THREADS / WARP; i++)
        matched += by_warp[i];
    atomic_add(level.matched_pixels, matched);
}
