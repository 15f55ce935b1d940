/* The life of a context's GPU state, and the frame around each job. */
#include <pthread.h>
#include <stdlib.h>

#include "base/arithmetic.h"
#include "gpu/state.h"

enum { KEPT_DEVICES = 64 };

/* A device's primary context is retained once and never released: making it again for the next
 * bmatch_context would cost most of the driver's start. */
static bool retain_primary(bm_gpu *gpu, int device)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static cu_context kept[KEPT_DEVICES];
    cu_context unkept = NULL;
    cu_context *primary = gpu->index < KEPT_DEVICES ? &kept[gpu->index] : &unkept;
    pthread_mutex_lock(&lock);
    if (*primary || BM_CALL(gpu, cuDevicePrimaryCtxRetain, primary, device))
        gpu->primary = *primary;
    pthread_mutex_unlock(&lock);
    return gpu->primary != NULL;
}

/* Results are ignored: there is no one left to tell, and the rest must still be freed. */
static void free_resources(bm_gpu *gpu)
{
    const bm_driver *driver = gpu->driver;
    for (int i = 0; i < BM_SCRATCH_COUNT; i++)
        if (gpu->buffers[i].data)
            driver->cuMemFree(gpu->buffers[i].data);
    if (gpu->pinned.data)
        driver->cuMemFreeHost(gpu->pinned.data);
    if (gpu->mapped.data)
        driver->cuMemFreeHost(gpu->mapped.data);
    for (int i = 0; i < BM_MAX_MODULES; i++)
        if (gpu->modules[i])
            driver->cuModuleUnload(gpu->modules[i]);
    for (int i = 0; i < BM_COUNT(gpu->timer); i++)
        if (gpu->timer[i])
            driver->cuEventDestroy(gpu->timer[i]);
    if (gpu->mark)
        driver->cuEventDestroy(gpu->mark);
    if (gpu->own_stream)
        driver->cuStreamDestroy(gpu->own_stream);
    if (gpu->side_stream)
        driver->cuStreamDestroy(gpu->side_stream);
}

static void release(bm_gpu *gpu)
{
    if (gpu->driver->cuCtxPushCurrent(gpu->primary) == CU_SUCCESS) {
        free_resources(gpu);
        gpu->driver->cuCtxPopCurrent(&gpu->primary);
    }
    free(gpu);
}

static bmatch_status open_gpu(bmatch_context *context)
{
    bm_gpu found;
    int device = 0;
    BM_TRY(bm_gpu_find(context, context->options.device, &found, &device));
    if (!retain_primary(&found, device))
        return found.status;
    context->gpu = malloc(sizeof found);
    if (!context->gpu)
        return bm_fail(context, BMATCH_ERROR_MEMORY, "out of memory");
    *context->gpu = found;
    context->release_gpu = release;
    return BMATCH_OK;
}

static void run_job(bm_gpu *gpu, bm_gpu_function *function, void *job)
{
    /* A blocking stream, so that device planes made on the default stream are ready in time. */
    if (!gpu->own_stream && !BM_CALL(gpu, cuStreamCreate, &gpu->own_stream, 0))
        return;
    gpu->stream = gpu->context->stream ? gpu->context->stream : gpu->own_stream;
    bmatch_status status = function(gpu->context, gpu, job);
    if (gpu->status == BMATCH_OK)
        gpu->status = status;
    if (bm_gpu_wait(gpu) != BMATCH_OK)
        gpu->maps_serial = 0; /* their upload may not have happened */
}

bmatch_status bm_gpu_run_aside(bm_gpu *gpu, bm_gpu_function *function, void *job)
{
    if (!gpu->side_stream && !BM_CALL(gpu, cuStreamCreate, &gpu->side_stream, CU_NON_BLOCKING))
        return gpu->status;
    cu_stream main_stream = gpu->stream;
    gpu->stream = gpu->side_stream;
    const bmatch_status status = function(gpu->context, gpu, job);
    bm_gpu_wait(gpu);
    gpu->stream = main_stream;
    return gpu->status != BMATCH_OK ? gpu->status : status;
}

uint64_t bm_gpu_swap_maps(bm_gpu *gpu, uint64_t serial)
{
    const uint64_t held = gpu->maps_serial;
    gpu->maps_serial = serial;
    return held;
}

bmatch_status bm_gpu_run(bmatch_context *context, bm_gpu_function *function, void *job)
{
    if (context->gpu && context->gpu->index != context->options.device) {
        release(context->gpu);
        context->gpu = NULL;
    }
    if (!context->gpu)
        BM_TRY(open_gpu(context));
    bm_gpu *gpu = context->gpu;
    gpu->status = BMATCH_OK;
    gpu->pinned_used = 0;
    if (BM_CALL(gpu, cuCtxPushCurrent, gpu->primary)) {
        run_job(gpu, function, job);
        cu_context popped;
        bm_gpu_check(gpu, gpu->driver->cuCtxPopCurrent(&popped), "cuCtxPopCurrent");
    }
    return gpu->status;
}

static void record(bm_gpu *gpu, cu_event *event, unsigned flags)
{
    if (*event || BM_CALL(gpu, cuEventCreate, event, flags))
        (void)BM_CALL(gpu, cuEventRecord, *event, gpu->stream);
}

void bm_gpu_set_mark(bm_gpu *gpu) { record(gpu, &gpu->mark, CU_EVENT_UNTIMED); }

bmatch_status bm_gpu_wait_for_mark(bm_gpu *gpu)
{
    (void)BM_CALL(gpu, cuEventSynchronize, gpu->mark);
    return gpu->status;
}

void bm_gpu_start_timer(bm_gpu *gpu) { record(gpu, &gpu->timer[0], 0); }

double bm_gpu_stop_timer(bm_gpu *gpu)
{
    record(gpu, &gpu->timer[1], 0);
    bm_gpu_wait(gpu);
    float ms = 0;
    return BM_CALL(gpu, cuEventElapsedTime, &ms, gpu->timer[0], gpu->timer[1]) ? ms : 0;
}
