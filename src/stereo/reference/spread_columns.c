/* SPREAD_COLUMNS, mirroring the rounding of the elimination; see spread.h. */
#include "stereo/reference/spread.h"

enum { ONE = 1 << BM_SLOPE_BITS };

static double slope(double covariance, double variance)
{
    return limited(trunc(limited(covariance, BM_MAX_COVARIANCE) * ONE / variance), BM_MAX_SLOPE);
}

static void fit_facet(const float_level *level, float_cell *cell)
{
    const float_moments total = cell->moments;
    double y_per_x = slope(total.xy, total.xx + BM_RIDGE);
    double d_per_x = slope(total.xd, total.xx + BM_RIDGE);
    double yy = fmax(total.yy - rounded(y_per_x * total.xy / ONE), 0);
    cell->slope_y = slope(total.yd - rounded(d_per_x * total.xy / ONE), yy + BM_RIDGE);
    cell->slope_x = limited(d_per_x - rounded(y_per_x * cell->slope_y / ONE), BM_MAX_SLOPE);
    double from_centroid = rounded((cell->slope_x * total.x + cell->slope_y * total.y) / 32);
    cell->facet_value =
        fmin(fmax(rounded((total.d - from_centroid) / 16), 0), greatest_value(level));
    cell->support = fmin(floor((total.weight - cell->weight) / 64), 192) - 64;
}

void bm_reference_spread_columns(const float_level *level)
{
    for (int x = 0; x < level->cells_across; x++) {
        spread_line(level, 1, x);
        for (int y = 0; y < level->cells_down; y++)
            fit_facet(level, cell_at(level, x, y));
    }
}
