/* The pipeline of the dense flow, for any back end. flow/job.h defines what its steps compute. */
#ifndef BM_FLOW_PIPELINE_H
#define BM_FLOW_PIPELINE_H

#include "flow/job.h"

typedef struct bm_flow_plan {
    bm_flow_job job;
    int finest, top;                          /* the levels with nodes */
    bm_flow_level levels[BM_MAX_FLOW_LEVELS]; /* up to top + 2; the last two have only luma */
    bm_facet_fit fits[4];                     /* as in a step, sized for level 1 */
    bm_field fields[2];                       /* steps write each in turn */
} bm_flow_plan;

/* What a back end does. Steps must take effect in the order given; they may still be queued when a
 * call returns. */
typedef struct bm_flow_backend {
    void (*run)(void *backend, const bm_flow_job *job, const bm_flow_step *step);
    void (*fit_facets)(void *backend, const bm_facet_fit *fits, int count);
} bm_flow_backend;

/* How many levels of luma the flow needs, from level 0 on. */
int bm_flow_luma_levels(int width, int height, int radius);

/* Completes a plan, and places its buffers. It must have the job's fields down to `radius`, the
 * finest level, and each level's luma. */
void bm_lay_out_flow(bm_flow_plan *plan, bm_layout *layout);

/* Runs every step of a plan that has been laid out. */
void bm_run_flow(const bm_flow_plan *plan, const bm_flow_backend *stages, void *backend);

#endif
