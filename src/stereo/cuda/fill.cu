/* FILL, with a block for each row. A bit per pixel leads to a hole's nearest kept neighbours. A
 * warp lists the holes of a stretch of the row, so that its lanes all have one to fill. */
#include "stereo/cuda/pixels.h"

enum { WARPS = BM_ROW_THREADS / WARP, STRETCH = 4 * WARP };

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
    return bits ? row[word * WARP + lowest_bit(bits)] : (int)BM_REJECTED;
}

/* key = whether it is rejected << 23 | its distance << 16 | the value, so that no load waits for
 * another. */
BM_DEVICE int kept_in_column(const bmatch_plane &map, int x, int y, int direction)
{
    static_assert(BM_REJECTED + 1 == 0x8000, "only a rejected value carries into that bit");
    int least = INT32_MAX;
    BM_UNROLL
    for (int rows = 1; rows <= BM_FILL_REACH; rows++) {
        const int value =
            pixel<uint16_t>(map, x, bm_clamp(y + direction * rows, 0, map.height - 1));
        least = bm_min(least, ((value + 1) & 0x8000) * 256 + value + (rows << 16));
    }
    return least & 0xffff;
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

/* Copies the stretch from pixel `first` on, and sets its bits. */
BM_DEVICE void copy_stretch(const bm_stereo_level &level, uint32_t *kept, int first, int y)
{
    const int lane = thread_x() % WARP;
    int values[STRETCH / WARP];
    BM_UNROLL
    for (int i = 0; i < STRETCH / WARP; i++) {
        const int x = first + i * WARP + lane;
        values[i] = x < level.width ? pixel<int16_t>(level.kept, x, y) : (int)BM_REJECTED;
    }
    BM_UNROLL
    for (int i = 0; i < STRETCH / WARP; i++) {
        const uint32_t bits = warp_ballot(values[i] != BM_REJECTED);
        if (values[i] != BM_REJECTED)
            pixel<int16_t>(level.filled, first + i * WARP + lane, y) = (int16_t)values[i];
        if (lane == 0)
            kept[first / WARP + i] = bits;
    }
}

BM_DEVICE void fill_stretch(const bm_stereo_level &level, const uint32_t *kept, uint8_t *holes,
                            int first, int y)
{
    const int lane = thread_x() % WARP;
    int count = 0;
    sync_warp();
    BM_UNROLL
    for (int i = 0; i < STRETCH / WARP; i++) {
        const uint32_t bits = ~kept[first / WARP + i];
        if (bits >> lane & 1)
            holes[count + count_bits(bits & ((1U << lane) - 1))] = (uint8_t)(i * WARP + lane);
        count += count_bits(bits);
    }
    sync_warp();
    for (int i = lane; i < count && first + holes[i] < level.width; i += WARP)
        pixel<int16_t>(level.filled, first + holes[i], y) =
            (int16_t)filled(level, kept, first + holes[i], y);
}

BM_KERNEL(stereo_fill, BM_ROW_THREADS, bm_stereo_level, level)
{
    BM_BLOCK_SHARED uint32_t kept[(BMATCH_MAX_SIDE + STRETCH) / WARP];
    BM_BLOCK_SHARED uint8_t holes[WARPS][STRETCH];
    const int warp = thread_x() / WARP;
    for (int first = warp * STRETCH; first < level.width; first += WARPS * STRETCH)
        copy_stretch(level, kept, first, block_x());
    sync_block();
    for (int first = warp * STRETCH; first < level.width; first += WARPS * STRETCH)
        fill_stretch(level, kept, holes[warp], first, block_x());
}
