/* For fit.py: a match that can run again, whole or from RATE on, after the
 * constants of stereo/fitted.h have changed. */
#include <stdlib.h>
#include <string.h>

#include "dispatch/isa.h"
#include "stereo/cpu/backend.h"
#include "stereo/setup/setup.h"

#define EXPORTED __attribute__((visibility("default")))

EXPORTED int bmatch_fitted[128];

typedef struct replay {
    bm_stereo_job job;
    bm_cpu_stereo cpu;
    int first_stage;
    uint8_t states[]; /* as they were before the pull, which changes them in place */
} replay;

static void keep_states(replay *run, const bmatch_plane *plane)
{
    const size_t width = (size_t)plane->width;
    for (int y = 0; y < plane->height; y++) {
        uint8_t *kept = run->states + width * (size_t)y;
        if (run->first_stage == BM_STEREO_RATE)
            memcpy(BM_ROW(uint8_t, plane, y), kept, width);
        else
            memcpy(kept, BM_ROW(uint8_t, plane, y), width);
    }
}

static void run_stage(void *engine, const bm_stereo_level *level, int stage)
{
    replay *run = engine;
    if (stage == BM_STEREO_PULL && level->finest)
        keep_states(run, &level->state);
    if (stage >= run->first_stage)
        bm_run_cpu_stereo_stage(&run->cpu, level, stage);
}

EXPORTED void bmatch_replay(replay *run, bool only_cells)
{
    run->first_stage = only_cells ? BM_STEREO_RATE : BM_STEREO_DESCRIBE;
    bm_run_stereo_stages(&run->job, run_stage, run);
}

/* The context and the planes must outlive it. NULL on failure. */
EXPORTED replay *bmatch_open_replay(bmatch_context *context, const bmatch_plane *left,
                                    const bmatch_plane *right, const bmatch_plane *disparity)
{
    bm_begin_job(context);
    replay *run = calloc(1, sizeof *run + (size_t)left->width * (size_t)left->height);
    if (run && bm_resolve_isa(context) == BMATCH_OK) {
        bm_open_stereo_job(context, &run->job, left, right, disparity, context->extras);
        run->cpu = (bm_cpu_stereo){.job = &run->job, .isa = context->resolved.isa, .threads = 1};
        run->job.setup_backend = bm_cpu_setup_backend(run->cpu.isa, 1);
        if (bm_set_up_stereo(context, &run->job) == BMATCH_OK &&
            bm_lay_out_cpu_stereo(context, &run->cpu) == BMATCH_OK)
            return run;
    }
    free(run);
    return NULL;
}
