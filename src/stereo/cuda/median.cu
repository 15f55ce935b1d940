/* MEDIAN, with a thread for four pixels of a row, two at a time in 16 bits each: the median of the
 * columns' greatest minimum, their median of medians, and their least maximum. */
#include "stereo/cuda/taps.h"

struct in_order {
    uint32_t low, middle, high;
};

BM_DEVICE in_order sorted(uint32_t a, uint32_t b, uint32_t c)
{
    const uint32_t low = min3_u16x2(a, b, c);
    const uint32_t high = max_u16x2(max_u16x2(a, b), c);
    return {low, a ^ b ^ c ^ low ^ high, high};
}

/* The second column of one pair, and the first of the next. */
BM_DEVICE in_order between(const in_order &left, const in_order &right)
{
    return {prmt(left.low, right.low, 0x5432), prmt(left.middle, right.middle, 0x5432),
            prmt(left.high, right.high, 0x5432)};
}

BM_DEVICE uint32_t median_of(const in_order &a, const in_order &b, const in_order &c)
{
    return sorted(sorted(a.low, b.low, c.low).high, sorted(a.middle, b.middle, c.middle).middle,
                  sorted(a.high, b.high, c.high).low)
        .middle;
}

BM_KERNEL(stereo_median, BM_PIXEL_THREADS, bm_stereo_level, level)
{
    BM_BLOCK_SHARED staged_plane<int16_t, 1> map;
    if (level.settings.method == BM_SGM)
        stage(map, level.weighted);
    else
        stage(map, level.filled);
    sync_block();
    const cell_row own = cell_row_of_thread(level);
    if (!own.in_image)
        return;
    in_order columns[4];
    BM_UNROLL
    for (int i = 0; i < 4; i++) {
        const int x = own.x + 2 * i - 2;
        columns[i] = sorted(staged_pair(map, x, own.y - 1), staged_pair(map, x, own.y),
                            staged_pair(map, x, own.y + 1));
    }
    words<2> medians;
    BM_UNROLL
    for (int i = 0; i < 2; i++)
        medians.at[i] = median_of(between(columns[i], columns[i + 1]), columns[i + 1],
                                  between(columns[i + 1], columns[i + 2]));
    pixel<words<2>>(level.median, own.cell, own.row) = medians;
}
