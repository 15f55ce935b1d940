/* A node's sub-pixel step: Lucas-Kanade, with a smoothness term s that ties it to its neighbours.
 *
 *     | xx + s   xy     |          | xt |
 *     | xy       yy + s | step  =  | yt |  + s * (the neighbours' mean offset)
 *
 * Along an edge and in flat areas that term alone decides. A sum is at most 256 * 80^2, under 2^21,
 * so the products fit 64 bits. */
#ifndef BM_MOTION_LUCAS_KANADE_H
#define BM_MOTION_LUCAS_KANADE_H

#include "motion/rules.h"

enum {
    BM_OUT_OF_VIEW_COST = 1 << 20, /* more than any in view */
    BM_SMOOTHNESS = 2000,
    BM_SMOOTHNESS_PER_COST = 16, /* a poor match trusts its neighbours more */
    BM_LONGEST_STEP = 12,
};

/* Sums of products over a window's bytes. x is A's byte to the right less that to the left, y the
 * one below less that above, and t is A's byte less B's. */
typedef struct bm_gradient_sums {
    int xx, xy, yy, xt, yt;
} bm_gradient_sums;

/* The vectors that keep a window's centre in the frame, as the least and how far they go on. */
BM_SHARED bm_area bm_view_of(const bmatch_plane *plane, bm_area area)
{
    int x = bm_min(area.x + BM_NODE_SIDE / 2, plane->width);
    int y = bm_min(area.y + BM_NODE_SIDE / 2, plane->height);
    bm_area view = {-(x + 1) * BM_PIXEL, -(y + 1) * BM_PIXEL, (plane->width + 2) * BM_PIXEL,
                    (plane->height + 2) * BM_PIXEL};
    return view;
}

BM_SHARED bool bm_outside(bm_area view, bm_vector v)
{
    return (unsigned)(v.x - view.x) > (unsigned)view.width ||
           (unsigned)(v.y - view.y) > (unsigned)view.height;
}

BM_SHARED bool bm_out_of_view(const bmatch_plane *plane, bm_area area, bm_vector v)
{
    return bm_outside(bm_view_of(plane, area), v);
}

/* Rounded to the nearest; the divisor is positive. */
BM_SHARED int bm_limited_quotient(int64_t dividend, int64_t divisor)
{
    int64_t limit = BM_LONGEST_STEP * divisor;
    dividend = dividend < -limit ? -limit : dividend > limit ? limit : dividend;
    return (int)((uint64_t)(dividend + limit + divisor / 2) / (uint64_t)divisor) - BM_LONGEST_STEP;
}

/* `offsets` is the sum of the eight neighbours' offsets from `v`. */
BM_SHARED bm_vector bm_lucas_kanade_step(bm_vector v, bm_gradient_sums sums, bm_vector offsets,
                                         uint32_t cost)
{
    int64_t smoothness = BM_SMOOTHNESS + BM_SMOOTHNESS_PER_COST * (int64_t)cost;
    int64_t xx = sums.xx + smoothness;
    int64_t yy = sums.yy + smoothness;
    /* The differences in x and y span two pixels. */
    int64_t x = (int64_t)sums.xt * 2 * BM_PIXEL + smoothness * offsets.x / 8;
    int64_t y = (int64_t)sums.yt * 2 * BM_PIXEL + smoothness * offsets.y / 8;
    int64_t determinant = xx * yy - (int64_t)sums.xy * sums.xy;
    return bm_vector_of(v.x + bm_limited_quotient(yy * x - sums.xy * y, determinant),
                        v.y + bm_limited_quotient(xx * y - sums.xy * x, determinant));
}

#endif
