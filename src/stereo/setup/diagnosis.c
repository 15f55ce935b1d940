/* Tells the user what is wrong with a pair. */
#include <math.h>

#include "stereo/setup/survey.h"

enum {
    LEAST_TEXTURED = 16,
    LEAST_LANDMARKS = 4,      /* behind a warning: a stray one or two prove nothing */
    LEAST_OUTSIDE_PERCENT = 5 /* of the landmarks, for a range to be too small */
};

static bool has_blank_view(const bm_survey *survey)
{
    const int both = BM_FIRST_VARIES | BM_SECOND_VARIES;
    return survey->width > 1 && (survey->variety & both) != both;
}

bool bm_few_landmarks_found(const bm_survey *survey)
{
    return survey->fit.verdict == BM_ROWS_UNKNOWN && survey->textured_count >= LEAST_TEXTURED &&
           bm_too_few_found(survey);
}

/* Noise passes for texture where a view is dark or mostly bare. Then the landmarks' rough matches
 * still agree, or the probe finds the one thing that can be seen. */
static bool seem_unrelated(const bm_survey *survey, const bm_scene *scene)
{
    return bm_few_landmarks_found(survey) && !scene->has_surface && !survey->roughly_related;
}

static void warn_of_order(bmatch_context *context, bm_view_order order, bool automatic)
{
    if (order == BM_ORDER_REVERSED)
        bm_warn(context, "swapped",
                "the views seem swapped: the scene recedes toward the bottom, where the ground "
                "should be nearest; give the left view first");
    else
        bm_warn(context, "swapped",
                "the views seem swapped: the disparities are negative; give the left view first%s. "
                "A converged pair, as from a 3D camera, looks like this in the right order too",
                automatic ? "" : ", or a --range that has them");
}

static void check_range(bmatch_context *context, const bm_survey *survey, bm_range given)
{
    int all = bm_count_landmarks(survey, -INFINITY, INFINITY);
    int below = bm_count_landmarks(survey, -INFINITY, given.min - 1.5);
    int above = bm_count_landmarks(survey, given.max + 1.5, INFINITY);
    int outside = bm_max(below, above);
    if (outside >= LEAST_LANDMARKS && 100 * outside >= LEAST_OUTSIDE_PERCENT * all)
        bm_warn(context, "range-too-small",
                "about %d %% of the scene lies %s the disparities %d:%d; widen --range, or leave "
                "it out",
                100 * outside / all, above >= below ? "above" : "below", given.min, given.max);
}

void bm_diagnose_pair(bmatch_context *context, const bm_survey *survey, const bm_scene *scene,
                      bm_range given)
{
    const bm_view_order order = bm_judge_order(survey, scene);
    const bm_row_fit *fit = &survey->fit;
    bool automatic = given.min == BM_AUTO;
    if (!(survey->variety & BM_VIEWS_DIFFER)) {
        bm_warn(context, "identical",
                "the two views are identical, so they show no depth; give the left and the right "
                "camera's image");
    } else if (has_blank_view(survey)) {
        bm_warn(context, "blank",
                "a view is of one shade throughout, so nothing can be matched; check the camera's "
                "cap and exposure");
    } else if (fit->verdict == BM_ROWS_UNRECTIFIED) {
        bm_warn(context, "not-rectified",
                "the views are not rectified: their rows are up to %.0f pixels apart, too far to "
                "correct; give rectified views, or raw ones with their --calib",
                fit->largest_offset);
    } else if (fit->typical_offset > bm_usual_rows(survey) + 1 &&
               context->resolved.align == BM_ALIGN_OFF) {
        bm_warn(context, "not-rectified",
                "the views are not rectified: their rows are up to %.0f pixels apart; leave out "
                "%s, so that they are aligned",
                fit->largest_offset, context->resolved.raw ? "--raw" : "--align off");
    } else if (seem_unrelated(survey, scene)) {
        bm_warn(context, "unrelated",
                "the views seem unrelated: next to nothing of one is found in the other; check "
                "that they are a rectified pair of one scene");
    } else if (order != BM_ORDER_PLAUSIBLE && (automatic || given.max > -given.min)) {
        warn_of_order(context, order, automatic);
    } else if (!automatic) {
        check_range(context, survey, given);
    }
}
