/* The stages that reject pixels. */
#include "stereo/cpu/stages.h"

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

static void judge_claims(const bm_stereo_level *level, int y, const uint16_t *held)
{
    const int16_t *matched = BM_ROW(int16_t, &level->matched.values, y);
    const uint8_t *margins = BM_ROW(uint8_t, &level->margin, y);
    const uint8_t *usable = BM_ROW(uint8_t, &level->views[0].usable, y);
    uint8_t *states = BM_ROW(uint8_t, &level->state, y);
    int16_t *checked = BM_ROW(int16_t, &level->checked, y);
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

void BM_PER_ISA(bm_stereo_left_right_check)(const bm_stereo_level *level, int strip, void *scratch)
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
