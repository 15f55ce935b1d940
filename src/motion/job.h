/* The definition of a motion job: its buffers and the stages that fill them, for host and device
 * code alike. HACKING has a glossary.
 *
 * All matching is on integers, and a stage reads only what earlier ones wrote, so neither tiling,
 * vector width nor back end can show in the result. Every plane repeats its edge pixels into its
 * padding. Frame 0 is A and frame 1 is B.
 *
 * SAMPLE_RANGE. The least and greatest 16-bit sample, stuck pixels aside (depth_rules.h), give the
 *   job's depth (bm_choose_depth).
 * LUMA. Both frames become 8-bit luma (bm_narrow_sample): level 0.
 * PYRAMID. A level's luma is the finer one's, halved by the filter (1 3 3 1) x (1 3 3 1) / 64 over
 *   the pixels from 2x - 1 and 2y - 1, rounded.
 * TEXTURE. A level's texture has a word per pixel: four clipped differences (bm_texture_byte).
 * SOBEL. `features` becomes the clipped horizontal gradient (bm_sobel_byte).
 * FULL_SEARCH. Each block gets the whole-pixel vector of least cost, ties by bm_precedes.
 * SEEDS. Each node of a grid matches 8x8 texture words: it tries the vectors of its neighbours in
 *   the previous grid, and takes a Lucas-Kanade step (seed_rules.h). Coarse to fine, such grids
 *   seed the fast search.
 * EXPOSURE. The seeds give the change of exposure from A to B (exposure_rules.h).
 * FAST_SEARCH. Each block gets a whole-pixel vector, by a diamond search from the seeds
 *   (block_rules.h).
 * MISMATCH. Each cell of A and of B is rated by how badly those vectors explain it (mover_rules.h).
 * SHORTLIST. The worst cells of A become probes, and those of B targets.
 * FAR_SEARCH. A probe that clearly matches a target within the radius becomes a mover.
 * ADOPT. Blocks near a mover take its vector where that is clearly better.
 * REFINE. Each block tries its neighbours' vectors and a sub-pixel step (bm_refine_block), and is
 *   rated by how well it predicts A's luma (bm_rate_block). Writes the caller's vectors and costs.
 * PREDICT. Writes the caller's predicted frame (bm_predict_sample).
 * RAW_FLOW. A raw job's flow is the block vectors. Any other's is a job of its own: flow/job.h.
 * SUMMARY. Sums up the blocks (bm_motion_summary).
 *
 * After REFINE come three stages for the camera's motion:
 * PATCHES. A sample of the blocks' vectors is made precise (patch_rules.h).
 * CAMERA. A similarity is fitted to them (camera_rules.h).
 * FOLLOW. In a fast search that is not raw, blank blocks take its motion (follow_rules.h). Each
 *   changes only its own block, vector and cost.
 *
 * A window's cost is the sum of absolute or squared differences between its bytes in A and those of
 * B, which is sampled at the nearest eighth of a pixel by bm_bilinear. */
#ifndef BM_MOTION_JOB_H
#define BM_MOTION_JOB_H

#include <stdbool.h>

#include "base/options.h"
#include "base/plane.h"
#include "motion/camera.h"

enum {
    BM_PIXEL_BITS = 4,
    BM_PIXEL = 1 << BM_PIXEL_BITS, /* vectors count sixteenths of a pixel */
    BM_MAX_BLOCK = 64,
    BM_MAX_MOTION_LEVELS = 12,
    BM_NODE_SIDE = 8, /* of a node's window */
    BM_FULL_PAD = 96  /* FULL_SEARCH moves a vector's worth of blocks out of the frame at once */
};

/* The search for fast movers. */
enum {
    BM_MOVER_CELL = 16, /* the side of its cells, whatever that of the blocks */
    BM_REGION_CELLS = 4,
    BM_REGION = BM_REGION_CELLS * BM_MOVER_CELL, /* a square whose blocks try the same movers */
    BM_THUMBNAIL_LEVEL = 2,
    BM_THUMBNAIL = BM_MOVER_CELL >> BM_THUMBNAIL_LEVEL, /* a cell's side there */
    BM_TARGET_BYTES = BM_MOVER_CELL * BM_MOVER_CELL,    /* a thumbnail at each place in a cell */
    BM_MISMATCHES = 256,
    BM_MOST_TARGETS = 1024,
    BM_TARGETS_PER_PROBE = 4
};

enum {
    BM_MOST_STUCK = 256,       /* more outliers than this are part of the picture */
    BM_STUCK_NOISE_DIVISOR = 8 /* see bm_survey_pixel */
};

/* The match of a node, a cell or a block. */
typedef struct bm_node {
    int16_t x, y;
    uint32_t cost; /* from FAST_SEARCH; else 0 */
} bm_node;

/* Square cells that cover a level, row after row. */
typedef struct bm_grid {
    bm_node *nodes;
    int columns, rows, spacing;
    int width, height; /* of the level */
    int border;        /* between a node's window and the edge, which would match itself */
} bm_grid;

enum bm_verdict { BM_BLOCK_FLAT, BM_BLOCK_FOUND, BM_BLOCK_LOST };

