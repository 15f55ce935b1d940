/* REFINE after the full search. It mirrors the fixed-point rules of motion/subpixel.h, scaling
 * and rounding included. */
#include <math.h>

#include "motion/reference/backend.h"

/* The costs at a vector, a pixel to its better and worse sides, and diagonally between the better.
 */
enum { OWN, NEAR_X, FAR_X, NEAR_Y, FAR_Y, NEAR_BOTH, SAMPLES };

/* Keeps 22 bits of what grows quadratically: SSD, or the square of SAD. */
static void make_quadratic(double costs[SAMPLES], int cost)
{
    double most = 0;
    for (int i = 0; i < SAMPLES; i++)
        most = fmax(most, costs[i]);
    int bits;
    frexp(most, &bits);
    for (int i = 0; i < SAMPLES; i++) {
        costs[i] = floor(ldexp(costs[i], -bm_max(bits - (cost == BM_SAD ? 11 : 22), 0)));
        costs[i] *= cost == BM_SAD ? costs[i] : 1;
    }
}

static double nearest_step(double offset, int bits)
{
    double limit = floor(ldexp(0.75, bits));
    return ldexp(fmin(fmax(floor(ldexp(offset, bits) + 0.5), -limit), limit), -bits);
}

/* How far toward the near sides the surface through the heights is lowest. */
static bm_float_match bottom(const double h[SAMPLES], int bits)
{
    double xx = fmax(h[NEAR_X] + h[FAR_X] - 2 * h[OWN], 1);
    double yy = fmax(h[NEAR_Y] + h[FAR_Y] - 2 * h[OWN], 1);
    double most = floor(fmin(xx, yy) * 7 / 8);
    double xy = fmin(fmax(h[NEAR_BOTH] - h[NEAR_X] - h[NEAR_Y] + h[OWN], -most), most);
    double x = (h[FAR_X] - h[NEAR_X]) / 2;
    double y = (h[FAR_Y] - h[NEAR_Y]) / 2;
    double determinant = xx * yy - xy * xy;
    return (bm_float_match){nearest_step((yy * x - xy * y) / determinant, bits),
                            nearest_step((xx * y - xy * x) / determinant, bits), 0};
}

bm_float_match bm_float_refine(const bm_float_motion *motion, int column, int row,
                               bm_float_match match)
{
    double left = bm_float_block_cost(motion, column, row, match.dx - 1, match.dy);
    double right = bm_float_block_cost(motion, column, row, match.dx + 1, match.dy);
    double up = bm_float_block_cost(motion, column, row, match.dx, match.dy - 1);
    double down = bm_float_block_cost(motion, column, row, match.dx, match.dy + 1);
    const int near_x = right < left ? 1 : -1;
    const int near_y = down < up ? 1 : -1;
    double both = bm_float_block_cost(motion, column, row, match.dx + near_x, match.dy + near_y);
    double costs[SAMPLES] = {match.cost,     fmin(left, right), fmax(left, right),
                             fmin(up, down), fmax(up, down),    both};
    make_quadratic(costs, motion->options.cost);

    const double radius = motion->options.radius;
    bm_float_match fit = bottom(costs, motion->options.subpixel_bits);
    fit.dx = fmin(fmax(match.dx + near_x * fit.dx, -radius), radius);
    fit.dy = fmin(fmax(match.dy + near_y * fit.dy, -radius), radius);
    fit.cost = bm_float_block_cost(motion, column, row, fit.dx, fit.dy);
    return fit.cost < match.cost ? fit : match;
}
