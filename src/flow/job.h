/* The definition of the dense flow: its buffers and the stages that fill them, for host and device
 * code alike. It starts from a motion job's luma pyramid and block vectors. HACKING has a glossary.
 *
 * A stage reads only what earlier ones wrote, so neither tiling, vector width nor back end can show
 * in the result. Beyond its edges, a plane or a grid repeats them. Frame 0 is A and frame 1 is B.
 *
 * From the top level down, a grid of nodes is matched from A to B and, above level 0, from B
 * to A (node_rules.h, check_rules.h):
 *   TEXTURE   a word per pixel: four clipped differences of luma (rules.h)
 *   ENLARGE   a node starts from the coarser one above it, and from that one's facet
 *   NODES     one pass: a node takes the best of its candidates, and a Lucas-Kanade step
 *   CLAIM     a node claims the cell that it lands on in the other frame; the best match wins
 *   CHECK     a node gets its state, from the claims and the other direction, and its weight
 *   FILL      once the facets are fitted, a node that is not matched takes its facet's vector
 *
 * On the finest level, which is level 1 in a coarse job, the nodes become a field with a vector for
 * each pixel (field_rules.h, variational_rules.h):
 *   ASSIGN      a pixel takes the best of the nodes around it
 *   SMOOTH      removes the steps between nodes, and marks the pixels that B does not show
 *   MEDIAN      3x3 taps, weighted by likeness in luma
 *   WARP        B is sampled along the field
 *   DIFFERENCE  the blurred mean and difference of A and that image
 *   RELAX       one variational step
 *   FINISH      writes the caller's flow
 *   STATUS      writes the caller's status (status_rules.h) */
#ifndef BM_FLOW_JOB_H
#define BM_FLOW_JOB_H

#include <stdbool.h>

#include "base/geometry.h"
#include "base/plane.h"
#include "facets/rules.h"

enum {
    BM_NODE_BITS = 4,  /* a node's vector counts sixteenths of its level's pixels, */
    BM_FIELD_BITS = 5, /* and a pixel's thirty-seconds, in 16 bits: */
    BM_MAX_FLOW_RADIUS = INT16_MAX >> BM_FIELD_BITS,
    BM_MAX_FLOW_LEVELS = 12,

    BM_NODE_SPACING_BITS = 2,
    BM_NODE_SPACING = 1 << BM_NODE_SPACING_BITS,
    BM_WINDOW_SIDE = 8, /* of the texture words that a node matches */

    BM_FLOW_PAD = 24, /* of luma and texture, on every back end */
    BM_NODE_PAD = 32, /* of a grid's rows, and */
    BM_FIELD_PAD = 8  /* of the field's planes; only the CPU fills these two */
};

/* What a grid holds of each node: an int32_t each. */
enum bm_node_item {
    BM_NODE_X, /* its vector, and its cell's claim. These three are there twice: a pass of */
    BM_NODE_Y, /* NODES reads one turn and writes the other */
    BM_NODE_CLAIM,
    BM_NODE_TURN_ITEMS,
    BM_NODE_PRIOR_X = 2 * BM_NODE_TURN_ITEMS, /* its facet: the coarser level's, until FILL */
    BM_NODE_PRIOR_Y,
    BM_NODE_SLOPE_XX, /* dx by x, dx by y, dy by x and dy by y, as in bm_slopes */
    BM_NODE_SLOPE_XY,
    BM_NODE_SLOPE_YX,
    BM_NODE_SLOPE_YY,
    BM_NODE_COST,     /* of its match */
    BM_NODE_ACTIVITY, /* what a match would cost that is a pixel off */
    BM_NODE_STATE,    /* a bmatch_pixel_state up to AMBIGUOUS, or BM_BLANK_NODE */
    BM_NODE_ITEMS
};

enum { BM_BLANK_NODE = BMATCH_PIXEL_AMBIGUOUS + 1 }; /* it shows nothing but noise */

