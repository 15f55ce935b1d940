/* WEIGHTED_MEDIAN. Most pixels have even surroundings, and keep their value. A block lists the
 * others, so that whole warps work on them. */
#include "gpu/sort.h"
#include "stereo/cuda/taps.h"

struct block_memory {
    staged_plane<int16_t, BM_WEIGHTED_MEDIAN_SPACING> map;
    staged_plane<uint8_t, BM_WEIGHTED_MEDIAN_SPACING> guide;
    uint16_t uneven[BM_TALL_ROWS * BM_PIXEL_COLUMNS]; /* pixels, counted row by row */
    int count;
};

/* The least tap that has at most half the weight above it. key = tap << 16 | its weight. */
BM_DEVICE int guide_weighted_median(const bm_stereo_level &level, const block_memory &memory, int x,
                                    int y)
{
    const int margin = pixel<uint8_t>(level.margin, block_left() + x, block_top() + y);
    const int state = pixel<uint8_t>(level.state, block_left() + x, block_top() + y);
    int keys[TAPS], guides[TAPS];
    load_taps(keys, memory.map, x, y);
    load_taps(guides, memory.guide, x, y);
    int total = 0;
    BM_UNROLL
    for (int i = 0; i < TAPS; i++) {
        int weight = bm_max(BM_FULL_TAP_WEIGHT - bm_wrapped_distance(guides[i], guides[CENTRE]), 0);
        if (i == CENTRE && state == BMATCH_PIXEL_MATCHED)
            weight += margin >> BM_OWN_WEIGHT_SHIFT;
        keys[i] = keys[i] * 0x10000 + weight;
        total += weight;
    }
    sort_nine(keys);
    int median = keys[TAPS - 1];
    int above = 0;
    BM_UNROLL
    for (int i = TAPS - 1; i > 0; i--) {
        above += keys[i] & 0xffff;
        median = above <= total >> 1 ? keys[i - 1] : median;
    }
    return median >> 16;
}

BM_DEVICE void keep_or_list(const bm_stereo_level &level, block_memory &memory, int x, int y)
{
    int taps[TAPS];
    load_taps(taps, memory.map, x, y);
    int least = taps[0];
    int greatest = taps[0];
    BM_UNROLL
    for (int i = 1; i < TAPS; i++) {
        least = bm_min(least, taps[i]);
        greatest = bm_max(greatest, taps[i]);
    }
    const int own = taps[CENTRE];
    if (bm_max(greatest - own, own - least) > 1 << level.matched.fraction_bits)
        memory.uneven[atomic_add(&memory.count, 1)] = (uint16_t)(y * BM_PIXEL_COLUMNS + x);
    else
        pixel<int16_t>(level.weighted, block_left() + x, block_top() + y) = (int16_t)own;
}

BM_KERNEL(stereo_weighted_median, BM_PIXEL_THREADS, bm_stereo_level, level)
{
    BM_BLOCK_SHARED block_memory memory;
    if (thread_in_block() == 0)
        memory.count = 0;
    stage(memory.map, level.filled);
    stage(memory.guide, level.views[0].guide);
    sync_block();
    BM_UNROLL
    for (int first = 0; first < BM_TALL_ROWS; first += BM_PIXEL_ROWS)
        if (grid_x() < level.width && block_top() + first + thread_y() < level.height)
            keep_or_list(level, memory, thread_x(), first + thread_y());
    sync_block();
    for (int i = thread_in_block(); i < memory.count; i += BM_PIXEL_THREADS) {
        const int x = memory.uneven[i] % BM_PIXEL_COLUMNS;
        const int y = memory.uneven[i] / BM_PIXEL_COLUMNS;
        pixel<int16_t>(level.weighted, block_left() + x, block_top() + y) =
            (int16_t)guide_weighted_median(level, memory, x, y);
    }
}
