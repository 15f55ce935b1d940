/* The definition of the edge-aware planes, which are called facets here: a plane is an image.
 *
 * A cell's facet is the weighted least-squares plane through the values of all cells. The weight of
 * another cell is its own, less every edge on the way from it: first along its row, then along the
 * column. The moments of that fit pass from cell to cell, so the cost does not depend on the reach.
 *
 * SPREAD_ROWS, SPREAD_COLUMNS. Along each line of cells, with own(i) the cell's moments:
 *       forward(i)  = merged(own(i), carried(forward(i - 1)))
 *       backward(i) = merged(own(i), carried(backward(i + 1)))
 *       total(i)    = merged(forward(i), carried(backward(i + 1)))
 *   where what would come from beyond the line's ends is left out. The rows' totals are the
 *   columns' own moments, and the columns' totals give the facets. */
#ifndef BM_FACETS_RULES_H
#define BM_FACETS_RULES_H

#include "base/geometry.h"
#include "base/plane.h"

/* ---- Logarithms, in 1/1024 nat ---- */

enum { BM_NAT = 1024, BM_SHARE_BITS = 12 };

/* The lesser of two weights as a share of both, from the gap between their logarithms:
 * 1 / (1 + e^gap) is about (1 - gap / 8)^4 / 2, and taken as 0 from 8 nats on. */
BM_SHARED_INLINE int bm_lesser_share(int gap)
{
    int rest = bm_max(8 * BM_NAT - gap, 0);
    int square = rest * rest >> 14;
    return square * square >> 13;
}

/* What the lesser adds to the greater's logarithm: -ln(1 - s) is about s + 3/4 s^2. */
BM_SHARED_INLINE int bm_added_log(int lesser_share)
{
    return (lesser_share + (3 * lesser_share * lesser_share >> 14)) >> 2;
}

/* ln(1 + e^x) */
BM_SHARED_INLINE int bm_softplus(int x)
{
    return bm_max(x, 0) + bm_added_log(bm_lesser_share(bm_abs(x)));
}

/* ---- Moments ---- */

/* Means and covariances need the same bits whatever the weights are, which sums would not. */
typedef struct bm_moments {
    int weight;             /* its logarithm */
    int x, y;               /* in 1/16 cell, from the cell that holds them */
    int d;                  /* in 1/16 of the values' unit */
    int xx, xy, yy, xd, yd; /* in 1/64 of cells times cells, or times 32 of the values' units */
} bm_moments;

/* Along a row, all that involves y is 0. */
enum { BM_ROW_WEIGHT, BM_ROW_X, BM_ROW_D, BM_ROW_XX, BM_ROW_XD, BM_ROW_MOMENTS };

enum {
    BM_MAX_VALUE_SPAN = INT16_MAX,   /* from the least value of a fit to its greatest */
    BM_MAX_CENTROID = (1 << 10) - 1, /* of x and y: 64 cells */
    BM_MAX_D_GAP = (1 << 15) - 1,    /* of two d in a covariance: 2048 units */
    BM_MAX_COVARIANCE = (1 << 18) - 1
};
/* The largest products: a difference of two covariances, or of two d, times a share. */
static_assert((int64_t)2 * BM_MAX_COVARIANCE * (1 << BM_SHARE_BITS) + (1 << BM_SHARE_BITS) <=
                      INT32_MAX &&
                  (int64_t)16 * BM_MAX_VALUE_SPAN * (1 << BM_SHARE_BITS) + (1 << BM_SHARE_BITS) <=
                      INT32_MAX,
              "the moments' products fit 32 bits");

BM_SHARED_INLINE bm_moments bm_moments_in_row(int weight, int x, int d, int xx, int xd)
{
    bm_moments moments = {weight, x, 0, d, xx, 0, 0, xd, 0};
    return moments;
}

BM_SHARED_INLINE bm_moments bm_moments_of_cell(int weight, int value)
{
    return bm_moments_in_row(weight, 0, 16 * value, 0, 0);
}

