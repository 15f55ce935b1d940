/* A block's sub-pixel step: to the minimum of the quadratic surface through six whole-pixel costs.
 * The sixth, a diagonal one, gives the mixed term, which tells the slant of an edge. */
#ifndef BM_MOTION_SUBPIXEL_H
#define BM_MOTION_SUBPIXEL_H

#include "motion/rules.h"

/* The costs are scaled to this many bits, so that no product overflows. */
enum { BM_FIT_BITS = 22 };

enum {
    BM_MOST_MIXED_EIGHTHS = 7, /* of the lesser curvature, so that the surface has a minimum */
    BM_MOST_STEP_QUARTERS = 3  /* of a pixel: any further, the next whole vector would have won */
};

/* The costs at a vector, and a pixel from it. "Near" is the side of the lower cost. */
typedef struct bm_cost_stencil {
    uint32_t own, near_x, far_x, near_y, far_y, near_both;
} bm_cost_stencil;

/* SAD grows like a V, so it is its square that is quadratic. */
BM_SHARED int bm_quadratic_cost(uint32_t cost, bool squared, int shift)
{
    int scaled = (int)(cost >> shift);
    return squared ? scaled * scaled : scaled;
}

/* Rounded to the nearest, and at most BM_PIXEL in size; the divisor is positive. */
BM_SHARED int bm_limited_quotient(int64_t dividend, int64_t divisor)
{
    int64_t limit = BM_PIXEL * divisor;
    dividend = dividend < -limit ? -limit : dividend > limit ? limit : dividend;
    return (int)((uint64_t)(dividend + limit + divisor / 2) / (uint64_t)divisor) - BM_PIXEL;
}

/* The offset toward the near sides, rounded to a multiple of 1 / 2^bits pixels. */
BM_SHARED bm_vector bm_quadratic_minimum(bm_cost_stencil stencil, int cost, int bits)
{
    const bool squared = cost == BM_SAD;
    const uint32_t all = stencil.own | stencil.far_x | stencil.far_y | stencil.near_both;
    int shift = 0;
    while (all >> shift >> (squared ? BM_FIT_BITS / 2 : BM_FIT_BITS))
        shift++;
    const int own = bm_quadratic_cost(stencil.own, squared, shift);
    const int near_x = bm_quadratic_cost(stencil.near_x, squared, shift);
    const int far_x = bm_quadratic_cost(stencil.far_x, squared, shift);
    const int near_y = bm_quadratic_cost(stencil.near_y, squared, shift);
    const int far_y = bm_quadratic_cost(stencil.far_y, squared, shift);

    const int xx = bm_max(near_x + far_x - 2 * own, 1);
    const int yy = bm_max(near_y + far_y - 2 * own, 1);
    const int most = bm_min(xx, yy) * BM_MOST_MIXED_EIGHTHS / 8;
    const int64_t xy = bm_clamp(
        bm_quadratic_cost(stencil.near_both, squared, shift) - near_x - near_y + own, -most, most);
    const int64_t divisor = 2 * ((int64_t)xx * yy - xy * xy);
    const int steps = 1 << bits;
    const int64_t fall_x = (int64_t)(far_x - near_x) * steps;
    const int64_t fall_y = (int64_t)(far_y - near_y) * steps;
    int x = bm_limited_quotient(yy * fall_x - xy * fall_y, divisor);
    int y = bm_limited_quotient(xx * fall_y - xy * fall_x, divisor);
    bm_vector offset = bm_confine(bm_vector_of(x, y), steps * BM_MOST_STEP_QUARTERS / 4);
    return bm_vector_of(offset.x * (BM_PIXEL >> bits), offset.y * (BM_PIXEL >> bits));
}

#endif
