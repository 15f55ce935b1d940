/* FLOW: bm_flow_sample, the median of 3x3 taps plus the mean offset of the 16 taps that agree with
 * it.
 *
 * Lanes are 16 bits, x and y in turn. The offsets sum to at most 16 * 16, and the median is scaled
 * only as the lanes widen to 32 bits. */
#include "motion/cpu/stages.h"
#include "motion/flow_rules.h"

static void repeat_blocks(const bm_motion_job *job, int y)
{
    const float *vector = BM_ROW(const float, &job->vectors, y / job->block);
    float *to = BM_ROW(float, &job->flow, y);
    for (int left = 0; left < job->width; left += job->block, vector += 2)
        for (int x = left; x < bm_min(left + job->block, job->width); x++)
            memcpy(to + 2 * x, vector, 2 * sizeof *vector);
}

PRIMITIVE vec median_across(const int16_t *from)
{
    return median_s16(load(from - 2 * BM_MEDIAN_DISTANCE), load(from),
                      load(from + 2 * BM_MEDIAN_DISTANCE));
}

PRIMITIVE vec sum_agreeing_offsets(const int16_t *from, ptrdiff_t stride, vec median)
{
    const vec tolerance = splat_16(BM_FLOW_TOLERANCE);
    const vec lowest = sub_16(median, tolerance);
    /* With this bias, one signed comparison tests both ends of the tolerance. */
    const vec origin = add_16(lowest, splat_16(INT16_MIN));
    const vec end = splat_16(INT16_MIN + 2 * BM_FLOW_TOLERANCE + 1);
    vec sum = zeros();
    BM_UNROLL
    for (int tap = 0; tap < BM_FLOW_TAPS; tap++) {
        bm_vector offset = bm_flow_offset(tap);
        vec value = load(from + offset.y * stride + offset.x * 2);
        sum = select_16(less_s16(sub_16(value, origin), end), add_16(sum, sub_16(value, median)),
                        sum);
    }
    return sum;
}

/* bm_flow_sample on a row of `count` values. */
static void filter_row(float *to, const int16_t *from, ptrdiff_t stride, int count)
{
    const vec weights = zip_low_16(splat_16(BM_FLOW_TAPS), splat_16(1));
    const float scale = 1.0F / (BM_FLOW_TAPS * BM_PIXEL);
    for (int i = 0; i < count; i += LANES_16) {
        vec median = median_s16(median_across(from + i - BM_MEDIAN_DISTANCE * stride),
                                median_across(from + i),
                                median_across(from + i + BM_MEDIAN_DISTANCE * stride));
        vec offsets = sum_agreeing_offsets(from + i, stride, median);
        vec low = scale_to_float(dp2a_s16(zip_low_16(median, offsets), weights), scale);
        vec high = scale_to_float(dp2a_s16(zip_high_16(median, offsets), weights), scale);
        int room = (count - i) * (int)sizeof *to;
        store_within(to + i, zip_low_groups(low, high), room);
        if (room > VEC_BYTES)
            store_within(to + i + LANES_32, zip_high_groups(low, high), room - VEC_BYTES);
    }
}

void BM_PER_ISA(bm_motion_flow)(const bm_motion_job *job, const bm_motion_step *step,
                                const bm_motion_tile *tile)
{
    (void)step;
    for (int y = tile->top; y < tile->bottom; y++) {
        float *to = BM_ROW(float, &job->flow, y);
        if (!job->raw)
            filter_row(to, BM_ROW(const int16_t, &job->field, y), job->field.stride / 2,
                       2 * job->width);
        else if (y > tile->top && y % job->block)
            memcpy(to, BM_ROW(float, &job->flow, y - 1), (size_t)job->width * 2 * sizeof *to);
        else
            repeat_blocks(job, y);
    }
}
