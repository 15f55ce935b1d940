/* The camera's motion: its types, for host and device code alike.
 *
 * Its stages use floats, and still give one answer: they take only + - * and /, never fused, and
 * each sum has a fixed order. */
#ifndef BM_MOTION_CAMERA_H
#define BM_MOTION_CAMERA_H

#include "base/geometry.h"

enum { BM_PATCH_SIDE = 16, BM_MOST_PATCHES = 144 };

/* In pixels. */
typedef struct bm_point {
    float x, y;
} bm_point;

/* A precise measurement of motion at one place. All 0 where there was nothing to measure. */
typedef struct bm_patch {
    bm_point place; /* from the frame's centre */
    bm_point motion;
    float xx, xy, yy; /* its weight by direction, with eigenvalues from 0 to 1: an edge has one */
    float vote;       /* up to 1; unlike the weight, about the same for any patch that matches */
    float luma[2];    /* the means of A and B */
} bm_patch;

/* What lies at p from the frame's centre moves by shift + zoom * p + roll * (-p.y, p.x). */
typedef struct bm_similarity {
    bm_point shift;
    float zoom, roll;
} bm_similarity;

typedef struct bm_camera {
    bm_similarity motion;
    float luma[2];  /* the means of the patches that agree: the change of exposure */
    int is_rigid;   /* whether most of the patches' votes agree with it */
    bm_vector vote; /* for the dense flow: the shift in 1/16 pixel if it is rigid, or else 0 */
    int patches;    /* that were measured; with none, the rest is 0 */
} bm_camera;

BM_SHARED bm_point bm_point_of(float x, float y)
{
    bm_point point = {x, y};
    return point;
}

BM_SHARED float bm_lesser(float a, float b) { return a < b ? a : b; }
BM_SHARED float bm_greater(float a, float b) { return a > b ? a : b; }
BM_SHARED float bm_within(float value, float limit)
{
    return bm_lesser(bm_greater(value, -limit), limit);
}

/* A half goes away from 0. */
BM_SHARED int bm_nearest(float value) { return (int)(value + (value < 0 ? -0.5F : 0.5F)); }

/* Of an area's centre, from the centre of a frame of that size. */
BM_SHARED bm_point bm_place_of(bm_area area, int width, int height)
{
    return bm_point_of((float)(2 * area.x + area.width - width) / 2,
                       (float)(2 * area.y + area.height - height) / 2);
}

BM_SHARED bm_point bm_motion_at(bm_similarity motion, bm_point place)
{
    return bm_point_of(motion.shift.x + motion.zoom * place.x - motion.roll * place.y,
                       motion.shift.y + motion.roll * place.x + motion.zoom * place.y);
}

/* The columns and rows of about square cells that cover a frame, with a patch in each. */
BM_SHARED bm_vector bm_patch_lattice(int width, int height)
{
    for (int spacing = BM_PATCH_SIDE;; spacing += spacing / BM_PATCH_SIDE) {
        bm_vector cells = {bm_max(width / spacing, 1), bm_max(height / spacing, 1)};
        if (cells.x * cells.y <= BM_MOST_PATCHES)
            return cells;
    }
}

#endif
