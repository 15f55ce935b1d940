/* FILL: a rejected pixel takes min(left, right) if the other view does not see it, and otherwise
 * the lower median of left, right, above and below, each the nearest kept value.
 *
 * The holes of a row are found from a bit per pixel. Then lanes are 16 bits, a pixel each, and only
 * compare and select. BM_REJECTED is the largest value, so a missing neighbour never wins a
 * minimum. */
#include "stereo/cpu/stages.h"

/* Writes `value` from x to end - 1, and possibly further. */
PRIMITIVE void spread(int16_t *row, int x, int end, int value)
{
    do {
        store(row + x, splat_16(value));
        x += LANES_16;
    } while (x < end);
}

/* Bit i is set if pixel x + i is matched or lies past the end. */
PRIMITIVE uint64_t matched_bits(const uint8_t *states, int x, int width)
{
    uint64_t bits = width - x < 64 ? UINT64_MAX << (width - x) : 0;
    BM_UNROLL
    for (int i = 0; i < 64; i += VEC_BYTES)
        bits |= mask_bits_8(equal_8(load(states + x + i), zeros())) << i;
    return bits;
}

/* For the pixels of each hole in the row, the kept values on its left and on its right. */
static void find_row_neighbours(const int16_t *kept, const uint8_t *states, int width,
                                int16_t *left, int16_t *right, uint16_t *edges)
{
    int count = 0;
    uint64_t carry = 1;
    for (int x = 0; x <= width; x += 64) {
        uint64_t bits = matched_bits(states, x, width);
        for (uint64_t changes = bits ^ (bits << 1 | carry); changes; changes &= changes - 1)
            edges[count++] = (uint16_t)(x + __builtin_ctzll(changes));
        carry = bits >> 63;
    }
    for (int i = 0; i + 1 < count; i += 2) {
        int start = edges[i];
        int end = edges[i + 1];
        spread(left, start, end, start > 0 ? kept[start - 1] : BM_REJECTED);
        spread(right, start, end, end < width ? kept[end] : BM_REJECTED);
    }
}

PRIMITIVE vec or_else(vec values, vec fallback)
{
    return select_16(equal_16(values, splat_16(BM_REJECTED)), fallback, values);
}

PRIMITIVE vec nearest_kept(const int16_t *const rows[BM_FILL_REACH], int x)
{
    vec nearest = load(rows[BM_FILL_REACH - 1] + x);
    BM_UNROLL
    for (int j = BM_FILL_REACH - 2; j >= 0; j--)
        nearest = or_else(load(rows[j] + x), nearest);
    return nearest;
}

/* The lower median of those of four values that are not BM_REJECTED. */
PRIMITIVE vec lower_median(vec a, vec b, vec c, vec d)
{
    vec lows[2] = {min_s16(a, b), min_s16(c, d)};
    vec middle[2] = {max_s16(lows[0], lows[1]), min_s16(max_s16(a, b), max_s16(c, d))};
    return select_16(equal_16(max_s16(middle[0], middle[1]), splat_16(BM_REJECTED)),
                     min_s16(lows[0], lows[1]), min_s16(middle[0], middle[1]));
}

static void fill_row(const bm_stereo_level *level, int y, const int16_t *left, const int16_t *right)
{
    const int16_t *above[BM_FILL_REACH];
    const int16_t *below[BM_FILL_REACH];
    for (int j = 0; j < BM_FILL_REACH; j++) {
        above[j] = CLAMPED_ROW(int16_t, &level->kept, y - 1 - j);
        below[j] = CLAMPED_ROW(int16_t, &level->kept, y + 1 + j);
    }
    const int16_t *kept = BM_ROW(int16_t, &level->kept, y);
    const int16_t *matched = BM_ROW(int16_t, &level->matched.values, y);
    const uint8_t *states = BM_ROW(uint8_t, &level->state, y);
    int16_t *filled = BM_ROW(int16_t, &level->filled, y);
    int width = level->width;
    for (int x = 0; x < width; x += LANES_16) {
        vec value = min_s16(load(left + x), load(right + x));
        mask_16 seen = less_s16(splat_16(BMATCH_PIXEL_OUT_OF_VIEW), load_u8_as_16(states + x));
        if (any_16(seen))
            value = select_16(seen,
                              lower_median(load(left + x), load(right + x), nearest_kept(above, x),
                                           nearest_kept(below, x)),
                              value);
        store(filled + x, or_else(load(kept + x), or_else(value, load(matched + x))));
    }
    pad_row_16(filled, width);
}

void BM_PER_ISA(bm_stereo_fill)(const bm_stereo_level *level, int strip, void *scratch)
{
    ptrdiff_t step = bm_scratch_row(level->width, 2) / 2;
    int16_t *left = scratch;
    int16_t *right = left + step;
    FOR_STRIP_ROWS (y, strip, level->height) {
        find_row_neighbours(BM_ROW(int16_t, &level->kept, y), BM_ROW(uint8_t, &level->state, y),
                            level->width, left, right, (uint16_t *)(right + step));
        fill_row(level, y, left, right);
    }
}
