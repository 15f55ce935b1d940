/* Whether the left view came first. Parallel cameras give no negative disparity, but converged ones
 * do, for all that lies behind their subject. With either, the ground is nearer toward the bottom.
 */
#include <math.h>

#include "stereo/setup/survey.h"

enum {
    LEAST_LANDMARKS = 4, /* a stray one or two prove nothing */
    SIGN_ODDS = 10,      /* negative disparities for each positive one */
    /* A trend: so many steps go one way, and so many for each that goes the other. */
    LEAST_STEPS = 16,
    LEAST_STEPS_PERCENT = 15,
    TREND_ODDS = 2
};

static const double least_step = 1; /* in pixels of the survey's finest level */

static bool prevails(int steps, int contrary, int all)
{
    return steps >= LEAST_STEPS && 100 * steps >= LEAST_STEPS_PERCENT * all &&
           steps >= TREND_ODDS * contrary;
}

/* 1 if the disparity grows toward the bottom, -1 if it falls, and 0 if neither is clear. It counts
 * the steps from each landmark to those below it. */
static int downward_trend(const bm_survey *survey)
{
    const int across = survey->search.across;
    const double least = least_step * (1 << survey->finest);
    /* A view that is turned by a small angle adds that angle to the disparity in each row. */
    const double turn = survey->fit.alignment.terms[1] / (512.0 * survey->width);
    int all = 0;
    int nearer = 0;
    int farther = 0;
    for (int n = 0; n < survey->landmark_count; n++) {
        const bm_landmark *upper = &survey->landmarks[n];
        for (int i = n + across; upper->fits_rows && i < survey->landmark_count; i += across) {
            const bm_landmark *lower = &survey->landmarks[i];
            double step = lower->disparity - upper->disparity - turn * (lower->y - upper->y);
            all += lower->fits_rows;
            nearer += lower->fits_rows && step > least;
            farther += lower->fits_rows && step < -least;
        }
    }
    return prevails(nearer, farther, all) - prevails(farther, nearer, all);
}

/* A ceiling recedes toward the bottom too, so the trend alone accuses no pair. */
bm_view_order bm_judge_order(const bm_survey *survey, const bm_scene *scene)
{
    const int negative = bm_count_landmarks(survey, -INFINITY, -1);
    if (negative < LEAST_LANDMARKS && !scene->has_negative)
        return BM_ORDER_PLAUSIBLE;
    const int trend = downward_trend(survey);
    if (trend != 0)
        return trend > 0 ? BM_ORDER_PLAUSIBLE : BM_ORDER_REVERSED;
    bool mostly_negative = negative >= LEAST_LANDMARKS &&
                           2 * negative > bm_count_landmarks(survey, -INFINITY, INFINITY) &&
                           negative > SIGN_ODDS * bm_count_landmarks(survey, 1, INFINITY);
    return mostly_negative ? BM_ORDER_NEGATIVE : BM_ORDER_PLAUSIBLE;
}
