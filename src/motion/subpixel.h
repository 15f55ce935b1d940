/* A block's step to a fraction of a pixel: to the bottom of the quadratic surface through six
 * whole-pixel costs. The sixth, a diagonal one, tells the slant of an edge. */
#ifndef BM_MOTION_SUBPIXEL_H
#define BM_MOTION_SUBPIXEL_H

#include "motion/lucas_kanade.h"

/* The costs are scaled to this many bits, so that no product overflows. */
enum { BM_FIT_BITS = 22 };

/* The costs at a vector, and a pixel from it. "Near" is the side of the lower cost. */
typedef struct bm_bowl {
    uint32_t own, near_x, far_x, near_y, far_y, near_both;
} bm_bowl;

/* SAD grows like a V, so it is its square that is quadratic. */
BM_SHARED int bm_height(uint32_t cost, bool squared, int shift)
{
    int scaled = (int)(cost >> shift);
    return squared ? scaled * scaled : scaled;
}

/* The offset toward the near sides, rounded to a multiple of 1 / 2^bits pixels. */
BM_SHARED bm_vector bm_bottom_of(bm_bowl bowl, int cost, int bits)
{
    const bool squared = cost == BM_SAD;
    const uint32_t all = bowl.own | bowl.far_x | bowl.far_y | bowl.near_both;
    int shift = 0;
    while (all >> shift >> (squared ? BM_FIT_BITS / 2 : BM_FIT_BITS))
        shift++;
    const int own = bm_height(bowl.own, squared, shift);
    const int near_x = bm_height(bowl.near_x, squared, shift);
    const int far_x = bm_height(bowl.far_x, squared, shift);
    const int near_y = bm_height(bowl.near_y, squared, shift);
    const int far_y = bm_height(bowl.far_y, squared, shift);

    const int xx = bm_max(near_x + far_x - 2 * own, 1);
    const int yy = bm_max(near_y + far_y - 2 * own, 1);
    const int most = bm_min(xx, yy) * 7 / 8; /* keeps it a bowl */
    const int64_t xy =
        bm_clamp(bm_height(bowl.near_both, squared, shift) - near_x - near_y + own, -most, most);
    const int64_t divisor = 2 * ((int64_t)xx * yy - xy * xy);
    const int steps = 1 << bits;
    const int64_t fall_x = (int64_t)(far_x - near_x) * steps;
    const int64_t fall_y = (int64_t)(far_y - near_y) * steps;
    int x = bm_limited_quotient(yy * fall_x - xy * fall_y, divisor);
    int y = bm_limited_quotient(xx * fall_y - xy * fall_x, divisor);
    bm_vector offset = bm_confine(bm_vector_of(x, y), steps * 3 / 4);
    return bm_vector_of(offset.x * (BM_PIXEL >> bits), offset.y * (BM_PIXEL >> bits));
}

#endif
