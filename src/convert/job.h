/* Conversions: the steps around a match that make one plane from another, pixel by pixel. rules.h
 * defines them. */
#ifndef BM_CONVERT_JOB_H
#define BM_CONVERT_JOB_H

#include <stdbool.h>

#include "base/plane.h"

/* Each has a file of its name in cpu/ and, but for the first, in cuda/. */
enum bm_convert_stage {
    BM_CONVERT_COPY,       /* a view that is rectified already; on a GPU, a transfer */
    BM_CONVERT_LUMA,       /* colours -> their luma */
    BM_CONVERT_REMAP,      /* a raw image -> the rectified one, in the same format */
    BM_CONVERT_REMAP_MASK, /* the same for a mask */
    BM_CONVERT_DEPTH,      /* disparities -> metres */
    BM_CONVERT_POINTS,     /* disparities, states -> points */
    BM_CONVERT_STAGES
};

enum { BM_REMAP_RUN = 32, BM_REMAP_BITS = 7, BM_REMAP_ONE = 1 << BM_REMAP_BITS };

/* The x of a pixel that shows nothing of the raw image. */
enum { BM_OUTSIDE = 0xffff };

/* Neighbours in a rectified row. Each blends the four raw pixels from (x, y) to (x + 1, y + 1). */
typedef struct bm_remap_run {
    uint16_t x[BM_REMAP_RUN], y[BM_REMAP_RUN];
    /* The weights of x + 1 and y + 1, from 0 to BM_REMAP_ONE. */
    uint8_t right[BM_REMAP_RUN], lower[BM_REMAP_RUN];
} bm_remap_run;

/* A rig's maps, by side: U8 planes whose rows hold runs. A row's last pixel fills its last run. */
typedef struct bm_maps {
    bmatch_plane sides[2];
    uint64_t serial; /* above 0, and never used again: a GPU knows its copy by it */
} bm_maps;

/* From a view's pixel and its disparity to metres. */
typedef struct bm_reprojection {
    double focal, focal_y, cx, cy, doffs, baseline;
    double origin;           /* the x of the view's camera */
    float nearest, farthest; /* the depths to keep, inclusive */
} bm_reprojection;

/* A conversion as a kernel sees it: all its planes are in that back end's memory. */
typedef struct bm_conversion {
    bmatch_plane from, to;
    bmatch_plane map;             /* REMAP and REMAP_MASK */
    bmatch_plane states;          /* POINTS */
    bm_reprojection reprojection; /* DEPTH and POINTS */
} bm_conversion;

/* Two views have a luma, a rectified luma, rectified colours and a mask each. */
enum { BM_MAX_CONVERSIONS = 8, BM_MAX_OWN_PLANES = 7 };

typedef struct bm_planned_conversion {
    int stage;
    const bmatch_plane *from, *to;
    bmatch_side side; /* whose map */
} bm_planned_conversion;

/* Conversions to run in order. Each runs on the GPU if any of its planes is in device memory, and
 * those on the CPU go first. Start from {0}. */
typedef struct bm_conversions {
    bm_planned_conversion list[BM_MAX_CONVERSIONS];
    int count;
    bmatch_plane own[BM_MAX_OWN_PLANES];
    int own_count;

    const bm_maps *maps;
    const bmatch_plane *states;
    bm_reprojection reprojection;
} bm_conversions;

/* A plane of the context's, which gets its data when the conversions run, and keeps it until the
 * next ones that have such planes. */
const bmatch_plane *bm_own_plane(bm_conversions *plan, int format, int width, int height,
                                 int memory);

/* Returns `to`. */
const bmatch_plane *bm_plan_conversion(bm_conversions *plan, bm_planned_conversion conversion);

/* The image itself if it is grey, or else its luma, in the same memory. */
const bmatch_plane *bm_plan_luma(bm_conversions *plan, const bmatch_plane *image);

/* ---- For the back ends ---- */

bool bm_converts_on_gpu(const bm_conversions *plan, int index);

/* Gives their data to the plan's own planes that lie in this memory. */
void bm_take_own_planes(bm_layout *layout, bm_conversions *plan, int memory);

/* With the planes where the plan has them. */
bm_conversion bm_conversion_of(const bm_conversions *plan, int index);

#endif