/* As the cell dx to the right and dy down sees them, across `edge`. */
BM_SHARED_INLINE bm_moments bm_carried(bm_moments moments, int edge, int dx, int dy)
{
    moments.weight -= edge;
    if (dx)
        moments.x = bm_clamp(moments.x - 16 * dx, -BM_MAX_CENTROID, BM_MAX_CENTROID);
    if (dy)
        moments.y = bm_clamp(moments.y - 16 * dy, -BM_MAX_CENTROID, BM_MAX_CENTROID);
    return moments;
}

BM_SHARED_INLINE int bm_mixed(int a, int b, int share_of_b)
{
    return a + bm_round_shift((b - a) * share_of_b, BM_SHARE_BITS);
}

BM_SHARED_INLINE int bm_covariance(int a, int b, int share_of_b, int between)
{
    return bm_clamp(bm_mixed(a, b, share_of_b) + between, -BM_MAX_COVARIANCE, BM_MAX_COVARIANCE);
}

/* The weight of the union of two sets, and the second one's share of it. */
typedef struct bm_union {
    int weight, share;
} bm_union;

BM_SHARED_INLINE bm_union bm_union_of(int a_weight, int b_weight)
{
    int lesser = bm_lesser_share(bm_abs(a_weight - b_weight));
    bm_union both = {bm_max(a_weight, b_weight) + bm_added_log(lesser),
                     b_weight > a_weight ? (1 << BM_SHARE_BITS) - lesser : lesser};
    return both;
}

/* Chan's formula for the union of two sets, of which b has the share s of the weight:
 *     mean = mean(a) + s * gap,                 gap = mean(b) - mean(a)
 *     cov  = (1 - s) * cov(a) + s * cov(b) + s * (1 - s) * gap * gap' */
BM_SHARED_INLINE bm_moments bm_merged_as(bm_moments a, bm_moments b, bm_union whole)
{
    int share = whole.share;
    int both = share * ((1 << BM_SHARE_BITS) - share) >> BM_SHARE_BITS;
    int gap_x = b.x - a.x;
    int gap_y = b.y - a.y;
    int gap_d = bm_clamp(b.d - a.d, -BM_MAX_D_GAP, BM_MAX_D_GAP);
    int weighted_x = bm_round_shift(both * gap_x, 8); /* in 1/256 cell: 14 bits */
    int weighted_y = bm_round_shift(both * gap_y, 8);
    bm_moments merged;
    merged.weight = whole.weight;
    merged.x = bm_mixed(a.x, b.x, share);
    merged.y = bm_mixed(a.y, b.y, share);
    merged.d = bm_mixed(a.d, b.d, share);
    merged.xx = bm_covariance(a.xx, b.xx, share, bm_round_shift(weighted_x * gap_x, 6));
    merged.xy = bm_covariance(a.xy, b.xy, share, bm_round_shift(weighted_x * gap_y, 6));
    merged.yy = bm_covariance(a.yy, b.yy, share, bm_round_shift(weighted_y * gap_y, 6));
    merged.xd = bm_covariance(a.xd, b.xd, share, bm_round_shift(weighted_x * gap_d, 11));
    merged.yd = bm_covariance(a.yd, b.yd, share, bm_round_shift(weighted_y * gap_d, 11));
    return merged;
}

BM_SHARED_INLINE bm_moments bm_merged(bm_moments a, bm_moments b)
{
    return bm_merged_as(a, b, bm_union_of(a.weight, b.weight));
}

/* ---- Facets ---- */

enum bm_facet_item {
    BM_FACET_VALUE,   /* at the cell's centre, in the values' units */
    BM_FACET_SLOPE_X, /* in 1/32 of those per cell */
    BM_FACET_SLOPE_Y,
    BM_FACET_SUPPORT, /* ln(all its weight / the cell's own) in 1/16 nat, less 64; to 128 */
    BM_FACET_ITEMS
};