typedef struct bm_block {
    int16_t x, y;
    uint32_t squared_error; /* of the predicted luma */
    int32_t brightening;    /* the sum of the predicted luma less A's */
    uint16_t verdict;
    uint8_t blank, resembles; /* by bm_rate_block and bm_resembles */
} bm_block;

/* All blocks of a frame together. */
typedef struct bm_motion_summary {
    uint64_t squared_error;
    int verdicts[BM_BLOCK_LOST + 1]; /* the blocks with each */
    bm_vector median; /* the lower one, of x and y apart, among bm_deciding_verdict */
    int confirmed;    /* by bm_is_confirmed; counted only if bm_is_mostly_lost */
    bm_similarity camera;
    int inliers;
    bm_vector vote; /* the camera's, for the float path */
} bm_motion_summary;

typedef struct bm_motion_level {
    bmatch_plane luma[2];    /* U8 */
    bmatch_plane texture[2]; /* U32: the four bytes in memory order */
    int luma_pad, texture_pad;
    int radius; /* the job's, in this level's pixels, rounded up */
} bm_motion_level;

/* A 16-bit sample is matched as (sample - floor) >> shift. */
typedef struct bm_depth {
    int floor, shift;
} bm_depth;

/* What SAMPLE_RANGE finds. An empty range has min > max. */
typedef struct bm_sample_survey {
    bm_range fence;       /* given: a sample beyond it is an outlier */
    bm_range runs;        /* what three neighbours in a row all reach */
    bm_range inside;      /* the samples within the fence */
    bm_range changing[2]; /* each frame's outliers that the other frame does not repeat */
    int outliers;         /* pixels that are one in either frame */
} bm_sample_survey;

/* A change of exposure, from A's luma to B's. */
typedef struct bm_exposure {
    int gain;   /* in 256ths, under 4 */
    int offset; /* in sixteenths */
} bm_exposure;

typedef struct bm_lighting {
    bm_exposure exposure; /* of the frame as a whole */
    int uneven;           /* whether it fits so badly that each block may have its own */
} bm_lighting;

typedef struct bm_cell {
    uint8_t mismatch[2]; /* in A and in B */
} bm_cell;

typedef struct bm_shortlist {
    int least[2]; /* the mismatch of a probe, and of a target */
    int count;
    bm_vector targets[BM_MOST_TARGETS]; /* column and row, in the order of the cells */
} bm_shortlist;

typedef struct bm_motion_job {
    /* The caller's planes, in the back end's memory. An extra that is not wanted has no data. */
    bmatch_plane frames[2], vectors, costs, flow, status, predicted;

    int width, height;
    int search, cost, prefilter, raw, block, radius, subpixel_bits, detail; /* resolved options */
    bm_depth depth;

    int top;         /* the coarsest level of the seeds */
    int luma_levels; /* the dense flow may need more */
    bm_motion_level levels[BM_MAX_MOTION_LEVELS];
    bmatch_plane features[2]; /* what blocks match: level 0's luma or texture, or the gradient */
    bm_node *node_buffers[2]; /* SEEDS steps write each in turn */
    bm_lighting *lighting;    /* from EXPOSURE */
    bm_grid whole;            /* the blocks, in whole pixels: from FULL_SEARCH or FAST_SEARCH */
    bm_block *blocks;         /* as many: from REFINE */
    bm_vector lattice;        /* the columns and rows of the patches */
    bm_patch *patches;        /* from PATCHES */
    bm_camera *camera;        /* from CAMERA */

    int most_targets;        /* 0 where no movers are sought */
    bm_grid movers;          /* the whole cells, from FAR_SEARCH; (0, 0) where there is none */
    bm_cell *cells;          /* as many: from MISMATCH */
    bm_shortlist *shortlist; /* from SHORTLIST */
    uint8_t *thumbnails;     /* the CPU's copy of the targets */
} bm_motion_job;

/* Each has a file of its name in cpu/ and cuda/. SAMPLE_RANGE and SUMMARY have too, but return a
 * value to the host, so they are calls of their own. */
enum bm_motion_stage {
    BM_MOTION_LUMA,
    BM_MOTION_PYRAMID,
    BM_MOTION_TEXTURE,
    BM_MOTION_SOBEL,
    BM_MOTION_FULL_SEARCH,
    BM_MOTION_SEEDS,
    BM_MOTION_EXPOSURE,
    BM_MOTION_FAST_SEARCH,
    BM_MOTION_MISMATCH,
    BM_MOTION_SHORTLIST,
    BM_MOTION_FAR_SEARCH,
    BM_MOTION_ADOPT,
    BM_MOTION_REFINE,
    BM_MOTION_PATCHES,
    BM_MOTION_CAMERA,
    BM_MOTION_FOLLOW,
    BM_MOTION_PREDICT,
    BM_MOTION_RAW_FLOW,
    BM_MOTION_STAGES
};

/* One run of a stage. */
typedef struct bm_motion_step {
    int stage;
    int level;    /* the one that PYRAMID, TEXTURE or SEEDS writes, or that of the seeds */
    bm_grid from; /* the seeds, or what SEEDS starts from; none at the top level */

    /* SEEDS alone: */
    bm_grid to;
    int from_coarser; /* 1 where `from` belongs to the next level, else 0 */
    int distance;     /* to the neighbours in `from`, in cells */
    int reach;        /* of an exhaustive scan around the best neighbour, in pixels */
} bm_motion_step;

#endif
