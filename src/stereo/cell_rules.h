/* The definition of the stages that judge an SGM level's match, by cells of 4x4 pixels.
 *
 * ACTIVITY. What a wrong match would cost: in each view, the sum of the pixel costs between
 *   (x - 1, y) and (x + 2, y) on rows 0 and 2 of the cell. A pair with an unusable pixel counts 0.
 * POOL. The cues below, over the cell's 16 pixels; and the level's noise.
 * RATE. From those of a cell and its neighbours, its ratings. Each is a sum of cues times constants
 *   from fitted.h, and stands for a logarithm: of a weight, or of odds. */
#ifndef BM_STEREO_CELL_RULES_H
#define BM_STEREO_CELL_RULES_H

#include "facets/rules.h"
#include "stereo/fitted.h"
#include "stereo/rules.h"

enum { BM_CELL = 4, BM_CELL_PIXELS = BM_CELL * BM_CELL };

BM_SHARED bool bm_has_cells(const bm_stereo_settings *settings)
{
    return settings->method == BM_SGM && !settings->raw;
}

BM_SHARED int bm_cells_across(const bm_stereo_level *level)
{
    return bm_divide_up(level->width, BM_CELL);
}
BM_SHARED int bm_cells_down(const bm_stereo_level *level)
{
    return bm_divide_up(level->height, BM_CELL);
}

/* Item `item` of the cells of row y, in a plane with `items` per cell. */
#define BM_CELL_ROW(type, plane, items, y, item) BM_ROW(type, plane, (y) * (items) + (item))
#define BM_CUE_ROW(cells, y, cue) BM_CELL_ROW(int16_t, &(cells)->cues, BM_CUES, y, cue)
#define BM_RATING_ROW(cells, y, rating)                                                            \
    BM_CELL_ROW(int16_t, &(cells)->ratings, BM_RATINGS, y, rating)

/* ---- Activity and pool ---- */

enum { BM_ACTIVITY_LEFT = 1, BM_ACTIVITY_RIGHT = 2, BM_ACTIVITY_ROW_STEP = 2 };

enum bm_cue {
    BM_CUE_VALUE,         /* the map's mean, rounded */
    BM_CUE_SPAN,          /* its greatest value less its least */
    BM_CUE_LUMA,          /* bm_cell_luma */
    BM_CUE_COST,          /* the sum of `cost` */
    BM_CUE_CERTAINTY,     /* the sum of `certainty` */
    BM_CUE_OCCLUDED,      /* how many pixels are occluded or out of view */
    BM_CUE_ACTIVITY,      /* the lesser of the cell's own and that of bm_partner_cell */
    BM_CUE_SHOWS_COARSER, /* bm_shows_coarser */
    BM_CUES
};

/* The guide's value without its wrapping, from the sum of luma >> 3 over the cell's 2x2 pixels of
 * `half`. */
BM_SHARED int bm_cell_luma(int sum, int gain) { return 2 * sum * gain >> 16; }

/* The cell of the other view at which the centre of cell x looks. */
BM_SHARED_INLINE int bm_partner_cell(const bm_disparity_map *map, int cells_across, int x,
                                     int value)
{
    int disparity = map->range.min + bm_round_shift(value, map->fraction_bits);
    return bm_clamp((BM_CELL * x + BM_CELL / 2 - disparity) >> 2, 0, cells_across - 1);
}

/* A level's noise is the mean cost of its matches, so it also rises with blur, compression and
 * unequal cameras. Cells that are clipped, masked or mostly unmatched would say nothing of it. */
enum { BM_NOISE_COSTS, BM_NOISE_CELLS, BM_NOISE_SUMS };
enum {
    BM_NOISE_COST_SHIFT = 4, /* of a cell's cost, so that the cells of any image fit the sum */
    BM_NOISE_CERTAINTY = 32 * BM_CELL_PIXELS
};

BM_SHARED_INLINE bool bm_shows_noise(int activity, int certainty)
{
    return activity > 0 && certainty >= BM_NOISE_CERTAINTY;
}

/* In 1/16 of a window cost. */
BM_SHARED int bm_noise(const bm_cells *cells)
{
    const uint32_t *sums = BM_ROW(const uint32_t, &cells->noise, 0);
    if (sums[BM_NOISE_CELLS] == 0)
        return 0;
    return (int)(((uint64_t)sums[BM_NOISE_COSTS] << BM_NOISE_COST_SHIFT) / sums[BM_NOISE_CELLS]);
}

/* ---- Rate ---- */

