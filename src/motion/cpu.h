/* The CPU's side of the motion pipeline. */
#ifndef BM_MOTION_CPU_H
#define BM_MOTION_CPU_H

#include "motion/pipeline.h"

/* The back end that bm_cpu_motion_stages take. */
typedef struct bm_cpu_motion {
    bm_motion_job *job;
    int isa, threads;
    char *scratch; /* for each worker of the exhaustive search */
} bm_cpu_motion;

extern const bm_motion_stages bm_cpu_motion_stages;

/* Places the buffers of a bm_cpu_motion and of its job. */
bm_layout_function bm_lay_out_cpu_motion;

#endif
