/* The set-up's stages on a GPU. */
#ifndef BM_STEREO_CUDA_SETUP_BACKEND_H
#define BM_STEREO_CUDA_SETUP_BACKEND_H

#include "gpu/gpu.h"
#include "stereo/setup/job.h"

/* The back end's state during one job. All after `host` starts at 0. */
typedef struct bm_gpu_setup {
    bm_gpu *gpu;
    const bm_setup_backend *host; /* runs ALIGNMENT */
    struct bm_setup_results *results;
    unsigned queued; /* a bit for each stage that has been started, but not waited for */
    bmatch_status status;
} bm_gpu_setup;

bm_setup_backend bm_gpu_setup_backend(bm_gpu_setup *setup);

#endif
