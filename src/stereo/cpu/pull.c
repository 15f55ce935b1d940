/* PULL: bm_pull_pixel. What a row of cells holds is first widened to a lane per pixel, in private
 * rows that its four rows of pixels share.
 *
 * Lanes are 16 bits. A facet rises by at most 6 * BM_MAX_SLOPE before its shift; a cue is at most
 * 128 and its constant under 256; and a sum of odds stays under 2^14. */
#include "stereo/cpu/cells.h"

static_assert(6 * BM_MAX_SLOPE + 128 <= INT16_MAX, "a facet's rise fits a lane");

enum wide_item { VALUE, RISE_X, SLOPE_Y, PULL, TRUST, WIDE_ITEMS };

PRIMITIVE vec odds_term(int constant, vec cue)
{
    return shr_s16(mul_16(cue, splat_16(constant)), 4);
}

PRIMITIVE vec log_scale(vec x)
{
    return add_16(
        add_16(shl_16(min_s16(x, splat_16(4)), 3), shl_16(min_s16(x, splat_16(16)), 1)),
        add_16(shr_u16(min_s16(x, splat_16(64)), 1), shr_u16(min_s16(x, splat_16(256)), 3)));
}

PRIMITIVE vec distance_cue(vec difference, int bits)
{
    return log_scale(shr_u16(
        shl_16(min_s16(abs_s16(difference), splat_16(512)), BM_MAX_FRACTION_BITS - bits), 1));
}

/* Writes the lanes of four vectors in turn: each cell's pixels from left to right. */
PRIMITIVE void store_pixels(int16_t *to, vec first, vec second, vec third, vec fourth)
{
    BM_UNROLL
    for (int i = 0; i < BM_CELL; i++)
        store(to + i * LANES_16, interleave_16(interleave_16(first, third, i / 2),
                                               interleave_16(second, fourth, i / 2), i % 2));
}

PRIMITIVE void store_wide(int16_t *to, vec cells) { store_pixels(to, cells, cells, cells, cells); }

static void widen_cells(const bm_stereo_level *level, int y, int16_t *const wide[WIDE_ITEMS])
{
    const bm_cells cells = level->cells;
    int across = bm_cells_across(level);
    for (int x = 0; x < across; x += LANES_16) {
        int at = BM_CELL * x;
        vec slope = load(BM_FACET_ROW(&cells, y, BM_FACET_SLOPE_X) + x);
        vec support = load(BM_FACET_ROW(&cells, y, BM_FACET_SUPPORT) + x);
        vec pull = load(BM_RATING_ROW(&cells, y, BM_RATING_PULL) + x);
        vec trust = load(BM_RATING_ROW(&cells, y, BM_RATING_TRUST) + x);
        store_wide(wide[VALUE] + at, load(BM_FACET_ROW(&cells, y, BM_FACET_VALUE) + x));
        store_pixels(wide[RISE_X] + at, mul_16(slope, splat_16(-3)), sub_16(zeros(), slope), slope,
                     mul_16(slope, splat_16(3)));
        store_wide(wide[SLOPE_Y] + at, load(BM_FACET_ROW(&cells, y, BM_FACET_SLOPE_Y) + x));
        store_wide(wide[PULL] + at,
                   add_16(add_16(shr_s16(pull, 2), odds_term(BM_PULL_SUPPORT, support)),
                          splat_16(BM_PULL_RAMP / 2)));
        store_wide(wide[TRUST] + at,
                   select_16(less_s16(splat_16(BM_HIDDEN_CELL), trust),
                             add_16(shr_s16(trust, 2), odds_term(BM_TRUST_SUPPORT, support)),
                             trust));
    }
}

typedef struct pixel_row {
    int16_t *wide[WIDE_ITEMS];
    const int16_t *values, *winners;
    const uint8_t *certainties;
    int16_t *results;
    uint8_t *states, *confidences;
    int row_factor; /* of the slope down: twice the distance from the cell's centre */
    int bits, greatest_value;
} pixel_row;

