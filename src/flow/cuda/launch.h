/* What the flow's kernels are given, and the shapes of their blocks. flow/job.h defines what they
 * compute. A block's z is the frame. */
#ifndef BM_FLOW_CUDA_LAUNCH_H
#define BM_FLOW_CUDA_LAUNCH_H

#include "flow/variational_rules.h"

enum {
    BM_FLOW_THREADS = 256,
    BM_MATCH_THREADS = 128, /* of NODES */
    BM_TEXTURE_TILE = 32,   /* the side of a block's pixels */
    BM_ASSIGN_TILE = 4,     /* the side of a block's cells */

    /* With each sweep after the first, a pixel hears from one pixel further. The spans start at
     * even pixels, so the first tile starts at -1. */
    BM_SWEEP_SPAN = 64,
    BM_SWEEP_APRON = BM_SWEEPS - 1,
    BM_SWEEP_TILE = BM_SWEEP_SPAN - 2 * BM_SWEEP_APRON,
    BM_SWEEP_LEAD = BM_SWEEP_APRON % 2
};

typedef struct bm_gpu_flow_step {
    bm_flow_job job;
    bm_flow_step step;
    bmatch_plane equations; /* within RELAX: int16_t, BM_COEFFICIENTS rows per row of pixels */
} bm_gpu_flow_step;

static_assert(sizeof(bm_gpu_flow_step) <= 4096, "it fits a kernel's parameters");

#endif
