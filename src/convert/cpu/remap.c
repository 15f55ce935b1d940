/* REMAP: each sample is bm_blend_rows of the four raw ones at its pixel's tap.
 *
 * For grey bytes, lanes are 16 bits, a pixel each. A lens bends rows so gently that the eight
 * pixels of a group nearly always find their taps in one window of 16 by 3 raw bytes, from which
 * shuffles pick them. Any other run, and every other format, is fetched pixel by pixel and blended
 * in lanes.
 */
#include "convert/cpu/stages.h"

enum { GROUP_PIXELS = 8, WINDOW_WIDTH = 16, WINDOW_HEIGHT = 3, MOST_CHANNELS = 4 };

/* bm_weigh_two, for a result under 2^16. */
PRIMITIVE vec weigh_two(vec first, vec second, vec weight)
{
    return add_16(shl_16(first, BM_REMAP_BITS), mul_16(sub_16(second, first), weight));
}

/* bm_blend_rows would need 22 bits, so the rows' high and low 7 bits are weighed apart. */
PRIMITIVE vec blend_rows(vec above, vec below, vec weight)
{
    const vec low_bits = splat_16(BM_REMAP_ONE - 1);
    const vec high =
        weigh_two(shr_u16(above, BM_REMAP_BITS), shr_u16(below, BM_REMAP_BITS), weight);
    const vec low = weigh_two(and_bits(above, low_bits), and_bits(below, low_bits), weight);
    const vec sum = add_16(high, shr_u16(low, BM_REMAP_BITS));
    return shr_u16(add_16(sum, splat_16(BM_REMAP_ONE / 2)), BM_REMAP_BITS);
}

/* A vector's pixels, from pixel `first` of a run. False if a tap lies outside its window. */
PRIMITIVE bool remap_in_windows(const bmatch_plane *raw, const bm_remap_run *run, int first,
                                uint8_t *result)
{
    const int last_left = raw->width - WINDOW_WIDTH, last_top = raw->height - WINDOW_HEIGHT;
    const vec x = load(run->x + first), y = load(run->y + first);
    const vec first_lane = zeros(), last_lane = splat_16(2 * (GROUP_PIXELS - 1));
    const vec left = min_u16(pick_pairs(x, first_lane), splat_16(last_left));
    const vec top =
        min_u16(min_u16(pick_pairs(y, first_lane), pick_pairs(y, last_lane)), splat_16(last_top));
    const vec column = sub_16(x, left), row = sub_16(y, top);
    const vec excess = or_bits(subs_u16(column, splat_16(WINDOW_WIDTH - 2)),
                               subs_u16(row, splat_16(WINDOW_HEIGHT - 2)));
    if (any_16(less_s16(zeros(), min_u16(excess, splat_16(1)))))
        return false;

    ptrdiff_t windows[VEC_GROUPS];
    BM_UNROLL
    for (int group = 0, at = first; group < VEC_GROUPS; group++, at += GROUP_PIXELS)
        windows[group] =
            bm_min(bm_min(run->y[at], run->y[at + GROUP_PIXELS - 1]), last_top) * raw->stride +
            bm_min(run->x[at], last_left);
    vec pairs[WINDOW_HEIGHT];
    BM_UNROLL
    for (int i = 0; i < WINDOW_HEIGHT; i++)
        pairs[i] = pick_pairs(gather_groups(BM_ROW(const uint8_t, raw, i), windows), column);

    const mask_16 at_top = equal_16(row, zeros());
    const vec upper = select_16(at_top, pairs[0], pairs[1]);
    const vec lower = select_16(at_top, pairs[1], pairs[2]);
    const vec right = load_u8_as_16(run->right + first);
    const vec blended = blend_rows(weigh_two(even_u8(upper), odd_u8(upper), right),
                                   weigh_two(even_u8(lower), odd_u8(lower), right),
                                   load_u8_as_16(run->lower + first));
    store(result + first, pack_u8(blended, blended));
    return true;
}

/* `result` has room for a vector beyond the run. */
PRIMITIVE bool remap_run_in_windows(const bmatch_plane *raw, const bm_remap_run *run,
                                    uint8_t *result)
{
    bool done = raw->width >= WINDOW_WIDTH && raw->height >= WINDOW_HEIGHT;
    for (int first = 0; done && first < BM_REMAP_RUN; first += LANES_16)
        done = remap_in_windows(raw, run, first, result);
    return done;
}

PRIMITIVE void remap_run(const bmatch_plane *raw, int size, int channels, const bm_remap_run *run,
                         void *restrict result)
{
    /* Each pixel's two raw pixels, of the upper row and of the lower one. */
    uint16_t pairs[2][2 * MOST_CHANNELS * BM_REMAP_RUN];
    const size_t pair_bytes = 2 * (size_t)(size * channels);
    FOR_LANES (i, BM_REMAP_RUN) {
        BM_UNROLL
        for (int row = 0; row < 2; row++) {
            char *pair = (char *)pairs[row] + (size_t)i * pair_bytes;
            if (run->x[i] == BM_OUTSIDE)
                memset(pair, 0, pair_bytes);
            else
                memcpy(pair, BM_ROW(const char, raw, run->y[i] + row) + run->x[i] * size * channels,
                       pair_bytes);
        }
    }
    FOR_LANES (i, BM_REMAP_RUN) {
        BM_UNROLL
        for (int channel = 0; channel < channels; channel++) {
            const ptrdiff_t at = 2 * i * channels + channel;
            uint32_t rows[2];
            BM_UNROLL
            for (int row = 0; row < 2; row++)
                rows[row] =
                    bm_weigh_two(bm_get_sample(pairs[row], size, at),
                                 bm_get_sample(pairs[row], size, at + channels), run->right[i]);
            bm_put_sample(result, size, i * channels + channel,
                          bm_blend_rows(rows[0], rows[1], run->lower[i]));
        }
    }
}

PRIMITIVE void remap_row(const bm_conversion *conversion, int size, int channels, int y)
{
    const bmatch_plane raw = conversion->from; /* a copy, which the stores cannot alias */
    const bm_remap_run *run = BM_ROW(const bm_remap_run, &conversion->map, y);
    const size_t run_bytes = BM_REMAP_RUN * (size_t)(size * channels);
    char *to = BM_ROW(char, &conversion->to, y);
    for (int left = conversion->to.width; left > 0; left -= BM_REMAP_RUN, run++) {
        uint16_t result[MOST_CHANNELS * BM_REMAP_RUN];
        if (size * channels > 1 || !remap_run_in_windows(&raw, run, (uint8_t *)result))
            remap_run(&raw, size, channels, run, result);
        if (left >= BM_REMAP_RUN)
            to = (char *)memcpy(to, result, run_bytes) + run_bytes;
        else
            memcpy(to, result, (size_t)left * (size_t)(size * channels));
    }
}

void BM_PER_ISA(bm_convert_remap)(const bm_conversion *conversion, int y)
{
    switch (conversion->from.format) {
    case BMATCH_U8: remap_row(conversion, 1, 1, y); break;
    case BMATCH_U16: remap_row(conversion, 2, 1, y); break;
    case BMATCH_RGB:
    case BMATCH_BGR: remap_row(conversion, 1, 3, y); break;
    case BMATCH_RGBA:
    case BMATCH_BGRA: remap_row(conversion, 1, 4, y); break;
    case BMATCH_RGB16:
    case BMATCH_BGR16: remap_row(conversion, 2, 3, y); break;
    default: remap_row(conversion, 2, 4, y); break;
    }
}
