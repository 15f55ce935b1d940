/* The CPU's side of the motion pipeline. */
#ifndef BM_MOTION_CPU_BACKEND_H
#define BM_MOTION_CPU_BACKEND_H

#include "flow/cpu/backend.h"
#include "motion/pipeline.h"

/* The back end that bm_cpu_motion_backend take. */
typedef struct bm_cpu_motion {
    bm_motion_job *job;
    int isa, threads;
    char *scratch;    /* for each worker of the exhaustive search */
    bm_cpu_flow flow; /* if bm_needs_dense_flow */
} bm_cpu_motion;

extern const bm_motion_backend bm_cpu_motion_backend;

/* Places the buffers of a bm_cpu_motion and of its job. */
bm_layout_function bm_lay_out_cpu_motion;

/* Of a job's finished blocks, in host memory. */
bm_motion_summary bm_summarise_motion(const bm_motion_job *job);

/* Lays out, runs and reports a bm_motion_job. */
bmatch_status bm_motion_on_cpu(bmatch_context *context, void *job);

#endif
