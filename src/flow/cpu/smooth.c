/* SMOOTH: bm_smoothed, the median of 3x3 taps plus the mean offset of the 16 taps that agree with
 * it; bm_guide; and bm_grain. Lanes are 16 bits, a pixel each. */
#include "flow/cpu/stages.h"

PRIMITIVE vec median_across(const int16_t *from)
{
    return median_s16(load(from - BM_SMOOTH_MEDIAN_SPACING), load(from),
                      load(from + BM_SMOOTH_MEDIAN_SPACING));
}

PRIMITIVE vec smoothed(const int16_t *from, ptrdiff_t stride)
{
    const vec median =
        median_s16(median_across(from - BM_SMOOTH_MEDIAN_SPACING * stride), median_across(from),
                   median_across(from + BM_SMOOTH_MEDIAN_SPACING * stride));
    vec sum = splat_16(BM_SMOOTH_TAPS / 2);
    BM_UNROLL
    for (int tap = 0; tap < BM_SMOOTH_TAPS; tap++) {
        const bm_vector place = bm_smooth_offset(tap);
        sum = add_if_within(sum, subs_s16(load(from + place.y * stride + place.x), median),
                            BM_SMOOTH_TOLERANCE);
    }
    return add_16(median, shr_s16(sum, 4));
}

/* Adds BM_UNSEEN_GUIDE's bit to `marks` unless bm_stays_within. */
PRIMITIVE vec mark_leaving(vec marks, vec position, vec part, int length)
{
    const vec whole = shr_s16(add_16(part, splat_16(1 << BM_FIELD_BITS >> 1)), BM_FIELD_BITS);
    const vec beyond = subs_u16(add_16(position, whole), splat_16(length - 1));
    return select_16(equal_16(beyond, zeros()), marks, splat_16(BM_UNSEEN_GUIDE));
}

/* BM_UNSEEN_GUIDE for the pixels of hidden nodes, or else 0. */
PRIMITIVE vec mark_hidden(const int32_t *states)
{
    const vec nodes = pack_s16(load(states), zeros());
    const vec pairs = zip_low_groups(zip_low_16(nodes, nodes), zip_high_16(nodes, nodes));
    const vec pixels = zip_low_groups(zip_low_32(pairs, pairs), zip_high_32(pairs, pairs));
    return select_16(equal_16(pixels, splat_16(BMATCH_PIXEL_OCCLUDED)), splat_16(BM_UNSEEN_GUIDE),
                     zeros());
}

PRIMITIVE vec grain_at(const uint8_t *luma, ptrdiff_t stride)
{
    vec sum = zeros();
    BM_UNROLL
    for (int i = 0; i < 4; i++) {
        const uint8_t *square = luma + (i / 2 - 1) * stride + i % 2 - 1;
        const vec falling = add_16(load_u8_as_16(square), load_u8_as_16(square + stride + 1));
        const vec rising = add_16(load_u8_as_16(square + 1), load_u8_as_16(square + stride));
        sum = add_16(sum, abs_s16(sub_16(falling, rising)));
    }
    return min_s16(subs_u16(sum, splat_16(BM_GRAIN_FLOOR)), splat_16(BM_MOST_GRAIN));
}

void BM_PER_ISA(bm_flow_smooth)(const bm_flow_job *job, const bm_flow_step *step,
                                const bm_flow_tile *tile)
{
    const bm_flow_level *level = &step->level;
    const int width = level->width, height = level->height;
    const ptrdiff_t stride = step->from.parts[0].stride / (ptrdiff_t)sizeof(int16_t);
    const ptrdiff_t luma_stride = level->luma[0].stride;
    for (int y = tile->top; y < tile->bottom; y++) {
        const field_row from = row_of_field(&step->from, y), to = row_of_field(&step->to, y);
        const uint8_t *luma = BM_ROW(const uint8_t, &level->luma[0], y);
        const int32_t *states = BM_NODE_ROW(&level->nodes[0], y / BM_NODE_SPACING, BM_NODE_STATE);
        int16_t *guide = BM_ROW(int16_t, &job->guide, y), *grain = BM_ROW(int16_t, &job->grain, y);
        for (int x = 0; x < width; x += LANES_16) {
            const vec dx = smoothed(from.parts[0] + x, stride),
                      dy = smoothed(from.parts[1] + x, stride);
            vec marks = mark_hidden(states + x / BM_NODE_SPACING);
            marks = mark_leaving(marks, columns_from(x), dx, width);
            marks = mark_leaving(marks, splat_16(y), dy, height);
            store(to.parts[0] + x, dx);
            store(to.parts[1] + x, dy);
            store(grain + x, grain_at(luma + x, luma_stride));
            store(guide + x, add_16(load_u8_as_16(luma + x), marks));
        }
        pad_field(&step->to, y);
        pad_field_row(&job->guide, y);
    }
}