/* The nodes of one frame on one level. Each row of nodes takes a row of the plane per item. */
typedef struct bm_node_grid {
    bmatch_plane items;
    int columns, rows;
    int level;
    int turn; /* 0 or 1: which one holds the latest vectors */
} bm_node_grid;

#define BM_NODE_ROW(grid, row, item) BM_ROW(int32_t, &(grid)->items, (row)*BM_NODE_ITEMS + (item))
#define BM_TURN_ROW(grid, row, turn, item)                                                         \
    BM_NODE_ROW(grid, row, (turn)*BM_NODE_TURN_ITEMS + (item))
#define BM_LATEST_ROW(grid, row, item) BM_TURN_ROW(grid, row, (grid)->turn, item)

typedef struct bm_flow_level {
    int index, width, height;
    int radius;                /* the job's, in this level's pixels, rounded up */
    bmatch_plane luma[2];      /* U8 */
    bmatch_plane node_luma[2]; /* U8, a pixel per node: the luma of level index + 2 */
    bmatch_plane texture[2];   /* U32: the four bytes in memory order */
    bm_node_grid nodes[2];     /* from each frame to the other; B's has no rows on level 0 */
} bm_flow_level;

/* An int16_t per pixel for dx, and one for dy. */
typedef struct bm_field {
    bmatch_plane parts[2];
} bm_field;

/* What all steps share. */
typedef struct bm_flow_job {
    bmatch_plane flow, status; /* the caller's; the status may have no data */
    bmatch_plane blocks;       /* F32X2: the finished block vectors */
    int block;                 /* their side */
    const bm_vector *camera;   /* the shift that most of the frame agrees on, in 1/16 pixel; or 0 */
    int width, height, radius;
    bmatch_plane luma; /* A's, at full size */

    /* On the finest level, an int16_t per pixel: */
    bmatch_plane guide, grain;     /* from SMOOTH: see bm_guide and bm_grain */
    bmatch_plane mean, difference; /* from DIFFERENCE: 8 times the luma */
} bm_flow_job;

/* Each has a file of its name in cpu/, cuda/ and reference/. */
enum bm_flow_stage {
    BM_FLOW_TEXTURE,
    BM_FLOW_ENLARGE,
    BM_FLOW_NODES,
    BM_FLOW_CLAIM,
    BM_FLOW_CHECK,
    BM_FLOW_FILL,
    BM_FLOW_ASSIGN,
    BM_FLOW_SMOOTH,
    BM_FLOW_MEDIAN,
    BM_FLOW_WARP,
    BM_FLOW_DIFFERENCE,
    BM_FLOW_RELAX,
    BM_FLOW_FINISH,
    BM_FLOW_STATUS,
    BM_FLOW_STAGES
};

/* What one pass of NODES tries, beside a node's prior and its own vector. */
typedef struct bm_node_pass {
    int number;   /* on its level, from 0 */
    int distance; /* to the eight neighbours, in nodes */
    int reach;    /* of a scan, in pixels; 0 for none */
    bool tries_claims, tries_blocks, probes;
    bool measures_activity;
} bm_node_pass;

/* One run of a stage. */
typedef struct bm_flow_step {
    int stage;
    bm_flow_level level;
    int first_frame, frames; /* of a stage on nodes; only NODES and CLAIM may start with B */

    bm_node_grid coarser[2]; /* ENLARGE: each frame's; at the top level they have no rows */
    bm_node_pass pass;       /* NODES */
    bm_facet_fit fits[4];    /* CHECK and FILL above level 0: of dx and dy in A, and then in B */
    bm_node_grid backward;   /* STATUS: B's nodes on level 1 */

    bm_field from, to;   /* from ASSIGN on */
    bmatch_plane warped; /* from WARP: 4 times the luma, in an int16_t */
    int spacing;         /* MEDIAN: of the taps */
} bm_flow_step;

#endif
