/* UPSAMPLE: of the four nearest pixels of level 1, the first that is nearest in the guide.
 *
 * Lanes are 16 bits, a coarse pixel each; the even and the odd pixels over them are chosen apart
 * and then interleaved. A tap beyond a row's end has the guide of the one before it, so it is never
 * chosen, whatever else it holds. */
#include "stereo/cpu/luma_rows.h"

/* The pixel's own row of level 1, and the one above or below. */
typedef struct coarse_rows {
    const uint8_t *guide[2], *states[2], *confidences[2];
    const int16_t *values[2];
} coarse_rows;

typedef struct pixels {
    vec value, state, confidence;
} pixels;

/* `side` is -1 for the even pixels and 1 for the odd ones. */
PRIMITIVE pixels nearest_in_guide(const coarse_rows *rows, int x, int side, vec guide)
{
    pixels best = {zeros(), zeros(), zeros()};
    vec least = splat_16(256);
    BM_UNROLL
    for (int tap = 0; tap < 4; tap++) {
        int j = tap / 2;
        int at = x + tap % 2 * side;
        vec distance = abs_s8(sub_8(load_u8_as_16(rows->guide[j] + at), guide));
        mask_16 nearer = less_s16(distance, least);
        least = min_s16(least, distance);
        best.value = select_16(nearer, load(rows->values[j] + at), best.value);
        best.state = select_16(nearer, load_u8_as_16(rows->states[j] + at), best.state);
        best.confidence =
            select_16(nearer, load_u8_as_16(rows->confidences[j] + at), best.confidence);
    }
    return best;
}

/* In the row's own order, where the guide is under 256. */
PRIMITIVE vec every_other(const vec guides[2], bool odd)
{
    return odd ? pack_s16(odd_u16(guides[0]), odd_u16(guides[1]))
               : pack_s16(even_u16(guides[0]), even_u16(guides[1]));
}

static void apply_mask(const uint16_t *luma, uint8_t *states, uint8_t *confidences, int width)
{
    for (int x = 0; x < width; x += VEC_BYTES) {
        vec one = splat_16(1);
        mask_8 masked =
            equal_8(pack_u8(min_u16(load(luma + x), one), min_u16(load(luma + x + LANES_16), one)),
                    zeros());
        vec state = load(states + x);
        state = select_8(equal_8(state, splat_8(BMATCH_PIXEL_MASKED)),
                         splat_8(BMATCH_PIXEL_AMBIGUOUS), state);
        store(states + x, select_8(masked, splat_8(BMATCH_PIXEL_MASKED), state));
        store(confidences + x, select_8(masked, zeros(), load(confidences + x)));
    }
}

static coarse_rows rows_under(const bm_stereo_level *level, int y)
{
    coarse_rows rows;
    for (int j = 0; j < 2; j++) {
        int row = y / 2 + j * (y % 2 ? 1 : -1);
        rows.guide[j] = CLAMPED_ROW(uint8_t, &level->coarser_guide, row);
        rows.states[j] = CLAMPED_ROW(uint8_t, &level->coarser_state, row);
        rows.confidences[j] = CLAMPED_ROW(uint8_t, &level->coarser_confidence, row);
        rows.values[j] = CLAMPED_ROW(int16_t, &level->coarser.values, row);
    }
    return rows;
}

static void upsample_row(const bm_stereo_level *level, int y, const uint16_t *luma)
{
    const coarse_rows rows = rows_under(level, y);
    int16_t *values = BM_ROW(int16_t, &level->result, y);
    uint8_t *states = BM_ROW(uint8_t, &level->state, y);
    uint8_t *confidences = BM_ROW(uint8_t, &level->confidence, y);
    int width = level->width;
    int gain = level->views[0].source.gain;
    int shift = level->coarser.fraction_bits - level->matched.fraction_bits;
    int greatest_value = bm_greatest_value(&level->matched);
    vec origin = splat_16(bm_coarser_origin(level) * (1 << level->matched.fraction_bits));
    for (int x = 0; x < width; x += VEC_BYTES) {
        vec guides[2] = {guide_of(load(luma + x), gain), guide_of(load(luma + x + LANES_16), gain)};
        pixels even = nearest_in_guide(&rows, x / 2, -1, every_other(guides, false));
        pixels odd = nearest_in_guide(&rows, x / 2, 1, every_other(guides, true));
        BM_UNROLL
        for (int half = 0; half < 2; half++) {
            vec doubled = shr_u16(shl_16(interleave_16(even.value, odd.value, half), 1), shift);
            store(values + x + half * LANES_16,
                  clamp_s16(add_16(doubled, origin), 0, greatest_value));
        }
        store(states + x, pack_u8(interleave_16(even.state, odd.state, 0),
                                  interleave_16(even.state, odd.state, 1)));
        store(confidences + x, pack_u8(interleave_16(even.confidence, odd.confidence, 0),
                                       interleave_16(even.confidence, odd.confidence, 1)));
    }
    pad_row_16(values, width);
    if (level->views[0].source.masked)
        apply_mask(luma, states, confidences, width);
}

void BM_PER_ISA(bm_stereo_upsample)(const bm_stereo_level *level, int strip, void *scratch)
{
    uint16_t *luma = (uint16_t *)scratch + BM_ALIGNMENT / 2;
    FOR_STRIP_ROWS (y, strip, level->height) {
        load_row(&level->views[0].source, y, luma);
        upsample_row(level, y, luma);
    }
}
