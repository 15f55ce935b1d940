/* Compares a disparity map with the float path's. */
#include <math.h>

#include "base/clock.h"
#include "base/tiles.h"
#include "dispatch/backend.h"
#include "stereo/cpu/backend.h"
#include "stereo/ends.h"
#include "stereo/reference/backend.h"
#include "stereo/setup/setup.h"

/* The set-up is the job's description, so both paths share it; the match's report stays. */
static bmatch_status repeat_setup(bmatch_context *context, bm_stereo_job *job)
{
    int warning_count = context->warning_count;
    context->warning_count = BM_MAX_WARNINGS;
    bmatch_status status = bm_set_up_stereo(context, job);
    context->warning_count = warning_count;
    return status;
}

typedef struct verification {
    bm_stereo_job job;
    const float *expected;
} verification;

static bmatch_status repeat_in_floats(bmatch_context *context, void *argument)
{
    verification *check = argument;
    bm_stereo_job *job = &check->job;
    BM_TRY(repeat_setup(context, job));
    bm_plan_stereo_levels(job);
    return bm_reference_stereo(context, job->levels, job->level_count, &check->expected);
}

static long count_differences(const bmatch_plane *result, const float *expected)
{
    long differences = 0;
    for (int y = 0; y < result->height; y++) {
        const float *row = BM_ROW(const float, result, y);
        for (int x = 0; x < result->width; x++, expected++)
            differences += isnan(*expected) ? !isnan(row[x]) : row[x] != *expected;
    }
    return differences;
}

bmatch_status bmatch_verify_stereo(bmatch_context *context, const bmatch_plane *left,
                                   const bmatch_plane *right, const bmatch_plane *result)
{
    if (!context)
        return BMATCH_ERROR_ARGUMENT;
    if (context->last_job != BMATCH_STEREO)
        return bm_fail(context, BMATCH_ERROR_ARGUMENT,
                       "there is no stereo match to verify; call bmatch_stereo first");
    bm_stereo_call call;
    BM_TRY(bm_open_stereo_call(context, left, right, result, &call));
    if (bm_any_on_device(call.extras, left, right, result, BMATCH_LEFT_MASK, BMATCH_RIGHT_MASK))
        return bm_fail(context, BMATCH_ERROR_ARGUMENT,
                       "the float path needs its planes in host memory");

    double start = bm_now_ms();
    for (int output = BMATCH_CONFIDENCE; output < BM_EXTRA_COUNT; output++)
        call.extras[output].data = NULL;
    BM_TRY(bm_prepare_views(context, &call));
    verification check;
    bm_open_stereo_job(context, &check.job, &call.views[0], &call.views[1], result, call.extras);
    check.job.setup_backend =
        bm_cpu_setup_backend(context->resolved.isa, context->resolved.threads);
    BM_TRY(bm_lead_team(context, repeat_in_floats, &check));
    context->figures[BMATCH_VERIFY_MS] = bm_now_ms() - start;
    context->figures[BMATCH_VERIFY_COMPARED] = (double)result->width * result->height;
    context->figures[BMATCH_VERIFY_DIFFERENCES] = (double)count_differences(result, check.expected);
    return BMATCH_OK;
}
