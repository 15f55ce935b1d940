/* Mirrors the rounding of each merge, and of the elimination. */
#include "facets/reference/fit.h"

#include "facets/reference/arithmetic.h"

/* As the cell `way` (1 or -1) further along `axis` sees them. */
static bm_float_moments carried(bm_float_moments moments, double edge, int axis, int way)
{
    double *centroid = axis ? &moments.y : &moments.x;
    *centroid = limited(*centroid - 16 * way, BM_MAX_CENTROID);
    moments.weight -= edge;
    return moments;
}

static double mixed(double a, double b, double share) { return a + rounded((b - a) * share); }

static double covariance(double a, double b, double share, double between)
{
    return limited(mixed(a, b, share) + rounded(between), BM_MAX_COVARIANCE);
}

static bm_float_moments merged(bm_float_moments a, bm_float_moments b)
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
    return (bm_float_moments){.weight = log_of_sum(a.weight, b.weight),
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
static void spread_line(bm_float_facet *first, ptrdiff_t step, int length, int axis)
{
    first->forward = first->moments;
    for (int i = 1; i < length; i++) {
        bm_float_facet *cell = first + i * step;
        const bm_float_facet *before = cell - step;
        cell->forward =
            merged(cell->moments, carried(before->forward, before->edge[axis], axis, 1));
    }
    bm_float_facet *last = first + (length - 1) * step;
    bm_float_moments backward = last->moments;
    last->moments = last->forward;
    for (int i = length - 2; i >= 0; i--) {
        bm_float_facet *cell = first + i * step;
        bm_float_moments from_behind = carried(backward, cell->edge[axis], axis, -1);
        backward = merged(cell->moments, from_behind);
        cell->moments = merged(cell->forward, from_behind);
    }
}

enum { ONE = 1 << BM_SLOPE_BITS };

static double slope(double covariance, double variance)
{
    return limited(trunc(limited(covariance, BM_MAX_COVARIANCE) * ONE / variance), BM_MAX_SLOPE);
}

static void fit_facet(bm_float_facet *cell, bm_range limits, int ridge)
{
    const bm_float_moments total = cell->moments;
    double y_per_x = slope(total.xy, total.xx + ridge);
    double d_per_x = slope(total.xd, total.xx + ridge);
    double yy = fmax(total.yy - rounded(y_per_x * total.xy / ONE), 0);
    cell->slope_y = slope(total.yd - rounded(d_per_x * total.xy / ONE), yy + ridge);
    cell->slope_x = limited(d_per_x - rounded(y_per_x * cell->slope_y / ONE), BM_MAX_SLOPE);
    double from_centroid = rounded((cell->slope_x * total.x + cell->slope_y * total.y) / 32);
    cell->value = fmin(fmax(rounded((total.d - from_centroid) / 16), limits.min), limits.max);
    cell->support = fmin(floor((total.weight - cell->weight) / 64), 192) - 64;
}

void bm_reference_fit_facets(bm_float_facet *cells, int columns, int rows, bm_range limits,
                             int ridge)
{
    const ptrdiff_t count = (ptrdiff_t)columns * rows;
    for (ptrdiff_t i = 0; i < count; i++)
        cells[i].moments =
            (bm_float_moments){.weight = cells[i].weight, .d = 16 * cells[i].own_value};
    for (int y = 0; y < rows; y++)
        spread_line(cells + (ptrdiff_t)y * columns, 1, columns, 0);
    for (int x = 0; x < columns; x++)
        spread_line(cells + x, columns, rows, 1);
    for (ptrdiff_t i = 0; i < count; i++)
        fit_facet(&cells[i], limits, ridge);
}
