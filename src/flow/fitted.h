/* The dense flow's fitted constants, each with the range that tests/bench/fit_flow.py may give it.
 * The rules say what they mean. The ranges keep every sum within its lanes, and the work modest. */
#ifndef BM_FLOW_FITTED_H
#define BM_FLOW_FITTED_H

enum {
    /* rules.h */
    BM_FINEST_CLIP = 13, /* 4 to 32 */
    BM_FINE_CLIP = 26,   /* 8 to 64 */
    BM_COARSE_CLIP = 13, /* 4 to 24 */

    /* node_rules.h */
    BM_LEAST_LIKENESS = 4,          /* 1 to 8 */
    BM_GRADIENT_LIKENESS = 7,       /* 1 to 13 */
    BM_UNSEEN_NODE_COST = 6700,     /* 3500 to 8000 */
    BM_PENALTY_WEIGHT = 89,         /* 10 to 140 */
    BM_FINEST_PENALTY_WEIGHT = 137, /* 5 to 140 */
    BM_FINEST_PENALTY_REACH = 740,  /* 100 to 1600 */
    BM_LEAST_PENALTY_REACH = 26,    /* 24 to 200 */
    BM_PROBE_COST = 2500,           /* 1500 to 6000 */
    BM_PROBE_REACH = 11,            /* 2 to 24 */
    BM_ZOOM_SLOPE = 200,            /* 160 to 600 */
    BM_NODE_SPRING = 650,           /* 30 to 2000 */
    BM_NODE_STEP_GAIN = 32,         /* 20 to 48 */
    BM_MOST_NODE_PULL = 20,         /* 3 to 32 */
    BM_MOST_NODE_STEP = 16,         /* 6 to 24 */

    /* check_rules.h */
    BM_RETURN_TOLERANCE = 77,     /* 8 to 80 */
    BM_FINE_RETURN_TOLERANCE = 8, /* 8 to 80 */
    BM_RETURN_SHARE = 8,          /* 0 to 30 */
    BM_CLAIM_TOLERANCE = 17,      /* 16 to 96 */
    BM_BLANK_LOSS = 5100,         /* 2000 to 14000 */
    BM_ROUGHNESS_LOSS = 37,       /* 0 to 100 */
    BM_REJECTED_LOSS = 12400,     /* 6000 to 20000 */
    BM_NODE_EDGE_PER_LUMA = 58,   /* 0 to 300 */
    BM_MOST_NODE_EDGE = 11500,    /* 500 to 12000 */
    BM_NODE_RIDGE = 4,            /* 4 to 200 */
    BM_MOST_NODE_SLOPE = 1630,    /* 700 to 2047 */

    /* field_rules.h */
    BM_SMOOTH_TOLERANCE = 31, /* 8 to 64 */
    BM_MEDIAN_LIKENESS = 47,  /* 6 to 48 */

    /* variational_rules.h */
    BM_LINK_STRENGTH = 51,       /* 8 to 160 */
    BM_LINK_LIKENESS = 64,       /* 32 to 96 */
    BM_LEAST_LINK_LIKENESS = 24, /* 20 to 32 */
    BM_LINK_FLOOR = 19,          /* 1 to 32 */
    BM_LINK_FALL = 105,          /* 0 to 128 */
    BM_CURVATURE_FLOOR = 118,    /* 10 to 256 */
    BM_RESIDUAL_FLOOR = 21,      /* 3 to 100 */
    BM_DAMPING = 2,              /* 2 to 100 */
    BM_OVERRELAXATION = 27500    /* 13000 to 31000 */
};

#endif
