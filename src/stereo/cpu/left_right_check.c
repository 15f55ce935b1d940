/* LEFT_RIGHT_CHECK: each pixel offers a key to the pixel of the other view that it matches,
 *
 *     key = (cost + 1) << 8 | (255 - d % 256)
 *
 * so that one unsigned minimum picks the cheapest match, then the nearest. A pixel is occluded if
 * that key's d is over 1 from its own. Lanes are 16 bits, a pixel each, and only the scatter is
 * scalar. The cost is capped at 254, so a key fits, and is never 0. */
#include "stereo/cpu/stages.h"

/* Slot 0 stands for every place outside the other view. */
enum { NO_KEY = 0xffff, NOT_IN_VIEW = 0 };

typedef struct key_rows {
    uint16_t *slots; /* by pixel: the column of its match plus 1 */
    uint16_t *keys;  /* by pixel: its own, and later the least of its slot */
    uint16_t *least; /* by slot */
} key_rows;

PRIMITIVE vec whole_disparities(vec values, int bits)
{
    return shr_u16(add_16(values, splat_16(1 << bits >> 1)), bits);
}

static void make_keys(const bm_stereo_level *shared_level, int y, key_rows rows)
{
    const bm_disparity_map matched = shared_level->matched;
    const int16_t *values = BM_ROW(int16_t, &matched.values, y);
    const uint8_t *costs = BM_ROW(uint8_t, &shared_level->cost, y);
    const uint8_t *own_usable = BM_ROW(uint8_t, &shared_level->views[0].usable, y);
    const uint8_t *other_usable = BM_ROW(uint8_t, &shared_level->views[1].usable, y);
    int width = matched.values.width;
    rows.least[0] = NOT_IN_VIEW;
    for (int x = 0; x < width; x += LANES_16) {
        vec whole = whole_disparities(load(values + x), matched.fraction_bits);
        vec column = sub_16(add_16(lane_numbers_16(), splat_16(x)),
                            add_16(whole, splat_16(matched.range.min)));
        /* Columns run from -32767 to 65534, so those outside the view stay outside as unsigned. */
        vec slot = select_16(equal_16(subs_u16(column, splat_16(width - 1)), zeros()),
                             add_16(column, splat_16(1)), zeros());
        store(rows.slots + x,
              select_16(equal_16(load_u8_as_16(own_usable + x), zeros()), zeros(), slot));
        vec cost = min_s16(load_u8_as_16(costs + x), splat_16(BM_MAX_CHECKED_COST));
        store(rows.keys + x,
              sub_16(add_16(shl_16(cost, 8), splat_16(511)), and_bits(whole, splat_16(255))));
        store(rows.least + x + 1, select_16(equal_16(load_u8_as_16(other_usable + x), zeros()),
                                            splat_16(NOT_IN_VIEW), splat_16(NO_KEY)));
    }
}

static void find_least_keys(key_rows rows, int width)
{
    BM_UNROLL_UP_TO(4)
    for (int x = 0; x < width; x++) {
        uint16_t *least = &rows.least[rows.slots[x]];
        *least = *least < rows.keys[x] ? *least : rows.keys[x];
    }
    BM_UNROLL_UP_TO(8)
    for (int x = 0; x < width; x++)
        rows.keys[x] = rows.least[rows.slots[x]];
}

PRIMITIVE vec checked_states(vec whole, vec least, vec margin, vec usable)
{
    vec distance = abs_s16(shr_s16(shl_16(add_16(add_16(least, whole), splat_16(1)), 8), 8));
    vec state = select_16(equal_16(margin, zeros()), splat_16(BMATCH_PIXEL_AMBIGUOUS), zeros());
    state = select_16(less_s16(splat_16(1), distance), splat_16(BMATCH_PIXEL_OCCLUDED), state);
    state = select_16(equal_16(least, splat_16(NOT_IN_VIEW)), splat_16(BMATCH_PIXEL_OUT_OF_VIEW),
                      state);
    return select_16(equal_16(usable, zeros()), splat_16(BMATCH_PIXEL_MASKED), state);
}

static void check_row(const bm_stereo_level *level, int y, const uint16_t *least)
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
            state[half] = checked_states(whole_disparities(values, bits), load(least + x),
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
    key_rows rows = {first, first + step, first + 2 * step + BM_ALIGNMENT / 2 - 1};
    FOR_STRIP_ROWS (y, strip, level->height) {
        make_keys(level, y, rows);
        find_least_keys(rows, level->width);
        check_row(level, y, rows.keys);
    }
}
