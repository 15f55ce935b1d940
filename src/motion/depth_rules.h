/* Which 16-bit samples decide how the frames are narrowed: all but those of stuck pixels.
 *
 * The bulk is what three neighbours in a row all reach, and the fence lies its width beyond either
 * end. A sample beyond the fence is an outlier. Outliers that change from A to B, and occur in
 * both, are a sparse signal such as stars or particles. The others are stuck, if they are few. */
#ifndef BM_MOTION_DEPTH_RULES_H
#define BM_MOTION_DEPTH_RULES_H

#include "motion/job.h"

BM_SHARED bm_sample_survey bm_start_survey(bm_range fence)
{
    const bm_range none = {UINT16_MAX, 0};
    bm_sample_survey survey = {fence, none, none, {none, none}, 0};
    return survey;
}

BM_SHARED bm_range bm_unite(bm_range a, bm_range b)
{
    bm_range both = {bm_min(a.min, b.min), bm_max(a.max, b.max)};
    return both;
}

BM_SHARED bm_range bm_with_sample(bm_range range, int sample)
{
    const bm_range own = {sample, sample};
    return bm_unite(range, own);
}

BM_SHARED bool bm_in_range(bm_range range, int sample)
{
    return sample >= range.min && sample <= range.max;
}

/* Widens the bulk by the three samples from `x` on, if the row has them. */
BM_SHARED bm_range bm_with_run(bm_range runs, const uint16_t *row, int x, int width)
{
    if (x + 2 >= width)
        return runs;
    const bm_range reached = {bm_max(bm_max(row[x], row[x + 1]), row[x + 2]),
                              bm_min(bm_min(row[x], row[x + 1]), row[x + 2])};
    return bm_unite(runs, reached);
}

/* Takes in a pixel's samples in A and B, except for the runs. A hot pixel may flicker by a share of
 * its value, and a dead one by that share of the fence above it. */
BM_SHARED void bm_survey_pixel(bm_sample_survey *survey, int a, int b)
{
    const bool a_inside = bm_in_range(survey->fence, a);
    const bool b_inside = bm_in_range(survey->fence, b);
    const bool steady =
        !a_inside && !b_inside &&
        bm_abs(a - b) <= bm_max(bm_max(a, b), survey->fence.min) / BM_STUCK_NOISE_DIVISOR;
    survey->outliers += !a_inside || !b_inside;
    if (a_inside)
        survey->inside = bm_with_sample(survey->inside, a);
    else if (!steady)
        survey->changing[0] = bm_with_sample(survey->changing[0], a);
    if (b_inside)
        survey->inside = bm_with_sample(survey->inside, b);
    else if (!steady)
        survey->changing[1] = bm_with_sample(survey->changing[1], b);
}

#endif
