/* The benchmark on a GPU. */
#ifndef BM_BENCH_CUDA_BACKEND_H
#define BM_BENCH_CUDA_BACKEND_H

#include "gpu/gpu.h"

bm_gpu_function bm_bench_gpu; /* its job is a bm_session */

#endif
