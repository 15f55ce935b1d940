/* The dense flow on the CPU. */
#ifndef BM_FLOW_CPU_BACKEND_H
#define BM_FLOW_CPU_BACKEND_H

#include "flow/pipeline.h"

typedef struct bm_cpu_flow {
    bm_flow_plan plan;
    int isa, threads;
    uint8_t *scratch;
    uint64_t scratch_bytes; /* for each thread */
} bm_cpu_flow;

/* Its `backend` is a bm_cpu_flow. */
extern const bm_flow_backend bm_cpu_flow_backend;

/* As bm_lay_out_flow, with the threads' scratch memory. */
void bm_lay_out_cpu_flow(bm_cpu_flow *cpu, bm_layout *layout);

#endif
