/* The dense flow on a GPU. */
#ifndef BM_FLOW_CUDA_BACKEND_H
#define BM_FLOW_CUDA_BACKEND_H

#include "flow/pipeline.h"
#include "gpu/gpu.h"

typedef struct bm_gpu_flow {
    bm_flow_plan plan; /* all its planes are in device memory */
    bm_gpu *gpu;
    bmatch_plane equations;
    void *facet_scratch;
} bm_gpu_flow;

/* Its `backend` is a bm_gpu_flow. It only queues work, and never waits. */
extern const bm_flow_backend bm_gpu_flow_backend;

/* As bm_lay_out_flow, with the kernels' scratch memory. */
void bm_lay_out_gpu_flow(bm_gpu_flow *flow, bm_layout *layout);

#endif
