#include "reference/motion.h"

#include <math.h>
#include <stdbool.h>

#include "base/arithmetic.h"

static float value_at(const bm_float_frame *frame, int x, int y, int channel)
{
    ptrdiff_t pixel = (ptrdiff_t)bm_clamp(y, 0, frame->height - 1) * frame->width +
                      bm_clamp(x, 0, frame->width - 1);
    return frame->values[pixel * frame->channels + channel];
}

/* Rounded to a whole value. With fractions in eighths, every product is exact. */
static float value_between(const bm_float_frame *frame, int x, int y, int channel, float right,
                           float down)
{
    float upper =
        (1 - right) * value_at(frame, x, y, channel) + right * value_at(frame, x + 1, y, channel);
    float lower = (1 - right) * value_at(frame, x, y + 1, channel) +
                  right * value_at(frame, x + 1, y + 1, channel);
    return floorf((1 - down) * upper + down * lower + 0.5F);
}

double bm_float_block_cost(const bm_float_motion *motion, int column, int row, double dx, double dy)
{
    const bm_float_frame *a = &motion->features[0];
    const bm_float_frame *b = &motion->features[1];
    const int side = motion->options.block;
    const int across = (int)floor(dx);
    const int along = (int)floor(dy);
    const float right = (float)(dx - across);
    const float down = (float)(dy - along);
    const bool whole = right == 0 && down == 0;
    double cost = 0;
    for (int y = row * side; y < bm_min((row + 1) * side, a->height); y++) {
        for (int x = column * side; x < bm_min((column + 1) * side, a->width); x++) {
            for (int channel = 0; channel < a->channels; channel++) {
                float seen = whole ? value_at(b, x + across, y + along, channel)
                                   : value_between(b, x + across, y + along, channel, right, down);
                float difference = value_at(a, x, y, channel) - seen;
                cost +=
                    motion->options.cost == BM_SAD ? fabsf(difference) : difference * difference;
            }
        }
    }
    return cost;
}

bm_float_match bm_float_search(const bm_float_motion *motion, int column, int row, int radius)
{
    /* Further than the frame is long, B only repeats its edge. */
    const int across = bm_min(radius, motion->luma.width);
    const int along = bm_min(radius, motion->luma.height);
    bm_float_match best = {0, 0, INFINITY};
    for (int dy = -along; dy <= along; dy++) {
        for (int dx = -across; dx <= across; dx++) {
            double cost = bm_float_block_cost(motion, column, row, dx, dy);
            bool shorter = bm_abs(dx) + bm_abs(dy) < fabs(best.dx) + fabs(best.dy);
            if (cost < best.cost || (cost == best.cost && shorter))
                best = (bm_float_match){dx, dy, cost};
        }
    }
    return best;
}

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
