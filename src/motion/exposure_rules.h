/* The change of exposure over the frame: a robust line through the mean luma, in A and in B, of a
 * lattice of seeds. Adding a constant to B adds the same to the line, so the blocks' compensated
 * costs, and with them their vectors, stay as they were.
 *
 * The samples are shared among BM_LANES lanes. Before including this header, define that,
 * BM_MEASURING and
 *
 *     int bm_lane(void);
 *     int bm_add_lanes(int value); */
#ifndef BM_MOTION_EXPOSURE_RULES_H
#define BM_MOTION_EXPOSURE_RULES_H

#include "motion/rules.h"

enum {
    BM_LATTICE_COLUMNS = 16,
    BM_LATTICE_ROWS = 8,
    BM_LATTICE = BM_LATTICE_COLUMNS * BM_LATTICE_ROWS,
    BM_PARTNER_STEP = 53,           /* from a sample to the one that it makes a slope with */
    BM_LEAST_SAMPLES = 8,           /* for a median */
    BM_LEAST_EXPLAINED = 90,        /* per cent: the squared correlation of a sample's windows */
    BM_MOST_CLIPPED = 16,           /* of a sample's pixels */
    BM_LEAST_RISE = 8 * BM_SHADE,   /* in A, between the samples of a slope */
    BM_OFF_THE_LINE = 3 * BM_SHADE, /* a sample further off counts as this far */
    BM_UNEVEN_PERCENT = 70 /* of that: the mean distance where the light changes unevenly */
};

/* A window's mean luma, in sixteenths. A sample that says nothing has a < 0. */
typedef struct bm_luma_sample {
    int a, b;
} bm_luma_sample;

/* Over a node's window in A and its match in B. */
typedef struct bm_window_moments {
    int a, b, aa, bb, ab;
    int clipped; /* pixels that are white in either */
} bm_window_moments;

BM_SHARED bm_window_moments bm_measure_moments(const bmatch_plane luma[2], bm_area area,
                                               bm_position at)
{
    bm_window_moments sums = {0, 0, 0, 0, 0, 0};
    for (int y = 0; y < BM_NODE_SIDE; y++) {
        const uint8_t *own = BM_ROW(const uint8_t, &luma[0], area.y + y) + area.x;
        const uint8_t *above = BM_ROW(const uint8_t, &luma[1], at.y + y) + at.x;
        const uint8_t *below = above + luma[1].stride;
        for (int x = 0; x < BM_NODE_SIDE; x++) {
            const int a = own[x];
            const int b =
                bm_bilinear(above[x], above[x + 1], below[x], below[x + 1], at.right, at.down);
            sums.a += a;
            sums.b += b;
            sums.aa += a * a;
            sums.bb += b * b;
            sums.ab += a * b;
            sums.clipped += bm_max(a, b) == UINT8_MAX;
        }
    }
    return sums;
}

/* A window counts if it correlates well with its match or, means aside, is within a shade of it;
 * but not if it is clipped, or blank as a letterbox is. */
BM_SHARED bm_luma_sample bm_sample_luma(const bm_motion_job *job, const bm_motion_step *step,
                                        int index)
{
    const bmatch_plane *luma = job->levels[step->level].luma;
    const bm_grid *seeds = &step->from;
    int column = (index % BM_LATTICE_COLUMNS * 2 + 1) * seeds->columns / (2 * BM_LATTICE_COLUMNS);
    int row = (index / BM_LATTICE_COLUMNS * 2 + 1) * seeds->rows / (2 * BM_LATTICE_ROWS);
    bm_node node = bm_node_at(seeds, column, row);
    bm_area area = bm_node_area(seeds, column, row);
    const bm_window_moments sums =
        bm_measure_moments(luma, area, bm_displace(&luma[1], area, bm_vector_of(node.x, node.y)));
    const int count = BM_NODE_SIDE * BM_NODE_SIDE;
    const int64_t aa = sums.aa - sums.a * sums.a / count;
    const int64_t bb = sums.bb - sums.b * sums.b / count;
    const int64_t ab = sums.ab - sums.a * sums.b / count;
    bm_luma_sample sample = {sums.a * BM_SHADE / count, sums.b * BM_SHADE / count};
    const bool alike = 100 * ab * ab >= BM_LEAST_EXPLAINED * aa * bb || aa + bb - 2 * ab <= count;
    if (ab <= 0 || !alike || sums.clipped > BM_MOST_CLIPPED)
        sample.a = -1;
    return sample;
}

