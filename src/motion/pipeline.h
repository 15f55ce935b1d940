/* The motion pipeline, for any back end. motion/job.h defines what its steps compute. */
#ifndef BM_MOTION_PIPELINE_H
#define BM_MOTION_PIPELINE_H

#include "base/context.h"
#include "flow/pipeline.h"
#include "motion/job.h"

/* What a back end does. Steps must take effect in the order given; they may still be queued when
 * `run` returns. A back end that can fail keeps its first error for its own caller. */
typedef struct bm_motion_backend {
    /* Adds two U16 frames to the survey. */
    void (*sample_range)(void *backend, const bmatch_plane frames[2], bm_sample_survey *survey);
    void (*run)(void *backend, const bm_motion_job *job, const bm_motion_step *step);
} bm_motion_backend;

/* Settles the defaults in context->resolved, and describes a job with them. The planes have been
 * checked. `extras` has BM_EXTRA_COUNT planes. */
void bm_plan_motion(bmatch_context *context, bm_motion_job *job, const bmatch_plane *a,
                    const bmatch_plane *b, const bmatch_plane *vectors, const bmatch_plane *extras);

/* Places the buffers of a bm_motion_job. */
bm_layout_function bm_lay_out_motion;

/* Whether the dense flow follows the job's steps, for its flow or its status. */
static inline bool bm_needs_dense_flow(const bm_motion_job *job)
{
    return (job->flow.data || job->status.data) && !job->raw;
}

/* What bm_lay_out_flow needs, from a job that has been laid out. */
void bm_plan_dense_flow(bm_flow_plan *plan, const bm_motion_job *job);

/* A grid of that spacing over a level of a job that has been laid out, as yet without nodes. */
bm_grid bm_level_grid(const bm_motion_job *job, int level, int spacing);

/* The finest level of the nodes that seed the fast search, and their spacing. */
int bm_seed_level(const bm_motion_job *job);
int bm_seed_spacing(const bm_motion_job *job);

/* How 16-bit samples within that range become 8-bit ones. */
bm_depth bm_choose_depth(bm_range samples);

/* Runs every step of a job that has been laid out. */
void bm_run_motion(bm_motion_job *job, const bm_motion_backend *stages, void *backend);

/* Sets the context's figures. */
void bm_report_motion(bmatch_context *context, const bm_motion_job *job, bm_motion_summary summary);

/* Checks the frames, the vectors and the attached extras against each other and `block`. */
bmatch_status bm_check_motion_planes(bmatch_context *context, const bmatch_plane *a,
                                     const bmatch_plane *b, const bmatch_plane *vectors, int block);

#endif
