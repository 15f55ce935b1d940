/* The public entry to stereo matching. */
#include "base/clock.h"
#include "dispatch/backend.h"
#include "dispatch/isa.h"
#include "rig/warnings.h"
#include "stereo/cpu/backend.h"
#include "stereo/cuda/backend.h"
#include "stereo/ends.h"

/* Roughly, on one core with 256-bit vectors. Only the choice of back end depends on it. */
static double estimate_cpu_ms(const bm_stereo_job *job)
{
    const bm_stereo_settings *settings = &job->settings;
    const bmatch_plane *image = &job->sources[0].image;
    double length = job->range.min == BM_AUTO ? image->width / 8.0 : bm_range_length(job->range);
    double ns_per_disparity = settings->method == BM_SGM   ? (settings->window == 3 ? 0.6 : 1.3)
                              : bm_block_is_wide(settings) ? 0.35
                                                           : 0.15;
    if (settings->method == BM_SGM && !settings->raw && length > 40)
        length = 40;
    double ns_per_pixel = (8 + length * ns_per_disparity) * (settings->coarse ? 0.4 : 1);
    return ns_per_pixel * image->width * image->height * 1e-6;
}

static bmatch_status match(bmatch_context *context, const bm_stereo_call *call)
{
    const bmatch_plane *left = &call->views[BMATCH_LEFT], *right = &call->views[BMATCH_RIGHT];
    bm_stereo_job job;
    bm_open_stereo_job(context, &job, left, right, &call->disparity, call->extras);
    job.setup_backend = bm_cpu_setup_backend(context->resolved.isa, context->resolved.threads);
    bm_work work = {.cpu_ms = estimate_cpu_ms(&job) / context->resolved.threads,
                    .device_planes = bm_any_on_device(call->extras, left, right, &call->disparity,
                                                      BMATCH_LEFT_MASK, BMATCH_PIXEL_STATE),
                    .on_cpu = bm_stereo_on_cpu,
                    .on_gpu = bm_stereo_on_gpu,
                    .job = &job};
    BM_TRY(bm_run_on_backend(context, &work));
    context->resolved.range = job.range;
    context->figures[BMATCH_RANGE_MIN] = job.range.min;
    context->figures[BMATCH_RANGE_MAX] = job.range.max;
    context->figures[BMATCH_MATCHED_SHARE] =
        job.matched_pixels / ((double)left->width * left->height);
    return BMATCH_OK;
}

bmatch_status bmatch_stereo(bmatch_context *context, const bmatch_plane *left,
                            const bmatch_plane *right, const bmatch_plane *disparity)
{
    if (!context)
        return BMATCH_ERROR_ARGUMENT;
    double start = bm_now_ms();
    bm_begin_job(context);
    bm_stereo_call call;
    BM_TRY(bm_open_stereo_call(context, left, right, disparity, &call));
    BM_TRY(bm_resolve_isa(context));
    if (call.rig && call.rig->geometry.warning)
        bm_warn(context, "calibration", "%s", call.rig->geometry.warning);
    BM_TRY(bm_prepare_views(context, &call));
    BM_TRY(match(context, &call));
    if (call.rig) {
        BM_TRY(bm_reproject(context, &call));
        bm_warn_about_rig(context, call.rig);
    }
    context->last_job = BMATCH_STEREO;
    context->figures[BMATCH_MATCH_MS] = bm_now_ms() - start;
    return BMATCH_OK;
}