typedef struct bm_facet {
    int value, slope_x, slope_y, support;
} bm_facet;

enum {
    BM_SLOPE_BITS = 10,
    BM_MAX_SLOPE = 4 << BM_SLOPE_BITS, /* 128 units per cell */
};

BM_SHARED_INLINE int bm_slope(int covariance, int variance)
{
    int limited = bm_clamp(covariance, -BM_MAX_COVARIANCE, BM_MAX_COVARIANCE);
    return bm_clamp(bm_quotient(limited * (1 << BM_SLOPE_BITS), variance), -BM_MAX_SLOPE,
                    BM_MAX_SLOPE);
}

/* The normal equations by elimination. The ridge keeps a facet that rests on few cells flat. */
BM_SHARED_INLINE bm_facet bm_fit_facet(bm_moments total, int own_weight, bm_range limits, int ridge)
{
    int xx = total.xx + ridge;
    int y_per_x = bm_slope(total.xy, xx);
    int d_per_x = bm_slope(total.xd, xx);
    int yy = bm_max(total.yy - bm_round_shift(y_per_x * total.xy, BM_SLOPE_BITS), 0) + ridge;
    bm_facet facet;
    facet.slope_y = bm_slope(total.yd - bm_round_shift(d_per_x * total.xy, BM_SLOPE_BITS), yy);
    facet.slope_x = bm_clamp(d_per_x - bm_round_shift(y_per_x * facet.slope_y, BM_SLOPE_BITS),
                             -BM_MAX_SLOPE, BM_MAX_SLOPE);
    int from_centroid = bm_round_shift(facet.slope_x * total.x + facet.slope_y * total.y, 5);
    facet.value = bm_clamp(bm_round_shift(total.d - from_centroid, 4), limits.min, limits.max);
    facet.support = bm_min((total.weight - own_weight) >> 6, 192) - 64;
    return facet;
}

/* ---- A whole fit ---- */

/* The inputs have an int16_t per cell. Only their data and stride are used, so they may be views of
 * interleaved item rows. The CPU reads the rows of `weights` and `column_edges` up to the next
 * multiple of 16 columns, which bm_take_plane leaves room for. Any values may be there, and in the
 * edges of the last column and row: they show in no cell. Nothing else is read beyond the grid. */
typedef struct bm_facet_fit {
    int columns, rows;         /* of cells; at least 1 */
    bmatch_plane values;       /* of either sign, at most BM_MAX_VALUE_SPAN apart */
    bmatch_plane weights;      /* logarithms */
    bmatch_plane row_edges;    /* what a weight loses between the cell and the one to its right, */
    bmatch_plane column_edges; /* and the one below; at least 0 */
    bmatch_plane row_moments;  /* between the two stages: int32_t, BM_ROW_MOMENTS rows per row */
    bmatch_plane facets;       /* the output: int16_t, BM_FACET_ITEMS rows per row of cells */
    bm_range limits;           /* of a facet's value */
    int ridge;                 /* added to the variances of x and y; at least 1 */
} bm_facet_fit;

/* Of a fit, or of anything else that holds its plane under the same name. */
#define BM_FACET_ROW(fit, y, item) BM_ROW(int16_t, &(fit)->facets, (y)*BM_FACET_ITEMS + (item))
#define BM_MOMENT_ROW(fit, y, item)                                                                \
    BM_ROW(int32_t, &(fit)->row_moments, (y)*BM_ROW_MOMENTS + (item))

/* Gives row_moments and facets their memory, for the fit's columns and rows. */
static inline void bm_take_facet_planes(bm_layout *layout, bm_facet_fit *fit)
{
    fit->row_moments =
        bm_take_plane(layout, BMATCH_U32, fit->columns, fit->rows * BM_ROW_MOMENTS, 0, 0);
    fit->facets = bm_take_plane(layout, BMATCH_U16, fit->columns, fit->rows * BM_FACET_ITEMS, 0, 0);
}

#endif
