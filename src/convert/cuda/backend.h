/* Conversions on a GPU. */
#ifndef BM_CONVERT_CUDA_BACKEND_H
#define BM_CONVERT_CUDA_BACKEND_H

#include "gpu/gpu.h"

/* Queues those of a bm_conversions that have a plane in device memory. */
bm_gpu_function bm_convert_on_gpu;

#endif
