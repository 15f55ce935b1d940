#include "dispatch/backend.h"

#include "base/clock.h"
#include "base/tiles.h"
#include "gpu/driver.h"

/* Loading the driver, making its context, and giving both up at exit. */
static const double START_MS = 250;

/* Copies and launches remain on a GPU; this is the share of the CPU's time that it saves. */
static const double SHARE_SAVED = 0.9;

bool bm_any_on_device(const bmatch_plane *extras, const bmatch_plane *a, const bmatch_plane *b,
                      const bmatch_plane *result, bmatch_extra first, bmatch_extra last)
{
    for (int extra = (int)first; extra <= (int)last; extra++)
        if (extras[extra].memory == BMATCH_DEVICE)
            return true;
    return a->memory == BMATCH_DEVICE || b->memory == BMATCH_DEVICE ||
           result->memory == BMATCH_DEVICE;
}

static bool gpu_pays(const bmatch_context *context, double cpu_ms)
{
    if (context->gpu_unusable)
        return false;
    if (bm_driver_started())
        return true;
    double run_ms = context->expected_pairs ? (double)context->expected_pairs * cpu_ms
                                            : context->cpu_ms_spent + cpu_ms;
    return run_ms * SHARE_SAVED > START_MS;
}

static bmatch_status run_on_cpu(bmatch_context *context, const bm_work *work)
{
    context->resolved.backend = BM_CPU;
    double start = bm_now_ms();
    bmatch_status status = bm_lead_team(context, work->on_cpu, work->job);
    context->cpu_ms_spent += bm_now_ms() - start;
    return status;
}

static bmatch_status drive_gpu(bmatch_context *context, void *argument)
{
    const bm_work *work = argument;
    return bm_gpu_run(context, work->on_gpu, work->job);
}

bmatch_status bm_run_on_device(bmatch_context *context, const bm_work *work)
{
    if (context->options.backend == BM_CPU)
        return bm_fail(context, BMATCH_ERROR_ARGUMENT,
                       "a plane is in device memory, which the back end 'cpu' cannot reach; "
                       "use 'cuda' or 'auto'");
    bm_work on_gpu = *work;
    return bm_lead_team(context, drive_gpu, &on_gpu); /* the team copies host planes */
}

static bmatch_status run_on_gpu(bmatch_context *context, const bm_work *work)
{
    context->resolved.backend = BM_CUDA;
    return bm_run_on_device(context, work);
}

/* Nobody asked for the GPU, so none of its troubles may cost the result. */
static bmatch_status try_gpu(bmatch_context *context, const bm_work *work)
{
    bmatch_status status = run_on_gpu(context, work);
    if (status != BMATCH_ERROR_UNAVAILABLE && status != BMATCH_ERROR_MEMORY &&
        status != BMATCH_ERROR_DEVICE)
        return status;
    context->gpu_unusable = true;
    if (status != BMATCH_ERROR_UNAVAILABLE)
        bm_warn(context, "gpu-fallback", "matching on the CPU instead: %s", context->message);
    context->message[0] = '\0';
    return run_on_cpu(context, work);
}

bmatch_status bm_run_on_backend(bmatch_context *context, const bm_work *work)
{
    int wanted = context->options.backend;
    if (wanted == BM_CUDA || work->device_planes)
        return run_on_gpu(context, work);
    if (wanted == BM_AUTO && gpu_pays(context, work->cpu_ms))
        return try_gpu(context, work);
    return run_on_cpu(context, work);
}
