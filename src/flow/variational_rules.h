/* The variational step, for host and device code alike. It adds to the field the increment d that
 * minimises
 *
 *     the sum over pixels of the data terms  +  the sum over links of  weight * |step of field +
 * d|^2
 *
 * The data terms ask that the luma's gradient stay the same along the flow, which a change of
 * exposure hardly disturbs. They are linearised once, at the field. The weights are those of robust
 * norms there, so edges in the luma or in the field cut the links.
 *
 * WARP. A pixel takes bm_cubic of the 4x4 pixels of B from bm_cubic_origin on.
 * DIFFERENCE. With s(f) = 4 f + its four neighbours, and a = 4 times A's luma:
 *       mean = (s(warped + a) + 4) >> 3,    difference = (s(warped - a) + 2) >> 2
 * RELAX. Each pixel gets its bm_equation. From d = 0, BM_SWEEPS sweeps of over-relaxation follow:
 *   sweep n gives bm_relaxed to the pixels whose x + y + n is even. bm_incremented is the result.
 *
 * The equations are set up in floats, where each operation rounds alike on every back end. No
 * value comes near the denormal range. The sweeps are in 16 bits. */
#ifndef BM_FLOW_VARIATIONAL_RULES_H
#define BM_FLOW_VARIATIONAL_RULES_H

#include "flow/field_rules.h"

/* ---- Warp ---- */

enum { BM_CUBIC_SHARPNESS = 11 };

/* The first of four columns or rows, for a pixel's dx or dy. */
BM_SHARED_INLINE int bm_cubic_origin(int position, int part, int length)
{
    return bm_clamp(position + (part >> BM_FIELD_BITS), -2, length) - 1;
}

typedef struct bm_cubic_taps {
    int at[4]; /* in 64ths */
} bm_cubic_taps;

/* Keys' cubic with a = -BM_CUBIC_SHARPNESS / 16, at the fraction of dx or dy. */
BM_SHARED_INLINE bm_cubic_taps bm_cubic_taps_at(int part)
{
    const int f = part & 31, r = 32 - f, a = BM_CUBIC_SHARPNESS;
    const int first = -bm_round_shift(a * f * r * r, 13), last = -bm_round_shift(a * f * r * f, 13);
    const int third = bm_round_shift(f * f * (96 - 2 * f), 9) - first;
    bm_cubic_taps taps = {{first, 64 - first - third - last, third, last}};
    return taps;
}

/* 4 times the luma. Each word holds a row's four pixels, the first in its low byte. */
BM_SHARED_INLINE int bm_cubic(const uint32_t *words, bm_vector v)
{
    const bm_cubic_taps across = bm_cubic_taps_at(v.x), down = bm_cubic_taps_at(v.y);
    int sum = 0;
    BM_UNROLL
    for (int row = 0; row < 4; row++) {
        int along = 0;
        BM_UNROLL
        for (int i = 0; i < 4; i++)
            along += across.at[i] * (int)(words[row] >> 8 * i & 255);
        sum += down.at[row] * along;
    }
    return bm_round_shift(sum, 10);
}

/* ---- The equations ---- */

/* The weight between a pixel and the next in its row or column; 0 where that is outside the frame.
 * `step` is bm_distance of their vectors. */
BM_SHARED_INLINE float bm_link(int luma, int next_luma, int step)
{
    const int likeness =
        bm_max(BM_LINK_LIKENESS - bm_abs(luma - next_luma), BM_LEAST_LINK_LIKENESS);
    const float size = (float)step;
    return (float)(BM_LINK_STRENGTH * likeness) /
           (16 * BM_LINK_FLOOR + size * (64 + size * (BM_LINK_FALL * 0.25F)));
}

/* Left, right, up and down: a pixel's links, and their vectors less its own. */
enum { BM_LINKS = 4 };

typedef struct bm_links {
    float weight[BM_LINKS];
    bm_vector step[BM_LINKS];
} bm_links;

/* In 1/32 grey level per pixel, or per square pixel. */
typedef struct bm_derivatives {
    int xx, xy, yy; /* of the mean */
    int xt, yt;     /* of the difference */
} bm_derivatives;

/* `mean` and `difference` point at the pixel, in planes of `stride` values. */
BM_SHARED_INLINE bm_derivatives bm_differentiate(const int16_t *mean, const int16_t *difference,
                                                 ptrdiff_t stride)
{
    bm_derivatives of = {mean[-2] + mean[2] - 2 * mean[0],
                         mean[stride + 1] - mean[stride - 1] - mean[1 - stride] + mean[-1 - stride],
                         mean[-2 * stride] + mean[2 * stride] - 2 * mean[0],
                         2 * (difference[1] - difference[-1]),
                         2 * (difference[stride] - difference[-stride])};
    return of;
}

/* Of the term (p dx + q dy + residual)^2: 1 / |residual| makes it an absolute value, and the rest
 * keeps strong edges from outweighing all else. */
BM_SHARED_INLINE float bm_data_weight(int p, int q, int residual, int seen)
{
    const float size = (float)(bm_abs(p) + bm_abs(q) + BM_CURVATURE_FLOOR);
    return (float)seen / (size * ((float)bm_abs(residual) + size * (BM_RESIDUAL_FLOOR / 256.0F)));
}

