/* WEIGHTED_MEDIAN: the median of 3x3 taps, with weight = max(BM_FULL_TAP_WEIGHT - |guide(tap) -
 * guide(p)|, 0). A matched pixel's own tap also weighs a quarter of its margin.
 *
 * Lanes are 16 bits, a pixel each. The sum of the weights stays under 512. */
#include "simd/median.h"
#include "stereo/cpu/taps.h"

PRIMITIVE void guide_weights(vec weights[TAPS], const uint8_t *guide, ptrdiff_t stride, vec margin)
{
    vec own = load_u8_as_16(guide);
    BM_UNROLL
    for (int i = 0; i < TAPS; i++) {
        vec tap =
            load_u8_as_16(guide + ((i / 3 - 1) * stride + i % 3 - 1) * BM_WEIGHTED_MEDIAN_SPACING);
        weights[i] = subs_u16(splat_16(BM_FULL_TAP_WEIGHT), abs_s8(sub_8(tap, own)));
    }
    weights[CENTRE] = add_16(splat_16(BM_FULL_TAP_WEIGHT), shr_u16(margin, BM_OWN_WEIGHT_SHIFT));
}

/* Pixels whose taps all lie within one disparity of their own stay as they are. */
static void filter_row(const bm_stereo_level *level, int y)
{
    three_rows rows = rows_around(&level->filled, y, BM_WEIGHTED_MEDIAN_SPACING);
    const uint8_t *guide = BM_ROW(uint8_t, &level->views[0].guide, y);
    ptrdiff_t stride = level->views[0].guide.stride;
    const uint8_t *margins = BM_ROW(uint8_t, &level->margin, y);
    const uint8_t *states = BM_ROW(uint8_t, &level->state, y);
    int16_t *filtered = BM_ROW(int16_t, &level->weighted, y);
    vec one = splat_16(1 << level->matched.fraction_bits);
    int width = level->width;
    for (int x = 0; x < width; x += LANES_16) {
        vec taps[TAPS];
        load_taps(taps, rows, x, BM_WEIGHTED_MEDIAN_SPACING);
        vec value = taps[CENTRE];
        vec farthest = zeros();
        BM_UNROLL
        for (int i = 0; i < TAPS; i++)
            farthest = max_s16(farthest, abs_s16(sub_16(taps[i], value)));
        mask_16 uneven = less_s16(one, farthest);
        if (any_16(uneven)) {
            vec weights[TAPS];
            mask_16 matched = equal_16(load_u8_as_16(states + x), zeros());
            guide_weights(weights, guide + x, stride,
                          select_16(matched, load_u8_as_16(margins + x), zeros()));
            value = select_16(uneven, weighted_median_s16(taps, weights), value);
        }
        store(filtered + x, value);
    }
    pad_row_16(filtered, width);
}

void BM_PER_ISA(bm_stereo_weighted_median)(const bm_stereo_level *level, int strip, void *scratch)
{
    (void)scratch;
    FOR_STRIP_ROWS (y, strip, level->height)
        filter_row(level, y);
}