enum bm_rating {
    BM_RATING_WEIGHT,      /* of the cell's value in the facets around it */
    BM_RATING_ROW_EDGE,    /* what a weight loses between the cell and the one to its right, */
    BM_RATING_COLUMN_EDGE, /* and the one below */
    BM_RATING_PULL,        /* the cell's part of the odds that its facet beats its pixels, */
    BM_RATING_TRUST,       /* and that they end up right; or one of the two below */
    BM_RATINGS
};

/* A cell whose match is no better than a wrong one. Occlusion explains that; otherwise its pixels
 * are blank, clipped or noise alone, or their partners are. */
enum { BM_NOTHING_TO_MATCH = INT16_MIN, BM_HIDDEN_CELL };

enum {
    BM_MAX_RATING = 16 * BM_NAT,
    BM_WRONG_MATCH = 128, /* the mismatch where the cost is that of a wrong match */
    /* The mismatch over 3x3 cells from which there is nothing to match. Noise alone, where the best
     * of some wrong matches wins, seldom stays under the first. The second is for a faint surface
     * that shows on the coarser level, where the noise is half. */
    BM_NO_MATCH = 104,
    BM_NO_FAINT_MATCH = 144
};

/* Whether the coarser level found something to match at cell (x, y) of this one: around its own
 * cell there, and in it. */
BM_SHARED_INLINE bool bm_shows_coarser(const bm_cells *coarser, int x, int y)
{
    if (!coarser->ratings.data)
        return false;
    return (BM_RATING_ROW(coarser, y / 2, BM_RATING_TRUST)[x / 2] > BM_HIDDEN_CELL) &
           (2 * BM_CUE_ROW(coarser, y / 2, BM_CUE_COST)[x / 2] <
            9 * BM_CUE_ROW(coarser, y / 2, BM_CUE_ACTIVITY)[x / 2]);
}

/* 128 * cost / the cost of a wrong match, up to 192, from the sums over some cells. Activity has 8
 * pixel costs, and the cost 16 windows at 9/4: hence 9/2. The floor takes blank cells to 128. */
BM_SHARED_INLINE int bm_mismatch(int cost, int activity, int cells)
{
    int floor = BM_MISMATCH_FLOOR * cells;
    return bm_min(bm_quotient(BM_WRONG_MATCH * (2 * cost + floor), 9 * activity + floor), 192);
}

/* The cues of three rows of cells, clamped at the top and the bottom. */
typedef struct bm_cue_rows {
    const int16_t *above, *own, *below; /* each at its first cue */
    ptrdiff_t cue_step;
    int to_32nds; /* the shift that takes the map's units to 1/32 pixel */
    int noise;    /* as a cue */
} bm_cue_rows;

BM_SHARED_INLINE bm_cue_rows bm_cue_rows_at(const bm_stereo_level *level, int y)
{
    bm_cue_rows rows;
    rows.above = BM_CUE_ROW(&level->cells, bm_max(y - 1, 0), 0);
    rows.own = BM_CUE_ROW(&level->cells, y, 0);
    rows.below = BM_CUE_ROW(&level->cells, bm_min(y + 1, bm_cells_down(level) - 1), 0);
    rows.cue_step = level->cells.cues.stride / 2;
    rows.to_32nds = BM_MAX_FRACTION_BITS - level->matched.fraction_bits;
    rows.noise = bm_clamp(bm_noise(&level->cells) - 160, -128, 128);
    return rows;
}

BM_SHARED_INLINE int bm_cue(const bm_cue_rows *rows, const int16_t *cell, int cue)
{
    return cell[cue * rows->cue_step];
}

BM_SHARED_INLINE int bm_column_sum(const bm_cue_rows *rows, ptrdiff_t x, int cue)
{
    return bm_cue(rows, rows->above + x, cue) + bm_cue(rows, rows->own + x, cue) +
           bm_cue(rows, rows->below + x, cue);
}

BM_SHARED_INLINE int bm_sum_3x3(const bm_cue_rows *rows, ptrdiff_t left, ptrdiff_t x,
                                ptrdiff_t right, int cue)
{
    return bm_column_sum(rows, left, cue) + bm_column_sum(rows, x, cue) +
           bm_column_sum(rows, right, cue);
}

/* About 16 * log2(1 + x), in four straight pieces: 0 to 128, which it reaches at 256. */
BM_SHARED_INLINE int bm_log_scale(int x)
{
    return 8 * bm_min(x, 4) + 2 * bm_min(x, 16) + (bm_min(x, 64) >> 1) + (bm_min(x, 256) >> 3);
}

