/* Motion on a GPU. */
#ifndef BM_MOTION_CUDA_BACKEND_H
#define BM_MOTION_CUDA_BACKEND_H

#include "gpu/gpu.h"

/* Lays out, runs and reports a bm_motion_job, which it leaves as it was planned. */
bm_gpu_function bm_motion_on_gpu;

#endif
