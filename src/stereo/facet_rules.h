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
 *   columns' own moments, and the columns' totals give the facets.
 * PULL. Each pixel moves toward its cell's facet, and gets its final state and confidence.
 * UPSAMPLE. In a coarse job, a pixel takes the results of one of the four nearest pixels of
 *   level 1: the nearest in the guide, and of equals the first of its own, the one beside, the one
 *   above or below, and the diagonal one. */
#ifndef BM_STEREO_FACET_RULES_H
#define BM_STEREO_FACET_RULES_H

#include "stereo/cell_rules.h"

/* ---- Spread ---- */

/* Means and covariances need the same bits whatever the weights are, which sums would not. */
typedef struct bm_moments {
    int weight;             /* its logarithm */
    int x, y;               /* in 1/16 cell, from the cell that holds them */
    int d;                  /* in 1/16 of the map's unit */
    int xx, xy, yy, xd, yd; /* in 1/64 of cells times cells, or times 32 of the map's units */
} bm_moments;

/* Along a row, all that involves y is 0. */
enum { BM_ROW_WEIGHT, BM_ROW_X, BM_ROW_D, BM_ROW_XX, BM_ROW_XD, BM_ROW_MOMENTS };

enum {
    BM_MAX_CENTROID = (1 << 10) - 1, /* of x and y: 64 cells */
    BM_MAX_D_GAP = (1 << 15) - 1,    /* of two d in a covariance: 64 pixels */
    BM_MAX_COVARIANCE = (1 << 18) - 1
};
/* The largest products: a difference of two covariances, or of two d, times a share. */
static_assert((int64_t)2 * BM_MAX_COVARIANCE * (1 << BM_SHARE_BITS) + (1 << BM_SHARE_BITS) <=
                      INT32_MAX &&
                  (int64_t)16 * BM_REJECTED * (1 << BM_SHARE_BITS) + (1 << BM_SHARE_BITS) <=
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

/* Chan's formula for the union of two sets, of which b has the share s of the weight:
 *     mean = mean(a) + s * gap,                 gap = mean(b) - mean(a)
 *     cov  = (1 - s) * cov(a) + s * cov(b) + s * (1 - s) * gap * gap' */
BM_SHARED_INLINE bm_moments bm_merged(bm_moments a, bm_moments b)
{
    const int whole = 1 << BM_SHARE_BITS;
    int lesser = bm_lesser_share(bm_abs(a.weight - b.weight));
    int share = b.weight > a.weight ? whole - lesser : lesser;
    int both = lesser * (whole - lesser) >> BM_SHARE_BITS;
    int gap_x = b.x - a.x;
    int gap_y = b.y - a.y;
    int gap_d = bm_clamp(b.d - a.d, -BM_MAX_D_GAP, BM_MAX_D_GAP);
    int weighted_x = bm_round_shift(both * gap_x, 8); /* in 1/256 cell: 14 bits */
    int weighted_y = bm_round_shift(both * gap_y, 8);
    bm_moments merged;
    merged.weight = bm_max(a.weight, b.weight) + bm_added_log(lesser);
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

enum bm_facet_item {
    BM_FACET_VALUE,   /* at the cell's centre, in the map's units */
    BM_FACET_SLOPE_X, /* in 1/128 of those per pixel */
    BM_FACET_SLOPE_Y,
    BM_FACET_SUPPORT, /* the logarithm of all its weight over the cell's own, as a cue */
    BM_FACET_ITEMS
};

#define BM_FACET_ROW(cells, y, item) BM_CELL_ROW(int16_t, &(cells)->facets, BM_FACET_ITEMS, y, item)

typedef struct bm_facet {
    int value, slope_x, slope_y, support;
} bm_facet;

enum {
    BM_SLOPE_BITS = 10,
    BM_MAX_SLOPE = 4 << BM_SLOPE_BITS, /* one disparity per pixel, at 5 bits of fraction */
};

BM_SHARED_INLINE int bm_slope(int covariance, int variance)
{
    int limited = bm_clamp(covariance, -BM_MAX_COVARIANCE, BM_MAX_COVARIANCE);
    return bm_clamp(bm_quotient(limited * (1 << BM_SLOPE_BITS), variance), -BM_MAX_SLOPE,
                    BM_MAX_SLOPE);
}

/* The normal equations by elimination. The ridge keeps a facet that rests on few cells flat. */
BM_SHARED_INLINE bm_facet bm_fit_facet(bm_moments total, int own_weight, int greatest_value)
{
    int xx = total.xx + BM_RIDGE;
    int y_per_x = bm_slope(total.xy, xx);
    int d_per_x = bm_slope(total.xd, xx);
    int yy = bm_max(total.yy - bm_round_shift(y_per_x * total.xy, BM_SLOPE_BITS), 0) + BM_RIDGE;
    bm_facet facet;
    facet.slope_y = bm_slope(total.yd - bm_round_shift(d_per_x * total.xy, BM_SLOPE_BITS), yy);
    facet.slope_x = bm_clamp(d_per_x - bm_round_shift(y_per_x * facet.slope_y, BM_SLOPE_BITS),
                             -BM_MAX_SLOPE, BM_MAX_SLOPE);
    int from_centroid = bm_round_shift(facet.slope_x * total.x + facet.slope_y * total.y, 5);
    facet.value = bm_clamp(bm_round_shift(total.d - from_centroid, 4), 0, greatest_value);
    facet.support = bm_min((total.weight - own_weight) >> 6, 192) - 64;
    return facet;
}

/* ---- Pull ---- */

/* Odds are in 1/256 nat here, so that all fits 16 bits: a rating >> 2, or a constant times a cue
 * from 0 to 128, >> 4. */
enum {
    BM_PULL_RAMP = 1024,    /* the pull grows from none to all over 4 nats, around even odds */
    BM_CONFIDENCE_SHIFT = 3 /* 32 steps per nat */
};

BM_SHARED_INLINE int bm_odds_term(int constant, int cue) { return constant * cue >> 4; }

/* What all pixels of a cell start from. */
BM_SHARED_INLINE int bm_cell_pull(int rating, int support)
{
    return (rating >> 2) + bm_odds_term(BM_PULL_SUPPORT, support) + BM_PULL_RAMP / 2;
}

BM_SHARED_INLINE int bm_cell_trust(int rating, int support)
{
    return rating <= BM_HIDDEN_CELL ? rating
                                    : (rating >> 2) + bm_odds_term(BM_TRUST_SUPPORT, support);
}

/* The facet at pixel (i, j) of its cell. */
BM_SHARED int bm_facet_at(bm_facet facet, int i, int j, int greatest_value)
{
    int rise = bm_round_shift(facet.slope_x * (2 * i - 3) + facet.slope_y * (2 * j - 3), 8);
    return bm_clamp(facet.value + rise, 0, greatest_value);
}

/* Of a difference in the map's units. */
BM_SHARED int bm_distance_cue(int difference, int fraction_bits)
{
    return bm_log_scale(bm_min(bm_abs(difference), 512) << (BM_MAX_FRACTION_BITS - fraction_bits) >>
                        1);
}

/* A pixel before the pull and after it. */
typedef struct bm_pixel {
    int value, state, confidence;
} bm_pixel;

/* `pixel` has its median, its state and its certainty; `winner` is its own match. A pixel far from
 * its facet may lie on another surface, so it is pulled less. One that ends far from its own match
 * is trusted less. */
BM_SHARED bm_pixel bm_pull_pixel(bm_pixel pixel, int winner, int facet, int cell_pull,
                                 int cell_trust, int fraction_bits)
{
    int gap = facet - pixel.value;
    int distance = bm_distance_cue(gap, fraction_bits);
    int certainty = pixel.confidence >> 1;
    int odds = cell_pull + bm_odds_term(BM_PULL_DISTANCE, distance);
    pixel.value += bm_round_shift(gap * bm_clamp(odds, 0, BM_PULL_RAMP - 1), 10);

    int trust = cell_trust + bm_odds_term(BM_TRUST_CERTAINTY, certainty) +
                bm_odds_term(BM_TRUST_MOVED, bm_distance_cue(pixel.value - winner, fraction_bits));
    bool seen = pixel.state != BMATCH_PIXEL_OUT_OF_VIEW && pixel.state != BMATCH_PIXEL_MASKED;
    if ((pixel.state == BMATCH_PIXEL_MATCHED && trust < 0) ||
        (seen && cell_trust == BM_NOTHING_TO_MATCH))
        pixel.state = BMATCH_PIXEL_AMBIGUOUS;
    pixel.confidence =
        pixel.state == BMATCH_PIXEL_MATCHED ? bm_min(1 + (trust >> BM_CONFIDENCE_SHIFT), 255) : 0;
    return pixel;
}

/* ---- Upsample ---- */

/* The results of a pixel of level 1, for one of level 0. A mask grows when it is halved; the pixels
 * that it has grown over had nothing to match. */
BM_SHARED bm_pixel bm_upsampled_pixel(const bm_stereo_level *level, bm_pixel coarse, bool masked)
{
    int bits = level->matched.fraction_bits;
    bm_pixel pixel = coarse;
    pixel.value = bm_clamp((2 * coarse.value >> (level->coarser.fraction_bits - bits)) +
                               bm_coarser_origin(level) * (1 << bits),
                           0, bm_greatest_value(&level->matched));
    if (masked || coarse.state == BMATCH_PIXEL_MASKED) {
        pixel.state = masked ? BMATCH_PIXEL_MASKED : BMATCH_PIXEL_AMBIGUOUS;
        pixel.confidence = 0;
    }
    return pixel;
}

#endif
