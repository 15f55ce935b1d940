/* FILL, with a block for each row. A bit per pixel leads to a hole's nearest kept neighbours. */
#include "stereo/cuda/pixels.h"

/* `kept` has a bit for each pixel of the row. */
BM_DEVICE int kept_to_the_left(const uint32_t *kept, const int16_t *row, int x)
{
    int word = x / WARP;
    uint32_t bits = kept[word] & ((1U << x % WARP) - 1);
    while (!bits && word > 0)
        bits = kept[--word];
    return bits ? row[word * WARP + 31 - leading_zeros(bits)] : (int)BM_REJECTED;
}

BM_DEVICE int kept_to_the_right(const uint32_t *kept, const int16_t *row, int x, int width)
{
    int word = x / WARP;
    uint32_t bits = kept[word] & ~0U << x % WARP;
    while (!bits && (word + 1) * WARP < width)
        bits = kept[++word];
    return bits ? row[word * WARP + count_bits(~bits & (bits - 1))] : (int)BM_REJECTED;
}

/* From the far end, so that no load waits for another. */
BM_DEVICE int kept_in_column(const bmatch_plane &map, int x, int y, int direction)
{
    int nearest = BM_REJECTED;
    BM_UNROLL
    for (int rows = BM_FILL_REACH; rows > 0; rows--) {
        int value = nearest_pixel<int16_t>(map, x, y + direction * rows);
        nearest = value == BM_REJECTED ? nearest : value;
    }
    return nearest;
}

BM_DEVICE int filled(const bm_stereo_level &level, const uint32_t *kept, int x, int y)
{
    const int16_t *row = &pixel<int16_t>(level.kept, 0, y);
    const int left = kept_to_the_left(kept, row, x);
    const int right = kept_to_the_right(kept, row, x, level.width);
    int value = bm_min(left, right);
    if (pixel<uint8_t>(level.state, x, y) > BMATCH_PIXEL_OUT_OF_VIEW) {
        const int above = kept_in_column(level.kept, x, y, -1);
        const int below = kept_in_column(level.kept, x, y, 1);
        /* The second and third of the four in order; those not found come last. */
        const int a = bm_max(value, bm_min(above, below));
        const int b = bm_min(bm_max(left, right), bm_max(above, below));
        value = bm_max(a, b) != BM_REJECTED ? bm_min(a, b) : bm_min(value, bm_min(above, below));
    }
    return value != BM_REJECTED ? value : pixel<int16_t>(level.matched.values, x, y);
}

BM_KERNEL(stereo_fill, BM_ROW_THREADS, bm_stereo_level, level)
{
    BM_BLOCK_SHARED uint32_t kept[BMATCH_MAX_SIDE / WARP];
    const int y = block_x();
    const int16_t *row = &pixel<int16_t>(level.kept, 0, y);
    for (int x = thread_x(); x < bm_round_up(level.width, WARP); x += BM_ROW_THREADS) {
        const uint32_t bits = warp_ballot(x < level.width && row[x] != BM_REJECTED);
        if (x % WARP == 0)
            kept[x / WARP] = bits;
    }
    sync_block();
    for (int x = thread_x(); x < level.width; x += BM_ROW_THREADS)
        pixel<int16_t>(level.filled, x, y) =
            row[x] != BM_REJECTED ? row[x] : (int16_t)filled(level, kept, x, y);
}
