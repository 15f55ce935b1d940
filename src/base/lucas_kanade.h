/* A node's sub-pixel step: Lucas-Kanade, with a spring s that ties it to its eight neighbours.
 *
 *     | xx + s   xy     |                 | xt |
 *     | xy       yy + s | step  =  gain * | yt |  + s * (the neighbours' mean offset)
 *
 * Along an edge and in flat areas the spring alone decides. Vectors cannot divide integers, so this
 * is in floats, where each operation rounds alike on every back end. */
#ifndef BM_BASE_LUCAS_KANADE_H
#define BM_BASE_LUCAS_KANADE_H

#include "base/geometry.h"

/* Sums of products over a window's bytes, each under 2^21 in size. x is the byte to the right less
 * that to the left, y the one below less that above, and t is the window's byte less its match. */
typedef struct bm_gradient_sums {
    int xx, xy, yy, xt, yt;
} bm_gradient_sums;

/* `offsets` is the sum of the neighbours' offsets. In sixteenths of a pixel the true gain is 32,
 * as the differences span two pixels. With a gain up to 64 and a spring of at least 16, the step
 * stays under 2^24. */
BM_SHARED_INLINE bm_vector bm_lucas_kanade(bm_gradient_sums sums, int gain, int spring,
                                           bm_vector offsets)
{
    const float xx = (float)(sums.xx + spring), xy = (float)sums.xy, yy = (float)(sums.yy + spring);
    const float x = (float)(sums.xt * gain + (spring * offsets.x >> 3));
    const float y = (float)(sums.yt * gain + (spring * offsets.y >> 3));
    const float scale = 64 / (xx * yy - xy * xy);
    return bm_vector_of(bm_round_shift((int)((yy * x - xy * y) * scale), 6),
                        bm_round_shift((int)((xx * y - xy * x) * scale), 6));
}

#endif
