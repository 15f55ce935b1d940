/* Choosing between the CPU and a GPU, and running a job on the one chosen. */
#ifndef BM_CUDA_BACKEND_H
#define BM_CUDA_BACKEND_H

#include <stdbool.h>

#include "base/context.h"

typedef struct bm_gpu bm_gpu;

/* Queues the job with the calls of gpu.h. The caller waits for it and reports the GPU's first
 * error, so the function need only return errors of its own. */
typedef bmatch_status bm_gpu_function(bmatch_context *context, bm_gpu *gpu, void *job);

typedef struct bm_work {
    double cpu_ms;      /* an estimate, with the resolved number of threads */
    bool device_planes; /* whether any plane is in device memory */
    bmatch_status (*on_cpu)(bmatch_context *context, void *job); /* may follow a failed on_gpu */
    bm_gpu_function *on_gpu;
    void *job;
} bm_work;

/* Whether one of a job's three planes, or an extra from `first` to `last`, is in device memory. */
bool bm_any_on_device(const bmatch_context *context, const bmatch_plane *a, const bmatch_plane *b,
                      const bmatch_plane *result, bmatch_extra first, bmatch_extra last);

/* Settles context->resolved.backend and runs the work there. */
bmatch_status bm_run_on_backend(bmatch_context *context, const bm_work *work);

#endif
