/* The fit of facets on the float path. All is in the units of rules.h, and in whole numbers. */
#ifndef BM_FACETS_REFERENCE_FIT_H
#define BM_FACETS_REFERENCE_FIT_H

#include "base/geometry.h"

/* As bm_moments. */
typedef struct bm_float_moments {
    double weight, x, y, d, xx, xy, yy, xd, yd;
} bm_float_moments;

/* A cell of the fit. */
typedef struct bm_float_facet {
    double own_value, weight, edge[2];       /* in; edge[0] is to the right, edge[1] below */
    double value, slope_x, slope_y, support; /* out */
    bm_float_moments moments, forward;       /* scratch */
} bm_float_facet;

/* `cells` has columns * rows of them, row after row. */
void bm_reference_fit_facets(bm_float_facet *cells, int columns, int rows, bm_range limits,
                             int ridge);

#endif
