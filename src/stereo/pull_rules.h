/* The definition of the stages that correct an SGM level's map by its cells' facets.
 *
 * FACETS. The fit of facets/rules.h, to the cells' values, with their ratings' weights and edges.
 * PULL. Each pixel moves toward its cell's facet, and gets its final state and confidence.
 * UPSAMPLE. In a coarse job, a pixel takes the results of one of the four nearest pixels of
 *   level 1: the nearest in the guide, and of equals the first of its own, the one beside, the one
 *   above or below, and the diagonal one. */
#ifndef BM_STEREO_PULL_RULES_H
#define BM_STEREO_PULL_RULES_H

#include "stereo/cell_rules.h"

/* ---- Facets ---- */

static_assert((int)BM_REJECTED <= (int)BM_MAX_VALUE_SPAN, "the fit takes any map's values");

/* One item of all cells, as a plane of its own. */
static inline bmatch_plane bm_item_plane(bmatch_plane plane, int items, int item)
{
    plane.data = BM_ROW(char, &plane, item);
    plane.stride *= items;
    plane.height /= items;
    return plane;
}

static inline bm_facet_fit bm_fit_of_level(const bm_stereo_level *level)
{
    const bm_cells *cells = &level->cells;
    bm_facet_fit fit;
    fit.columns = bm_cells_across(level);
    fit.rows = bm_cells_down(level);
    fit.values = bm_item_plane(cells->cues, BM_CUES, BM_CUE_VALUE);
    fit.weights = bm_item_plane(cells->ratings, BM_RATINGS, BM_RATING_WEIGHT);
    fit.row_edges = bm_item_plane(cells->ratings, BM_RATINGS, BM_RATING_ROW_EDGE);
    fit.column_edges = bm_item_plane(cells->ratings, BM_RATINGS, BM_RATING_COLUMN_EDGE);
    fit.row_moments = cells->row_moments;
    fit.facets = cells->facets;
    fit.limits.min = 0;
    fit.limits.max = bm_greatest_value(&level->matched);
    fit.ridge = BM_RIDGE;
    return fit;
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
