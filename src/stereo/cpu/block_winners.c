/* The block method's winners: for each pixel the least sum, its smallest disparity, the second best
 * sum that is not a neighbour's, and the sub-pixel step.
 *
 * Lanes are disparities, as block.c leaves them, until a reduction folds several pixels into one
 * vector. Minima cannot overflow; wide sums have their top bit flipped, to compare as signed. Each
 * step is a short loop over the group's pixels, so that their chains of dependent instructions
 * overlap. */
#include "stereo/cpu/block_winners.h"

enum { USUAL_DEPTH = 256 };

typedef struct group {
    uint8_t *windows;
    const uint8_t *padding;
    int count, length, depth;
} group;

PRIMITIVE uint8_t *sums_of(const group *group, int pixel)
{
    return group->windows + (ptrdiff_t)pixel * bm_window_step(group->depth);
}

PRIMITIVE vec sums_at(const group *group, int pixel, int at, bool wide)
{
    vec sums = load(sums_of(group, pixel) + at);
    return wide ? max_s32(sums, load(group->padding + at)) : sums;
}

/* The pixels that are folded into each other. */
PRIMITIVE int fold_size(bool wide) { return wide ? 4 : 8; }

PRIMITIVE void least_by_lane(const group *group, int first, vec *least, bool wide)
{
    BM_UNROLL
    for (int i = 0; i < fold_size(wide); i++)
        least[i] = sums_at(group, first + i, 0, wide);
    BM_UNROLL_UP_TO(8)
    for (int at = VEC_BYTES; at < group->depth; at += VEC_BYTES) {
        BM_UNROLL
        for (int i = 0; i < fold_size(wide); i++)
            least[i] = lesser(least[i], sums_at(group, first + i, at, wide), wide);
    }
}

/* By lane, the smallest index of a disparity that has the pixel's least sum. Four pixels, as more
 * would not stay in registers. */
PRIMITIVE void index_by_lane(const group *group, int first, const pixel_values *least, vec *found,
                             bool wide)
{
    vec wanted[4];
    BM_UNROLL
    for (int i = 0; i < 4; i++) {
        wanted[i] =
            wide ? splat_32(least->wide[first + i] + 1) : splat_16(least->narrow[first + i]);
        found[i] = wide ? splat_32(INT16_MAX) : splat_16(INT16_MAX);
    }
    vec indices = sub_16(splat_16(group->length - 1), lane_numbers_16());
    indices = wide ? widen_low_u16(indices) : indices;
    BM_UNROLL_UP_TO(8)
    for (int at = 0; at < group->depth; at += VEC_BYTES) {
        BM_UNROLL
        for (int i = 0; i < 4; i++) {
            vec sums = sums_at(group, first + i, at, wide);
            found[i] = wide ? select_32(less_s32(sums, wanted[i]), indices, found[i])
                            : select_16(equal_16(sums, wanted[i]), indices, found[i]);
        }
        indices = wide ? sub_32(indices, splat_32(LANES_32)) : sub_16(indices, splat_16(LANES_16));
    }
}

/* Each 16 bytes of the result hold, for the pixels from `first` on, the least of those bytes' own
 * lanes. */
PRIMITIVE vec fold_pixels(const group *group, int first, const pixel_values *least, bool wide)
{
    vec pixels[8], quarters[4];
    if (least) {
        index_by_lane(group, first, least, pixels, wide);
        if (!wide)
            index_by_lane(group, first + 4, least, pixels + 4, wide);
    } else {
        least_by_lane(group, first, pixels, wide);
    }
    BM_UNROLL
    for (int i = 0; i < 4; i++)
        quarters[i] = wide ? pixels[i] : fold_two(pixels[2 * i], pixels[2 * i + 1]);
    return fold_four(quarters, wide);
}

/* Each pixel's least sum; or, given those as `least`, the index of its winner. */
PRIMITIVE void reduce_pixels(const group *group, pixel_values *to, const pixel_values *least,
                             bool wide)
{
    int per_fold = fold_size(wide);
    int folds = bm_round_up(group->count, per_fold * VEC_GROUPS) / per_fold;
    uint8_t folded[BM_BLOCK_GROUP / 4][VEC_BYTES];
    for (int i = 0; i < folds; i++)
        store(folded[i], fold_pixels(group, i * per_fold, least, wide));
    for (int i = 0; i < folds; i += VEC_GROUPS) {
        const uint8_t *first = (const uint8_t *)folded + i * VEC_BYTES;
        vec result = load_groups(first, VEC_BYTES);
        BM_UNROLL
        for (int part = 1; part < VEC_GROUPS; part++)
            result = lesser(result, load_groups(first + 16 * part, VEC_BYTES), wide);
        store((uint8_t *)to + 16 * i, result);
    }
}

PRIMITIVE uint32_t value_of(const void *values, int i, bool wide)
{
    /* NOLINTNEXTLINE(clang-analyzer-core.*): it takes a group of pixels to need no fold */
    return wide ? ((const uint32_t *)values)[i] ^ 0x80000000 : ((const uint16_t *)values)[i];
}

PRIMITIVE void exclude(void *sums, int lane, bool wide)
{
    if (wide)
        ((int32_t *)sums)[lane] = INT32_MAX;
    else
        ((uint16_t *)sums)[lane] = INT16_MAX;
}

/* Notes how the sums rise on both sides of each winner, and excludes all three from the search for
 * the second best. Past the ends of the range the rise is meaningless, and unused. */
