/* The spreading of moments along one line of cells, mirroring the rounding of each merge. */
#ifndef BM_STEREO_REFERENCE_SPREAD_H
#define BM_STEREO_REFERENCE_SPREAD_H

#include "stereo/reference/cells.h"

/* As the cell `way` (1 or -1) further along `axis` sees them. */
static inline float_moments carried(float_moments moments, double edge, int axis, int way)
{
    double *centroid = axis ? &moments.y : &moments.x;
    *centroid = limited(*centroid - 16 * way, BM_MAX_CENTROID);
    moments.weight -= edge;
    return moments;
}

static inline double mixed(double a, double b, double share)
{
    return a + rounded((b - a) * share);
}

static inline double covariance(double a, double b, double share, double between)
{
    return limited(mixed(a, b, share) + rounded(between), BM_MAX_COVARIANCE);
}

static inline float_moments merged(float_moments a, float_moments b)
{
    const double whole = 1 << BM_SHARE_BITS;
    double lesser = lesser_share(a.weight - b.weight) / whole;
    double share = b.weight > a.weight ? 1 - lesser : lesser;
    double both = floor(lesser * (1 - lesser) * whole) / whole;
    double gap_x = b.x - a.x;
    double gap_y = b.y - a.y;
    double gap_d = limited(b.d - a.d, BM_MAX_D_GAP);
    double weighted_x = rounded(16 * both * gap_x);
    double weighted_y = rounded(16 * both * gap_y);
    return (float_moments){.weight = log_of_sum(a.weight, b.weight),
                           .x = mixed(a.x, b.x, share),
                           .y = mixed(a.y, b.y, share),
                           .d = mixed(a.d, b.d, share),
                           .xx = covariance(a.xx, b.xx, share, weighted_x * gap_x / 64),
                           .xy = covariance(a.xy, b.xy, share, weighted_x * gap_y / 64),
                           .yy = covariance(a.yy, b.yy, share, weighted_y * gap_y / 64),
                           .xd = covariance(a.xd, b.xd, share, weighted_x * gap_d / 2048),
                           .yd = covariance(a.yd, b.yd, share, weighted_y * gap_d / 2048)};
}

/* Replaces the moments of the line's cells by their totals. */
static inline void spread_line(const float_level *level, int axis, int line)
{
    const int length = axis ? level->cells_down : level->cells_across;
    const ptrdiff_t step = axis ? level->cells_across : 1;
    float_cell *first = axis ? cell_at(level, line, 0) : cell_at(level, 0, line);
    first->forward = first->moments;
    for (int i = 1; i < length; i++) {
        float_cell *cell = first + i * step;
        const float_cell *before = cell - step;
        cell->forward =
            merged(cell->moments, carried(before->forward, before->edge[axis], axis, 1));
    }
    float_cell *last = first + (length - 1) * step;
    float_moments backward = last->moments;
    last->moments = last->forward;
    for (int i = length - 2; i >= 0; i--) {
        float_cell *cell = first + i * step;
        float_moments from_behind = carried(backward, cell->edge[axis], axis, -1);
        backward = merged(cell->moments, from_behind);
        cell->moments = merged(cell->forward, from_behind);
    }
}

#endif
