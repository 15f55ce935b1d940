/* What the benchmark's GPU kernels are given. They are named bench_JOB_FORM_UNROLL_COST. */
#ifndef BM_BENCH_CUDA_LAUNCH_H
#define BM_BENCH_CUDA_LAUNCH_H

#include "bench/job.h"
#include "motion/cuda/exhaustive.h"

enum {
    BM_NAIVE_THREADS = 256,
    BM_THREAD_COLUMNS = 3, /* of stereo; odd, so that neighbouring threads read different banks */
    BM_STEREO_TILE_WIDTH = 32 * BM_THREAD_COLUMNS,
    BM_STEREO_BANDS = 4 /* a warp each */
};

typedef struct bm_bench_gpu_job {
    bm_bench_job job;
    bm_exhaustive search; /* motion */

    /* Stereo: */
    bmatch_plane least; /* each pixel's least sum so far */
    int pixels_per_word, band_rows;
    int left_pitch, right_pitch; /* words in a staged row */
} bm_bench_gpu_job;

#endif
