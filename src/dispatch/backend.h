/* Choosing between the CPU and a GPU, and running a job on the one chosen. */
#ifndef BM_DISPATCH_BACKEND_H
#define BM_DISPATCH_BACKEND_H

#include <stdbool.h>

#include "base/context.h"
#include "gpu/gpu.h"

typedef struct bm_work {
    double cpu_ms;      /* an estimate, with the resolved number of threads */
    bool device_planes; /* whether any plane is in device memory */
    bmatch_status (*on_cpu)(bmatch_context *context, void *job); /* may follow a failed on_gpu */
    bm_gpu_function *on_gpu;
    void *job;
} bm_work;

/* Whether one of a job's three planes, or an extra from `first` to `last`, is in device memory. */
bool bm_any_on_device(const bmatch_plane *extras, const bmatch_plane *a, const bmatch_plane *b,
                      const bmatch_plane *result, bmatch_extra first, bmatch_extra last);

/* Runs work that has planes in device memory, and leaves context->resolved.backend alone. */
bmatch_status bm_run_on_device(bmatch_context *context, const bm_work *work);

/* Settles context->resolved.backend and runs the work there. */
bmatch_status bm_run_on_backend(bmatch_context *context, const bm_work *work);

#endif