/* d = offset + matrix * (the sum of share * d over the links). Increments and offsets count 1/256
 * pixel, and the others 1/32768. */
enum bm_coefficient {
    BM_SHARE_LEFT,
    BM_SHARE_RIGHT,
    BM_SHARE_UP,
    BM_SHARE_DOWN,
    BM_MATRIX_XX,
    BM_MATRIX_XY,
    BM_MATRIX_YY,
    BM_OFFSET_X,
    BM_OFFSET_Y,
    BM_COEFFICIENTS
};

typedef struct bm_equation {
    int at[BM_COEFFICIENTS];
} bm_equation;

enum {
    BM_INCREMENT_BITS = 8,
    BM_MOST_OFFSET = 3 << BM_INCREMENT_BITS,
    BM_MOST_INCREMENT = 8 << BM_INCREMENT_BITS,
    BM_ALMOST_ONE = 32700, /* leaves room for the floats' rounding */
    BM_SWEEPS = 12
};

/* Where the guide says that B does not show the pixel, only the links count. */
BM_SHARED_INLINE bm_equation bm_linearise(bm_derivatives of, int guide, bm_links links)
{
    const int seen = (guide & BM_UNSEEN_GUIDE) / BM_UNSEEN_GUIDE ^ 1;
    const float across = bm_data_weight(of.xx, of.xy, of.xt, seen);
    const float down = bm_data_weight(of.xy, of.yy, of.yt, seen);
    const float xx = across * (float)of.xx, xy = across * (float)of.xy;
    const float yx = down * (float)of.xy, yy = down * (float)of.yy;

    float total = BM_DAMPING / 256.0F, pull_x = 0, pull_y = 0;
    BM_UNROLL
    for (int i = 0; i < BM_LINKS; i++) {
        total += links.weight[i];
        pull_x += links.weight[i] * (float)links.step[i].x;
        pull_y += links.weight[i] * (float)links.step[i].y;
    }

    /* | a b |       | x |
     * | b c | d  =  | y |  +  the sum of weight * d over the links */
    const float a = xx * (float)of.xx + yx * (float)of.xy + total;
    const float b = xx * (float)of.xy + yx * (float)of.yy;
    const float c = xy * (float)of.xy + yy * (float)of.yy + total;
    const float x =
        pull_x * (1.0F / (1 << BM_FIELD_BITS)) - (xx * (float)of.xt + yx * (float)of.yt);
    const float y =
        pull_y * (1.0F / (1 << BM_FIELD_BITS)) - (xy * (float)of.xt + yy * (float)of.yt);
    const float inverse = 1 / (a * c - b * b);

    bm_equation equation;
    const float share = BM_ALMOST_ONE / total, matrix = BM_ALMOST_ONE * total * inverse;
    const float offset = (1 << BM_INCREMENT_BITS) * inverse;
    BM_UNROLL
    for (int i = 0; i < BM_LINKS; i++)
        equation.at[BM_SHARE_LEFT + i] = (int)(links.weight[i] * share);
    equation.at[BM_MATRIX_XX] = (int)(c * matrix);
    equation.at[BM_MATRIX_XY] = -(int)(b * matrix);
    equation.at[BM_MATRIX_YY] = (int)(a * matrix);
    equation.at[BM_OFFSET_X] =
        bm_clamp((int)((c * x - b * y) * offset), -BM_MOST_OFFSET, BM_MOST_OFFSET);
    equation.at[BM_OFFSET_Y] =
        bm_clamp((int)((a * y - b * x) * offset), -BM_MOST_OFFSET, BM_MOST_OFFSET);
    return equation;
}

/* ---- The sweeps ---- */

/* Each product with a coefficient is rounded on its own. */
BM_SHARED_INLINE int bm_times(int coefficient, int value)
{
    return bm_round_shift(coefficient * value, 15);
}

BM_SHARED_INLINE int bm_overrelaxed(int own, int solved)
{
    return bm_clamp(solved + bm_times(BM_OVERRELAXATION, solved - own), -BM_MOST_INCREMENT,
                    BM_MOST_INCREMENT);
}

/* From the increments of a pixel and of its links. */
BM_SHARED_INLINE bm_vector bm_relaxed(const bm_equation *equation, bm_vector own,
                                      const bm_vector *linked)
{
    const int *at = equation->at;
    int x = 0, y = 0;
    BM_UNROLL
    for (int i = 0; i < BM_LINKS; i++) {
        x += bm_times(at[BM_SHARE_LEFT + i], linked[i].x);
        y += bm_times(at[BM_SHARE_LEFT + i], linked[i].y);
    }
    return bm_vector_of(bm_overrelaxed(own.x, at[BM_OFFSET_X] + bm_times(at[BM_MATRIX_XX], x) +
                                                  bm_times(at[BM_MATRIX_XY], y)),
                        bm_overrelaxed(own.y, at[BM_OFFSET_Y] + bm_times(at[BM_MATRIX_XY], x) +
                                                  bm_times(at[BM_MATRIX_YY], y)));
}

/* `radius` is the level's. */
BM_SHARED_INLINE int bm_incremented(int part, int increment, int radius)
{
    const int limit = radius << BM_FIELD_BITS;
    return bm_clamp(part + bm_round_shift(increment, BM_INCREMENT_BITS - BM_FIELD_BITS), -limit,
                    limit);
}

#endif
