/* Stereo on a GPU. */
#ifndef BM_STEREO_CUDA_BACKEND_H
#define BM_STEREO_CUDA_BACKEND_H

#include "gpu/gpu.h"

/* Sets up and matches a bm_stereo_job that is open. */
bm_gpu_function bm_stereo_on_gpu;

#endif
