#include "dispatch/backend.h"

#include "base/clock.h"
#include "base/tiles.h"
#include "gpu/driver.h"

/* Measured with an H200. The driver's start is loading it, making its context, and giving both up
 * at exit. Each bmatch_context then takes its own memory and modules, one after the other. */
static const double DRIVER_START_MS = 350, CONTEXT_START_MS = 10;

/* With its copies and launches, a GPU does the work of about this many cores. */
static const double GPU_CORES = 40;

bool bm_any_on_device(const bmatch_plane *extras, const bmatch_plane *a, const bmatch_plane *b,
                      const bmatch_plane *result, bmatch_extra first, bmatch_extra last)
{
    for (int extra = (int)first; extra <= (int)last; extra++)
        if (extras[extra].memory == BMATCH_DEVICE)
            return true;
    return a->memory == BMATCH_DEVICE || b->memory == BMATCH_DEVICE ||
           result->memory == BMATCH_DEVICE;
}

/* The estimates are a factor of two off on many machines, so a like job's own time beats them. */
static double predict_cpu_ms(const bm_cpu_history *history, const bm_work *work)
{
    return history->last_estimate_ms == work->cpu_ms ? history->least_ms : work->cpu_ms;
}

static void note_cpu_job(bm_cpu_history *history, const bm_work *work, double ms)
{
    if (history->last_estimate_ms != work->cpu_ms || ms < history->least_ms)
        history->least_ms = ms;
    history->last_estimate_ms = work->cpu_ms;
    history->spent_ms += ms;
}

/* A run of unknown length is taken to go on for as long as it has lasted, which at worst takes
 * about twice the time of the better choice. Several pairs may have a context for each core. */
static bool gpu_pays(const bmatch_context *context, const bm_work *work)
{
    if (bm_driver_started())
        return true;
    const int64_t pairs = context->expected_pairs;
    const double cores = bmatch_default_threads();
    const double pair_ms = predict_cpu_ms(&context->on_cpu, work);
    const double left_ms = pairs ? (double)pairs * pair_ms : context->on_cpu.spent_ms + pair_ms;
    const double start_ms = DRIVER_START_MS + CONTEXT_START_MS * (pairs == 1 ? 1 : cores);
    return left_ms * GPU_CORES / (GPU_CORES + cores) > start_ms;
}

static bmatch_status run_on_cpu(bmatch_context *context, const bm_work *work)
{
    context->resolved.backend = BM_CPU;
    double start = bm_now_ms();
    bmatch_status status = bm_lead_team(context, work->on_cpu, work->job);
    note_cpu_job(&context->on_cpu, work, bm_now_ms() - start);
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
    if (!bm_no_gpu_present())
        bm_warn(context, "gpu-fallback", "matching on the CPU instead: %s", context->message);
    context->message[0] = '\0';
    return run_on_cpu(context, work);
}

bmatch_status bm_run_on_backend(bmatch_context *context, const bm_work *work)
{
    int wanted = context->options.backend;
    if (wanted == BM_CUDA || work->device_planes)
        return run_on_gpu(context, work);
    const bool on_gpu = wanted == BM_AUTO && !context->gpu_unusable && gpu_pays(context, work);
    if (context->expected_pairs > 1)
        context->expected_pairs--;
    return on_gpu ? try_gpu(context, work) : run_on_cpu(context, work);
}
