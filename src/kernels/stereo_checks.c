/* The stages that reject pixels. */
#include "kernels/stereo_stages.h"

/* A claim is a cost plus 1 above the low byte of 255 less the whole disparity, so the cheapest
 * holds, and then the nearest. Slot 0 stands for every place outside the other view. */
enum { NO_CLAIM = 0xffff, NOT_IN_VIEW = 0 };

typedef struct claim_rows {
    uint16_t *slots;  /* by pixel: the column of its match plus 1 */
    uint16_t *claims; /* by pixel: its own, and later the one that holds */
    uint16_t *held;   /* by slot */
} claim_rows;

PRIMITIVE vec whole_disparities(vec values, int bits)
{
    return shr_u16(add_16(values, splat_16(1 << bits >> 1)), bits);
}

static void make_claims(const bm_stereo_level *shared_level, int y, claim_rows rows)
{
    const bm_disparity_map matched = shared_level->matched;
    const int16_t *values = BM_ROW(int16_t, &matched.values, y);
    const uint8_t *costs = BM_ROW(uint8_t, &shared_level->cost, y);
    const uint8_t *own_usable = BM_ROW(uint8_t, &shared_level->views[0].usable, y);
    const uint8_t *other_usable = BM_ROW(uint8_t, &shared_level->views[1].usable, y);
    int width = matched.values.width;
    rows.held[0] = NOT_IN_VIEW;
    for (int x = 0; x < width; x += LANES_16) {
        vec whole = whole_disparities(load(values + x), matched.fraction_bits);
        vec column = sub_16(add_16(lane_numbers_16(), splat_16(x)),
                            add_16(whole, splat_16(matched.range.min)));
        /* Columns run from -32767 to 65534, so those outside the view stay outside as unsigned. */
        vec slot = select_16(equal_16(subs_u16(column, splat_16(width - 1)), zeros()),
                             add_16(column, splat_16(1)), zeros());
        store(rows.slots + x,
              select_16(equal_16(load_u8_as_16(own_usable + x), zeros()), zeros(), slot));
        vec cost = min_s16(load_u8_as_16(costs + x), splat_16(BM_MAX_CLAIM_COST));
        store(rows.claims + x,
              sub_16(add_16(shl_16(cost, 8), splat_16(511)), and_bits(whole, splat_16(255))));
        store(rows.held + x + 1, select_16(equal_16(load_u8_as_16(other_usable + x), zeros()),
                                           splat_16(NOT_IN_VIEW), splat_16(NO_CLAIM)));
    }
}

static void settle_claims(claim_rows rows, int width)
{
    BM_UNROLL_UP_TO(4)
    for (int x = 0; x < width; x++) {
        uint16_t *held = &rows.held[rows.slots[x]];
        *held = *held < rows.claims[x] ? *held : rows.claims[x];
    }
    BM_UNROLL_UP_TO(8)
    for (int x = 0; x < width; x++)
        rows.claims[x] = rows.held[rows.slots[x]];
}

PRIMITIVE vec checked_states(vec whole, vec held, vec margin, vec usable)
{
    vec distance = abs_s16(shr_s16(shl_16(add_16(add_16(held, whole), splat_16(1)), 8), 8));
    vec state = select_16(equal_16(margin, zeros()), splat_16(BMATCH_PIXEL_AMBIGUOUS), zeros());
    state = select_16(less_s16(splat_16(1), distance), splat_16(BMATCH_PIXEL_OCCLUDED), state);
    state =
        select_16(equal_16(held, splat_16(NOT_IN_VIEW)), splat_16(BMATCH_PIXEL_OUT_OF_VIEW), state);
    return select_16(equal_16(usable, zeros()), splat_16(BMATCH_PIXEL_MASKED), state);
}

PRIMITIVE vec unless_rejected(vec values, vec state)
{
    return select_16(equal_16(state, zeros()), values, splat_16(BM_REJECTED));
}

static void judge_claims(const bm_stereo_level *level, int y, const uint16_t *held)
{
    const int16_t *matched = BM_ROW(int16_t, &level->matched.values, y);
    const uint8_t *margins = BM_ROW(uint8_t, &level->margin, y);
    const uint8_t *usable = BM_ROW(uint8_t, &level->views[0].usable, y);
    uint8_t *states = BM_ROW(uint8_t, &level->state, y);
    int16_t *checked = BM_ROW(int16_t, &level->maps[0], y);
    int bits = level->matched.fraction_bits;
    int width = level->width;
    for (int start = 0; start < width; start += VEC_BYTES) {
        vec state[2];
        BM_UNROLL
        for (int half = 0; half < 2; half++) {
            int x = start + half * LANES_16;
            vec values = load(matched + x);
            state[half] = checked_states(whole_disparities(values, bits), load(held + x),
                                         load_u8_as_16(margins + x), load_u8_as_16(usable + x));
            store(checked + x, unless_rejected(values, state[half]));
        }
        store(states + start, pack_u8(state[0], state[1]));
    }
    pad_row_16(checked, width);
}

void BM_PER_ISA(bm_stereo_check)(const bm_stereo_level *level, int strip, void *scratch)
{
    ptrdiff_t step = bm_scratch_row(level->width, 2) / 2;
    uint16_t *first = scratch;
    claim_rows rows = {first, first + step, first + 2 * step + BM_ALIGNMENT / 2 - 1};
    FOR_STRIP_ROWS (y, strip, level->height) {
        make_claims(level, y, rows);
        settle_claims(rows, level->width);
        judge_claims(level, y, rows.claims);
    }
}

/* ---- Speckles ---- */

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
        rows[j] = CLAMPED_ROW(int16_t, &level->maps[0], y + (j - BM_SUPPORT_RADIUS) * spacing);
    int16_t *kept = BM_ROW(int16_t, &level->maps[1], y);
    uint8_t *states = BM_ROW(uint8_t, &level->state, y);
    uint8_t *margins = BM_ROW(uint8_t, &level->margin, y);
    uint8_t *confidences = BM_ROW(uint8_t, &level->cost, y);
    int width = level->width;
    for (int x = 0; x < width; x += VEC_BYTES) {
        vec support = pack_u8(count_support(rows, x, spacing, tolerance),
                              count_support(rows, x + LANES_16, spacing, tolerance));
        vec state = load(states + x);
        vec verdict = select_8(at_most_u8(splat_8(BM_LEAST_SUPPORT), support), zeros(),
                               splat_8(BMATCH_PIXEL_SPECKLE));
        state = select_8(equal_8(state, zeros()), verdict, state);
        mask_8 matched = equal_8(state, zeros());
        vec margin = select_8(matched, load(margins + x), zeros());
        vec spare = mul_16(subs_u8(support, splat_8(BM_LEAST_SUPPORT)), splat_16(BM_SUPPORT_WORTH));
        vec confidence = add_8(add_8(min_u8(margin, splat_8(BM_SURE_MARGIN)), spare), splat_8(1));
        const int16_t *checked = rows[BM_SUPPORT_RADIUS] + x;
        store(kept + x, unless_rejected(load(checked), widen_low_u8(state)));
        store(kept + x + LANES_16, unless_rejected(load(checked + LANES_16), widen_high_u8(state)));
        store(states + x, state);
        store(margins + x, margin);
        store(confidences + x, select_8(matched, confidence, zeros()));
    }
}

void BM_PER_ISA(bm_stereo_speckle)(const bm_stereo_level *level, int strip, void *scratch)
{
    (void)scratch;
    FOR_STRIP_ROWS (y, strip, level->height)
        remove_speckles(level, y);
}