/* The rises in A of the slopes that reach `gain`, less those of the others. */
BM_MEASURING int bm_votes_for_gain(const bm_luma_sample *samples, int gain)
{
    int votes = 0;
    for (int i = bm_lane(); i < BM_LATTICE; i += BM_LANES) {
        bm_luma_sample from = samples[i];
        bm_luma_sample to = samples[(i + BM_PARTNER_STEP) % BM_LATTICE];
        int rise = bm_abs(to.a - from.a);
        int rise_in_b = to.a > from.a ? to.b - from.b : from.b - to.b;
        if (from.a >= 0 && to.a >= 0 && rise >= BM_LEAST_RISE)
            votes += 2 * rise_in_b * BM_UNIT_GAIN >= (2 * gain - 1) * rise ? rise : -rise;
    }
    return bm_add_lanes(votes);
}

/* The weighted median of the slopes, or 1 where there are too few. */
BM_MEASURING int bm_median_gain(const bm_luma_sample *samples)
{
    if (bm_votes_for_gain(samples, BM_LEAST_GAIN) < BM_LEAST_SAMPLES * BM_LEAST_RISE)
        return BM_UNIT_GAIN;
    int gain = 0;
    for (int bit = BM_GAIN_LIMIT / 2; bit > 0; bit /= 2)
        gain += bm_votes_for_gain(samples, gain + bit) > 0 ? bit : 0;
    return gain;
}

/* The samples that lie on or above a line. */
BM_MEASURING int bm_count_above(const bm_luma_sample *samples, int gain, int offset)
{
    int count = 0;
    for (int i = bm_lane(); i < BM_LATTICE; i += BM_LANES)
        count +=
            samples[i].a >= 0 && samples[i].b >= (samples[i].a * gain >> BM_GAIN_BITS) + offset;
    return bm_add_lanes(count);
}

/* The line of that gain through the median of `count` samples. */
BM_MEASURING bm_exposure bm_median_line(const bm_luma_sample *samples, int count, int gain)
{
    bm_exposure line = {gain, -BM_GAIN_LIMIT * BM_SHADE};
    for (int bit = BM_GAIN_LIMIT * BM_SHADE; bit > 0; bit /= 2)
        line.offset += 2 * bm_count_above(samples, gain, line.offset + bit) > count ? bit : 0;
    return line;
}

/* The sum of the samples' distances from a line, each limited. */
BM_MEASURING int bm_scatter(const bm_luma_sample *samples, bm_exposure line)
{
    int sum = 0;
    for (int i = bm_lane(); i < BM_LATTICE; i += BM_LANES) {
        int distance =
            bm_abs(samples[i].b - (samples[i].a * line.gain >> BM_GAIN_BITS) - line.offset);
        sum += samples[i].a >= 0 ? bm_min(distance, BM_OFF_THE_LINE) : 0;
    }
    return bm_add_lanes(sum);
}

/* The gain is 1 unless another fits clearly better. */
BM_MEASURING bm_lighting bm_fit_lighting(const bm_luma_sample *samples)
{
    bm_lighting lighting = {bm_same_exposure(), false};
    const int count = bm_count_above(samples, 0, 0);
    if (count < BM_LEAST_SAMPLES)
        return lighting;
    bm_exposure level = bm_median_line(samples, count, BM_UNIT_GAIN);
    const bm_exposure sloped = bm_median_line(samples, count, bm_median_gain(samples));
    const bool has_gain = 4 * bm_scatter(samples, sloped) < 3 * bm_scatter(samples, level);
    level.offset = (level.offset + BM_SHADE / 2) & -BM_SHADE;
    lighting.exposure = has_gain ? sloped : level;
    lighting.uneven =
        100 * bm_scatter(samples, lighting.exposure) >= BM_UNEVEN_PERCENT * count * BM_OFF_THE_LINE;
    return lighting;
}

#endif
