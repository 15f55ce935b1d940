/* The float path of the dense flow: a node or a pixel at a time, and apart from the kernels. All
 * values are whole numbers in the units of the rules, which floats hold exactly; sums that they
 * would round are in double. */
#ifndef BM_FLOW_REFERENCE_BACKEND_H
#define BM_FLOW_REFERENCE_BACKEND_H

#include "facets/reference/fit.h"
#include "flow/pipeline.h"
#include "flow/reference/frame.h"

typedef struct bm_float_flow_level {
    bm_float_frame luma[2], texture[2];
    struct float_node *nodes[2]; /* row after row */
} bm_float_flow_level;

typedef struct bm_float_flow {
    /* It gives the sizes and the order of the steps. Its own buffers have no memory. */
    bm_flow_plan plan;
    int threads;

    bm_float_flow_level levels[BM_MAX_FLOW_LEVELS];
    bm_float_facet *facets[4]; /* as the fits of a step */

    /* On the finest level: */
    bm_float_frame field, next_field; /* dx and dy */
    bm_float_frame guide, warped, mean, difference;
    bm_float_frame equations, increments;

    /* The results, at full size. The status has no values unless plan.job.status has data. */
    bm_float_frame flow, status;
} bm_float_flow;

/* Completes the plan, and places the float path's buffers. The plan must have the finest level, and
 * the job's status, block, width, height and radius. */
void bm_lay_out_float_flow(bm_float_flow *flow, bm_layout *layout);

/* Fills the results, from the luma of two frames and what the block search found between them. */
void bm_run_float_flow(bm_float_flow *flow, bm_float_frame a, bm_float_frame b,
                       const bmatch_plane *blocks, const bm_vector *camera);

#endif
