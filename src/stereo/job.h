/* A stereo job as every back end sees it. rules.h defines what the stages compute. */
#ifndef BM_STEREO_JOB_H
#define BM_STEREO_JOB_H

#include <stdbool.h>

#include "base/options.h"
#include "base/plane.h"

/* Rows by which a view lies too low, in 1/1024: the factors of 1, u, v, u*u, u*v and v*v, where
 * u and v run from -1 to 1 across the image. */
enum { BM_ALIGNMENT_TERMS = 6 };
typedef struct bm_alignment {
    int terms[BM_ALIGNMENT_TERMS];
} bm_alignment;

/* Where a level's luma comes from: the caller's plane, or the finer level halved. */
typedef struct bm_luma_source {
    bmatch_plane image; /* U8 or U16 */
    bmatch_plane mask;  /* data is NULL for none */
    bool mirrored;      /* read from right to left, for the right view's map */
    bool masked;        /* a luma of 0 marks a masked pixel */
    bool aligned;       /* whether `alignment` applies */
    bm_alignment alignment;
    int gain;       /* feature steps per 32768 of 16-bit luma */
    int luma_shift; /* takes 16-bit luma to the byte that is matched without a prefilter */
} bm_luma_source;

/* What the describing stage makes of one view. A plane whose data is NULL is left out. */
typedef struct bm_view_planes {
    bm_luma_source source;
    int prefilter;
    bmatch_plane features; /* CPU: the first of one or two U8 planes; GPU: U32 words */
    ptrdiff_t plane_step;  /* CPU: bytes from that plane to the second */
    bmatch_plane usable;   /* U8, a bm_usable; on the CPU one repeated row if there is no mask */
    bmatch_plane guide;    /* U8: luma in pairs of feature steps, modulo 256 */
    bmatch_plane luma;     /* U16 */
    bmatch_plane half;     /* U16: the next level's luma */
} bm_view_planes;

/* The resolved options that the stages read. */
typedef struct bm_stereo_settings {
    int method, cost, prefilter, window;
    bool raw, no_fill;
    bool coarse; /* level 0 is not matched; never with the block method or a raw job */
    int min_confidence;
    int p1[2]; /* the penalty for a change of one disparity, along a row and along a column */
    int p2;    /* for a larger change, where the guide is flat */
} bm_stereo_settings;

/* Disparities in fixed point above range.min. */
typedef struct bm_disparity_map {
    bmatch_plane values; /* int16_t */
    bm_range range;
    int fraction_bits;
} bm_disparity_map;

/* The caller's planes, in the back end's memory. The last two may have no data. */
typedef struct bm_stereo_outputs {
    bmatch_plane disparity, confidence, state;
} bm_stereo_outputs;

/* What an SGM level knows of each cell of 4x4 pixels. A plane that has several items per cell has
 * a row for each item in turn: see BM_CELL_ROW. All are int16_t unless noted. */
typedef struct bm_cells {
    bmatch_plane activity[2]; /* by view */
    bmatch_plane cues;        /* BM_CUES items */
    bmatch_plane noise;       /* two uint32_t for the whole level: BM_NOISE_COSTS, BM_NOISE_CELLS */
    bmatch_plane ratings;     /* BM_RATINGS items */
    bmatch_plane row_moments; /* int32_t, BM_ROW_MOMENTS items */
    bmatch_plane facets;      /* BM_FACET_ITEMS items */
} bm_cells;

/* One level of the pyramid: all that a stage needs. View 0 is the one whose map is made. Each plane
 * has one meaning; planes.c says which of them share memory. */
typedef struct bm_stereo_level {
    bm_stereo_settings settings;
    int width, height;
    bool finest; /* of those that are matched: level 0, or level 1 of a coarse job */
    bm_view_planes views[2];

    /* From the coarser level. The top level has none of them: their data is NULL. */
    bm_disparity_map coarser; /* its `result` */
    bm_cells coarser_cells;
    bmatch_plane coarser_guide, coarser_state, coarser_confidence; /* for UPSAMPLE alone */

    int prior_penalty;  /* for straying from the coarser level's disparity */
    bmatch_plane votes; /* int16_t per probe cell; data is NULL on a level without a probe */

    bm_disparity_map matched; /* the winners */
    bmatch_plane cost;        /* U8: the winner's window cost */
    bmatch_plane margin;      /* U8: its lead over the second best; 0 where ambiguous */
    bmatch_plane state;       /* U8: a bmatch_pixel_state */
    bmatch_plane certainty;   /* U8: margin and support in one figure; 0 where not matched */
    bmatch_plane confidence;  /* U8: the final one, which without cells is `certainty` */

    /* int16_t, in the units of `matched`. A raw job has none of them. */
    bmatch_plane checked;  /* BM_REJECTED where the left-right check or the margin fails */
    bmatch_plane kept;     /* and where a speckle was */
    bmatch_plane filled;   /* without holes */
    bmatch_plane weighted; /* after the weighted median */
    bmatch_plane median;   /* after the 3x3 median */
    bmatch_plane result;   /* after the pull or the upsampling; for the block method, `median` */

    bm_cells cells; /* data is NULL for the block method and a raw job */

    /* Level 0 alone: */
    bm_stereo_outputs outputs;
    uint32_t *matched_pixels; /* added to */
} bm_stereo_level;

/* In the order in which they run on a level. Each has a file of its name in cpu/, cuda/ and
 * reference/; the kernels of FACETS are in src/facets. */
enum bm_stereo_stage {
    BM_STEREO_DESCRIBE,         /* source, the coarser noise -> features, usable, guide, half */
    BM_STEREO_ACTIVITY,         /* features -> activity; clears noise */
    BM_STEREO_PROBE,            /* features, the coarser cues -> votes */
    BM_STEREO_SGM,              /* features, guide, coarser, votes -> matched, cost, margin */
    BM_STEREO_BLOCK,            /* features -> matched, cost, margin */
    BM_STEREO_LEFT_RIGHT_CHECK, /* matched, cost, margin -> state, checked */
    BM_STEREO_SPECKLE,          /* checked, margin -> state, kept, certainty */
    BM_STEREO_FILL,             /* kept -> filled */
    BM_STEREO_WEIGHTED_MEDIAN,  /* filled, guide, margin -> weighted; not for the block method */
    BM_STEREO_MEDIAN,           /* weighted, or else filled -> median */
    BM_STEREO_POOL,             /* median, cost, state, certainty -> cues, noise */
    BM_STEREO_RATE,             /* cues, noise -> ratings */
    BM_STEREO_FACETS,           /* cues, ratings -> row_moments, facets */
    BM_STEREO_PULL,             /* median, facets, ratings -> result, state, confidence */
    BM_STEREO_UPSAMPLE,         /* source, the coarser level's results -> the same three */
    BM_STEREO_FINISH,           /* result, or matched if raw -> outputs */
    BM_STEREO_STAGES
};

#endif
