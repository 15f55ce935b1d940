/* What the motion kernels are given. motion/job.h defines what they compute. */
#ifndef BM_MOTION_CUDA_LAUNCH_H
#define BM_MOTION_CUDA_LAUNCH_H

#include "motion/cuda/exhaustive.h"
#include "motion/job.h"

enum {
    BM_PLANE_THREADS = 256, /* of kernels with a thread for each pixel or run of pixels */
    BM_WINDOW_WARPS = 4,    /* of kernels with a warp for each node or block */
    BM_CAMERA_THREADS = 64,
    BM_SUMMARY_THREADS = 1024,
    BM_FULL_DEPTH = 11, /* the candidates that a thread of FULL_SEARCH sums at once */
    BM_LUMA_RUN = 16,   /* the pixels that a thread of LUMA writes */
    BM_FILTER_RUN = 4   /* likewise for PYRAMID and SOBEL */
};

typedef struct bm_gpu_step {
    bm_motion_job job;
    bm_motion_step step;
} bm_gpu_step;

typedef struct bm_gpu_full_search {
    bm_exhaustive search;
    bm_grid whole;
} bm_gpu_full_search;

typedef struct bm_gpu_sample_range {
    bmatch_plane frames[2];
    bm_sample_survey *survey;
} bm_gpu_sample_range;

typedef struct bm_gpu_summary {
    bm_motion_job job;
    bm_motion_summary *summary;
} bm_gpu_summary;

#endif
