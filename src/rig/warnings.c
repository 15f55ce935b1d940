#include "rig/warnings.h"

#include <stdio.h>
#include <string.h>

#include "base/context.h"

/* A sound calibration leaves less than this between the views' rows, even in the corners. */
#define MOST_ROWS_APART 2.0

/* A warning's text is a finding, a semicolon, and advice. Returns whether there is such a warning.
 * With NULL, its advice stays. */
static bool advise(bmatch_context *context, const char *code, const char *advice)
{
    for (int i = 0; i < context->warning_count; i++) {
        if (strcmp(context->warnings[i].code, code) != 0)
            continue;
        char *text = context->warnings[i].text;
        const size_t finding = strcspn(text, ";");
        if (advice)
            snprintf(text + finding, BM_TEXT_SIZE - finding, "; %s", advice);
        return true;
    }
    return false;
}

static const char *likely_causes(const camera_fit *fit)
{
    if (fit->rectifies)
        return "check whether R is transposed (as MATLAB exports it), K is of binned images but "
               "the size is the full sensor's, the images are rectified already, they were resized "
               "and the calibration has no size, or a camera has moved";
    return fit->from_focal
               ? "--focal and --baseline are for rectified images: give those, or for raw ones "
                 "their calibration file instead"
               : "the calibration is for rectified images: give those, or for raw ones a "
                 "calibration with the lenses' distortion, R and T";
}

void bm_warn_about_rig(bmatch_context *context, const bm_sized_rig *rig)
{
    const camera_fit *fit = &rig->fit;
    const bool not_rectified =
        advise(context, "not-rectified",
               fit->from_focal ? NULL : "check that the calibration is these images' own");
    const bool unrelated = advise(
        context, "unrelated",
        fit->from_focal ? NULL
                        : "check that they show one scene, and that the calibration is theirs");
    const double apart = context->figures[BMATCH_ROWS_APART];
    if (not_rectified || (unrelated && fit->rectifies))
        bm_warn(context, "calibration",
                "the rig does not bring the views' rows together, so depths may be far off; %s",
                likely_causes(fit));
    else if (apart > MOST_ROWS_APART)
        bm_warn(context, "calibration",
                "the rig leaves the views' rows %.1f pixels apart, so depths may be far off; %s",
                apart, likely_causes(fit));
}