/* The cues that enter a rating run from about -64 to 64. */
BM_SHARED_INLINE int bm_log_cue(int x) { return bm_log_scale(x) - 64; }
BM_SHARED_INLINE int bm_certainty_cue(int sum) { return (sum >> 5) - 64; }

/* From constants in 1/64 nat, of which `products` has each times its cue. */
BM_SHARED_INLINE int bm_rating(int constant, int products)
{
    return bm_clamp(16 * constant + (products >> 2), -BM_MAX_RATING, BM_MAX_RATING);
}

/* Surfaces part where luma or disparity steps. A step in disparity is believed as far as both cells
 * are certain; in noise, steps of either kind arise by chance. */
BM_SHARED_INLINE int bm_edge(const bm_cue_rows *rows, const int16_t *a, const int16_t *b,
                             int constant, int wide_mismatch)
{
    int luma_step = bm_abs(bm_cue(rows, a, BM_CUE_LUMA) - bm_cue(rows, b, BM_CUE_LUMA));
    int value_step = bm_abs(bm_cue(rows, a, BM_CUE_VALUE) - bm_cue(rows, b, BM_CUE_VALUE));
    int certainty = bm_cue(rows, a, BM_CUE_CERTAINTY) + bm_cue(rows, b, BM_CUE_CERTAINTY);
    int products = BM_EDGE_LUMA_STEP * bm_log_cue(2 * luma_step) +
                   BM_EDGE_VALUE_STEP * bm_log_cue(value_step << rows->to_32nds >> 1) +
                   BM_EDGE_CERTAINTY * bm_certainty_cue(certainty >> 1) +
                   BM_EDGE_WIDE_MISMATCH * wide_mismatch + BM_EDGE_NOISE * rows->noise;
    return BM_LEAST_EDGE + bm_softplus(bm_rating(constant, products));
}

typedef struct bm_ratings {
    int weight, row_edge, column_edge, pull, trust;
} bm_ratings;

/* Of the cell in column x; `left` and `right` are its neighbours', clamped at the edges. */
BM_SHARED_INLINE bm_ratings bm_rate_cell(const bm_cue_rows *rows, ptrdiff_t left, ptrdiff_t x,
                                         ptrdiff_t right)
{
    const int16_t *cell = rows->own + x;
    int own_activity = bm_cue(rows, cell, BM_CUE_ACTIVITY);
    int wide = bm_mismatch(bm_sum_3x3(rows, left, x, right, BM_CUE_COST),
                           bm_sum_3x3(rows, left, x, right, BM_CUE_ACTIVITY), 9);
    int mismatch = bm_mismatch(bm_cue(rows, cell, BM_CUE_COST), own_activity, 1) - 64;
    int wide_mismatch = wide - 64;
    int certainty = bm_certainty_cue(bm_cue(rows, cell, BM_CUE_CERTAINTY));
    int span = bm_log_cue(bm_cue(rows, cell, BM_CUE_SPAN) << rows->to_32nds >> 1);

    bm_ratings rated;
    /* A value counts if its match is good and sure. */
    rated.weight = bm_rating(0, BM_WEIGHT_MISMATCH * mismatch + BM_WEIGHT_CERTAINTY * certainty);
    rated.row_edge = bm_edge(rows, cell, rows->own + right, BM_ROW_EDGE, wide_mismatch);
    rated.column_edge = bm_edge(rows, cell, rows->below + x, BM_COLUMN_EDGE, wide_mismatch);
    /* Noisy pixels give way to their facet, the more as the cell has had a say in it; but not where
     * one plane cannot fit the cell. */
    rated.pull =
        bm_rating(BM_PULL, BM_PULL_WIDE_MISMATCH * wide_mismatch + BM_PULL_CERTAINTY * certainty +
                               BM_PULL_SPAN * span + BM_PULL_NOISE * rows->noise);
    int trust = bm_rating(BM_TRUST, BM_TRUST_WIDE_MISMATCH * wide_mismatch +
                                        BM_TRUST_CELL_CERTAINTY * certainty);
    bool hidden = 2 * bm_sum_3x3(rows, left, x, right, BM_CUE_OCCLUDED) >= 9 * BM_CELL_PIXELS;
    int no_trust = hidden ? BM_HIDDEN_CELL : BM_NOTHING_TO_MATCH;
    int no_match = bm_cue(rows, cell, BM_CUE_SHOWS_COARSER) ? BM_NO_FAINT_MATCH : BM_NO_MATCH;
    rated.trust = ((wide >= no_match) | (own_activity == 0)) ? no_trust : trust;
    return rated;
}

#endif