PRIMITIVE void note_winners(const group *group, const pixel_values *indices, group_winners *winners,
                            bool wide)
{
    int last = group->length - 1;
    for (int i = 0; i < group->count; i++) {
        uint8_t *sums = sums_of(group, i);
        int index = wide ? (int)indices->wide[i] : indices->narrow[i];
        int lane = last - index;
        int above = lane - 1, below = lane + 1;
        uint32_t rise_above = value_of(sums, above, wide) - value_of(&winners->sum, i, wide);
        uint32_t rise_below = value_of(sums, below, wide) - value_of(&winners->sum, i, wide);
        int shift = wide ? bm_block_rise_shift(rise_below, rise_above) : 0;
        winners->index[i] = (uint16_t)index;
        winners->rise_below[i] = (uint16_t)(rise_below >> shift);
        winners->rise_above[i] = (uint16_t)(rise_above >> shift);
        exclude(sums, above, wide);
        exclude(sums, lane, wide);
        exclude(sums, below, wide);
    }
}

static void make_narrow(pixel_values *values, int shift)
{
    for (int i = 0; i < BM_BLOCK_GROUP; i += LANES_16) {
        vec halves[2];
        for (int half = 0; half < 2; half++) {
            vec sums = xor_bits(load(values->wide + i + half * LANES_32), splat_32(0x80000000));
            sums = shr_u32(sums, shift);
            halves[half] = select_32(less_s32(sums, zeros()), splat_32(INT16_MAX), sums);
        }
        store(values->narrow + i, pack_s16(halves[0], halves[1]));
    }
}

PRIMITIVE void find_winners(group group, int depth, group_winners *winners, bool wide)
{
    pixel_values indices = {{0}};
    group.depth = depth;
    reduce_pixels(&group, &winners->sum, NULL, wide);
    reduce_pixels(&group, &indices, &winners->sum, wide);
    note_winners(&group, &indices, winners, wide);
    reduce_pixels(&group, &winners->second, NULL, wide);
}

PRIMITIVE vec block_values(const bm_stereo_level *level, const group_winners *winners, int i)
{
    vec index = load(winners->index + i);
    if (level->settings.raw)
        return shl_16(index, level->matched.fraction_bits);
    vec below = load(winners->rise_below + i);
    vec above = load(winners->rise_above + i);
    vec asymmetry = sub_16(below, above);
    vec slope = max_s16(below, above);
    if (level->settings.cost == BM_SSD) { /* a parabola */
        asymmetry = shr_s16(asymmetry, 1);
        slope = vavrg2(below, above);
    }
    vec to_last = sub_16(splat_16(bm_range_length(level->matched.range) - 1), index);
    asymmetry = select_16(equal_16(min_s16(index, to_last), zeros()), zeros(), asymmetry);
    return refined_values(level, index, asymmetry, max_s16(slope, splat_16(BM_FINEST_LEAST_SLOPE)));
}

PRIMITIVE vec block_margins(const group_winners *winners, int i, int shift)
{
    vec second = load(winners->second.narrow + i);
    vec lead = sub_16(second, load(winners->sum.narrow + i));
    vec margin = max_s16(shr_u16(lead, shift), min_s16(lead, splat_16(1)));
    return select_16(less_s16(lead, shr_u16(second, BM_BLOCK_UNIQUENESS_SHIFT)), zeros(), margin);
}

void write_block_winners(const bm_stereo_level *level, const bm_block_buffers *buffers,
                         const group_winners *winners, int x, int y, int count)
{
    int shift = buffers->shape.shifts.byte;
    for (int i = 0; i < count; i += LANES_16)
        store(BM_ROW(int16_t, &level->matched.values, y) + x + i, block_values(level, winners, i));
    for (int i = 0; i < count; i += VEC_BYTES) {
        store(BM_ROW(uint8_t, &level->cost, y) + x + i,
              pack_u8(shr_u16(load(winners->sum.narrow + i), shift),
                      shr_u16(load(winners->sum.narrow + i + LANES_16), shift)));
        store(
            BM_ROW(uint8_t, &level->margin, y) + x + i,
            pack_u8(block_margins(winners, i, shift), block_margins(winners, i + LANES_16, shift)));
    }
}

/* The usual range gets loops without a branch. */
PRIMITIVE bool is_usual(int depth) { return VEC_BYTES > 16 && depth == USUAL_DEPTH; }

void least_of_pixels(const bm_block_buffers *buffers, int count, pixel_values *least)
{
    int depth = buffers->shape.depth;
    if (is_usual(depth))
        reduce_pixels(&(group){buffers->windows, NULL, count, 0, USUAL_DEPTH}, least, NULL, false);
    else
        reduce_pixels(&(group){buffers->windows, NULL, count, 0, depth}, least, NULL, false);
}

void pick_block_winners(const bm_stereo_level *level, const bm_block_buffers *buffers, int x, int y,
                        int count)
{
    group group = {.windows = buffers->windows,
                   .padding = buffers->padding,
                   .count = count,
                   .length = bm_range_length(level->matched.range)};
    int depth = buffers->shape.depth;
    group_winners winners;
    if (count < BM_BLOCK_GROUP)
        memset(&winners, 0, sizeof winners);
    if (buffers->shape.wide) {
        find_winners(group, depth, &winners, true);
        make_narrow(&winners.sum, buffers->shape.shifts.sum);
        make_narrow(&winners.second, buffers->shape.shifts.sum);
    } else if (is_usual(depth)) {
        find_winners(group, USUAL_DEPTH, &winners, false);
    } else {
        find_winners(group, depth, &winners, false);
    }
    write_block_winners(level, buffers, &winners, x, y, count);
}
