/* SPECKLE: support = how many of 5x5 taps lie within 1.5 pixels of the pixel's own disparity. A
 * pixel with under BM_LEAST_SUPPORT is rejected; the others get their certainty.
 *
 * Lanes are 16 bits, a pixel each, and pack into bytes for the state. A count is at most 25, and
 * rules.h asserts that the certainty fits. */
#include "stereo/cpu/stages.h"

enum { SUPPORT_ROWS = 2 * BM_SUPPORT_RADIUS + 1 };

PRIMITIVE vec count_support(const int16_t *const rows[SUPPORT_ROWS], int x, int spacing,
                            int tolerance)
{
    /* One signed comparison: the lowest supporting value is moved to the bottom of the lanes. */
    vec lowest = add_16(load(rows[BM_SUPPORT_RADIUS] + x), splat_16(0x8000 - tolerance));
    vec end = splat_16(0x8000 + 2 * tolerance + 1);
    vec support = zeros();
    BM_UNROLL
    for (int j = 0; j < SUPPORT_ROWS; j++) {
        BM_UNROLL
        for (int i = -BM_SUPPORT_RADIUS; i <= BM_SUPPORT_RADIUS; i++) {
            mask_16 agrees = less_s16(sub_16(load(rows[j] + x + i * spacing), lowest), end);
            support = count_16(agrees, support);
        }
    }
    return support;
}

static void remove_speckles(const bm_stereo_level *level, int y)
{
    int spacing = bm_support_spacing(&level->settings);
    int tolerance = bm_support_tolerance(level->matched.fraction_bits);
    const int16_t *rows[SUPPORT_ROWS];
    for (int j = 0; j < SUPPORT_ROWS; j++)
        rows[j] = CLAMPED_ROW(int16_t, &level->checked, y + (j - BM_SUPPORT_RADIUS) * spacing);
    int16_t *kept = BM_ROW(int16_t, &level->kept, y);
    uint8_t *states = BM_ROW(uint8_t, &level->state, y);
    const uint8_t *margins = BM_ROW(uint8_t, &level->margin, y);
    uint8_t *certainties = BM_ROW(uint8_t, &level->certainty, y);
    int width = level->width;
    for (int x = 0; x < width; x += VEC_BYTES) {
        vec support = pack_u8(count_support(rows, x, spacing, tolerance),
                              count_support(rows, x + LANES_16, spacing, tolerance));
        vec state = load(states + x);
        vec verdict = select_8(at_most_u8(splat_8(BM_LEAST_SUPPORT), support), zeros(),
                               splat_8(BMATCH_PIXEL_SPECKLE));
        state = select_8(equal_8(state, zeros()), verdict, state);
        mask_8 matched = equal_8(state, zeros());
        vec margin = load(margins + x);
        vec spare = mul_16(subs_u8(support, splat_8(BM_LEAST_SUPPORT)), splat_16(BM_SUPPORT_WORTH));
        vec certainty = add_8(add_8(min_u8(margin, splat_8(BM_SURE_MARGIN)), spare), splat_8(1));
        const int16_t *checked = rows[BM_SUPPORT_RADIUS] + x;
        store(kept + x, unless_rejected(load(checked), widen_low_u8(state)));
        store(kept + x + LANES_16, unless_rejected(load(checked + LANES_16), widen_high_u8(state)));
        store(states + x, state);
        store(certainties + x, select_8(matched, certainty, zeros()));
    }
}

void BM_PER_ISA(bm_stereo_speckle)(const bm_stereo_level *level, int strip, void *scratch)
{
    (void)scratch;
    FOR_STRIP_ROWS (y, strip, level->height)
        remove_speckles(level, y);
}
