/* The set-up for views that may lie in device memory: it fetches as little of them as will do. */
#include "stereo/cuda/host_setup.h"

#include "stereo/setup/setup.h"

enum { INPUTS = 4 }; /* both images, then both masks */

typedef struct fetch {
    bmatch_plane given[INPUTS], on_host[INPUTS];
} fetch;

static fetch inputs_of(const bm_stereo_job *job)
{
    const bm_luma_source *sources = job->sources;
    return (fetch){.given = {sources[0].image, sources[1].image, sources[0].mask, sources[1].mask}};
}

static bool on_device(const bmatch_plane *plane)
{
    return plane->data && plane->memory == BMATCH_DEVICE;
}

static bool any_on_device(const fetch *inputs)
{
    bool any = false;
    for (int i = 0; i < INPUTS; i++)
        any |= on_device(&inputs->given[i]);
    return any;
}

static void lay_out(void *argument, bm_layout *layout)
{
    fetch *inputs = argument;
    for (int i = 0; i < INPUTS; i++) {
        const bmatch_plane *given = &inputs->given[i];
        inputs->on_host[i] = on_device(given) ? bm_take_plane(layout, given->format, given->width,
                                                              given->height, 0, 0)
                                              : *given;
    }
}

/* `host` becomes the job's sources with the inputs in their place, all in host memory. */
static bmatch_status bring_to_host(bmatch_context *context, bm_gpu *gpu, const bm_stereo_job *job,
                                   fetch *inputs, bool aside, bm_luma_source host[2])
{
    BM_TRY(bm_lay_out(context, &context->scratch[BM_SCRATCH_INPUTS], lay_out, inputs));
    for (int i = 0; i < 2; i++) {
        host[i] = job->sources[i];
        host[i].image = inputs->on_host[i];
        host[i].mask = inputs->on_host[2 + i];
    }
    if (!any_on_device(inputs))
        return BMATCH_OK;
    return (aside ? bm_gpu_fetch_aside : bm_gpu_fetch)(gpu, inputs->on_host, inputs->given, INPUTS);
}

bmatch_status bm_measure_exposure_for_gpu(bmatch_context *context, bm_gpu *gpu, bm_stereo_job *job)
{
    fetch inputs = inputs_of(job);
    bool all_rows = bm_needs_luma_shift(job->settings.prefilter, &job->sources[0]) ||
                    bm_needs_luma_shift(job->settings.prefilter, &job->sources[1]);
    for (int i = 0; i < INPUTS && !all_rows; i++)
        inputs.given[i] = bm_exposure_rows(&inputs.given[i]);
    bm_luma_source host[2];
    BM_TRY(bring_to_host(context, gpu, job, &inputs, false, host));
    bm_measure_exposure(job, host);
    return BMATCH_OK;
}

bmatch_status bm_survey_for_gpu(bmatch_context *context, bm_gpu *gpu, bm_stereo_job *job)
{
    fetch inputs = inputs_of(job);
    if (any_on_device(&inputs) && job->range.min != BM_AUTO &&
        context->resolved.align == BM_ALIGN_OFF) {
        context->figures[BMATCH_VERTICAL_CORRECTION] = 0;
        return BMATCH_OK;
    }
    bm_luma_source host[2];
    BM_TRY(bring_to_host(context, gpu, job, &inputs, true, host));
    return bm_survey_stereo(context, job, host);
}
