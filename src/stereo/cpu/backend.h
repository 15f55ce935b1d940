/* Stereo on the CPU. */
#ifndef BM_STEREO_CPU_BACKEND_H
#define BM_STEREO_CPU_BACKEND_H

#include "stereo/pipeline.h"

/* The set-up's stages, on that instruction set. */
bm_setup_backend bm_cpu_setup_backend(int isa, int threads);

/* The engine of bm_run_cpu_stereo_stage. */
typedef struct bm_cpu_stereo {
    bm_stereo_job *job;
    int isa, threads;
    uint8_t *scratch;
    uint64_t scratch_per_thread;
} bm_cpu_stereo;

/* Plans the levels of a job that is set up, and gives them the context's memory. */
bmatch_status bm_lay_out_cpu_stereo(bmatch_context *context, bm_cpu_stereo *cpu);

bm_stereo_stage_runner bm_run_cpu_stereo_stage;

/* Sets up and matches a bm_stereo_job that is open. */
bmatch_status bm_stereo_on_cpu(bmatch_context *context, void *argument);

#endif