PRIMITIVE vec facet_at(const pixel_row *row, int x)
{
    vec rise = add_16(load(row->wide[RISE_X] + x),
                      mul_16(load(row->wide[SLOPE_Y] + x), splat_16(row->row_factor)));
    return clamp_s16(adds_s16(load(row->wide[VALUE] + x), shr_s16(add_16(rise, splat_16(128)), 8)),
                     0, row->greatest_value);
}

/* Writes the results, and returns the trust in them. */
PRIMITIVE vec pull_pixels(const pixel_row *row, int x)
{
    vec value = load(row->values + x);
    vec gap = sub_16(facet_at(row, x), value);
    vec distance = distance_cue(gap, row->bits);
    vec certainty = shr_u16(load_u8_as_16(row->certainties + x), 1);
    vec odds = add_16(load(row->wide[PULL] + x), odds_term(BM_PULL_DISTANCE, distance));
    value = add_16(value, mulround_s16(gap, shl_16(clamp_s16(odds, 0, BM_PULL_RAMP - 1), 5)));
    store(row->results + x, value);

    vec moved = distance_cue(sub_16(value, load(row->winners + x)), row->bits);
    vec terms = add_16(odds_term(BM_TRUST_CERTAINTY, certainty), odds_term(BM_TRUST_MOVED, moved));
    return adds_s16(load(row->wide[TRUST] + x), terms);
}

PRIMITIVE vec final_states(vec state, vec trust, vec cell_trust)
{
    vec ambiguous = splat_16(BMATCH_PIXEL_AMBIGUOUS);
    vec unless_unseen =
        select_16(equal_16(state, splat_16(BMATCH_PIXEL_OUT_OF_VIEW)), state,
                  select_16(equal_16(state, splat_16(BMATCH_PIXEL_MASKED)), state, ambiguous));
    vec judged =
        select_16(equal_16(state, zeros()), and_bits(shr_s16(trust, 15), ambiguous), state);
    return select_16(equal_16(cell_trust, splat_16(BM_NOTHING_TO_MATCH)), unless_unseen, judged);
}

static void pull_row(const bm_stereo_level *level, int y, int16_t *const wide[WIDE_ITEMS])
{
    pixel_row row = {.values = BM_ROW(int16_t, &level->median, y),
                     .winners = BM_ROW(int16_t, &level->matched.values, y),
                     .certainties = BM_ROW(uint8_t, &level->certainty, y),
                     .results = BM_ROW(int16_t, &level->result, y),
                     .states = BM_ROW(uint8_t, &level->state, y),
                     .confidences = BM_ROW(uint8_t, &level->confidence, y),
                     .row_factor = 2 * (y % BM_CELL) - 3,
                     .bits = level->matched.fraction_bits,
                     .greatest_value = bm_greatest_value(&level->matched)};
    memcpy(row.wide, wide, sizeof row.wide);
    int width = level->width;
    for (int start = 0; start < width; start += VEC_BYTES) {
        vec states[2], confidences[2];
        BM_UNROLL
        for (int half = 0; half < 2; half++) {
            int x = start + half * LANES_16;
            vec state = load_u8_as_16(row.states + x);
            vec trust = pull_pixels(&row, x);
            states[half] = final_states(state, trust, load(row.wide[TRUST] + x));
            confidences[half] = add_16(shr_s16(trust, BM_CONFIDENCE_SHIFT), splat_16(1));
        }
        vec state = pack_u8(states[0], states[1]);
        store(row.states + start, state);
        store(row.confidences + start,
              select_8(equal_8(state, zeros()), pack_u8(confidences[0], confidences[1]), zeros()));
    }
    pad_row_16(row.results, width);
}

void BM_PER_ISA(bm_stereo_pull)(const bm_stereo_level *level, int strip, void *scratch)
{
    int16_t *wide[WIDE_ITEMS];
    for (int item = 0; item < WIDE_ITEMS; item++)
        wide[item] = (int16_t *)scratch + item * (bm_scratch_row(level->width, 2) / 2);
    FOR_STRIP_ROWS (y, strip, level->height) {
        if (y % BM_CELL == 0)
            widen_cells(level, y / BM_CELL, wide);
        pull_row(level, y, wide);
    }
}
