/* What all parts of the dense flow share, for host and device code alike. */
#ifndef BM_FLOW_RULES_H
#define BM_FLOW_RULES_H

#include "base/texture.h"
#include "flow/fitted.h"
#include "flow/job.h"

/* ---- Texture ----
 *
 * A byte is bm_flow_texture_byte of the difference between the pixel at bm_texture_offset and the
 * pixel itself, in quarters of a grey level. Level 0 is first blurred by (1 2 1) x (1 2 1) / 16,
 * rounded to those quarters; the blur reaches beyond the frame as the luma does. */

enum { BM_TEXTURE_MIDDLE = 40, BM_MOST_TEXTURE_BYTE = 2 * BM_TEXTURE_MIDDLE };

/* Coarse levels have little noise, so hardly more than the sign of a difference is kept. */
BM_SHARED int bm_texture_clip(int level)
{
    return level == 0 ? BM_FINEST_CLIP : level == 1 ? BM_FINE_CLIP : BM_COARSE_CLIP;
}

BM_SHARED int bm_texture_gain(int clip) { return 16 * BM_TEXTURE_MIDDLE / clip; }

BM_SHARED int bm_flow_texture_byte(int difference, int clip)
{
    return BM_TEXTURE_MIDDLE +
           bm_round_shift(bm_clamp(difference, -clip, clip) * bm_texture_gain(clip), 4);
}

/* ---- Nodes ---- */

/* The latest vector of a node, which may lie outside the grid. */
BM_SHARED_INLINE bm_vector bm_node_vector(const bm_node_grid *grid, int column, int row)
{
    column = bm_clamp(column, 0, grid->columns - 1);
    row = bm_clamp(row, 0, grid->rows - 1);
    return bm_vector_of(BM_LATEST_ROW(grid, row, BM_NODE_X)[column],
                        BM_LATEST_ROW(grid, row, BM_NODE_Y)[column]);
}

/* Of |dx| and |dy| of a node's vector. */
BM_SHARED_INLINE int bm_node_limit(const bm_flow_level *level)
{
    return level->radius << BM_NODE_BITS;
}

BM_SHARED_INLINE bm_vector bm_whole_pixels(bm_vector v)
{
    return bm_vector_of(bm_round_shift(v.x, BM_NODE_BITS), bm_round_shift(v.y, BM_NODE_BITS));
}

/* How the flow changes around a node: xy is the change of dx with y. They count 1/32 of a vector's
 * unit per node, so BM_UNIT_SLOPE is a pixel per pixel. */
typedef struct bm_slopes {
    int xx, xy, yx, yy;
} bm_slopes;

enum {
    BM_NODE_SLOPE_BITS = 5,
    BM_UNIT_SLOPE = 1 << (BM_NODE_SLOPE_BITS + BM_NODE_BITS + BM_NODE_SPACING_BITS)
};

/* `v` carried along the slopes, for (x, y) / 2^bits nodes. */
BM_SHARED_INLINE bm_vector bm_along_slopes(bm_vector v, bm_slopes slopes, int x, int y, int bits)
{
    bits += BM_NODE_SLOPE_BITS;
    return bm_vector_of(v.x + bm_round_shift(slopes.xx * x + slopes.xy * y, bits),
                        v.y + bm_round_shift(slopes.yx * x + slopes.yy * y, bits));
}

/* ---- Claims ----
 *
 * A node whose centre lands in a cell of its grid claims that cell, and the least claim stays. So a
 * cell's claim is the best match that arrives there: the flow turned round. */

enum { BM_NO_CLAIM = INT32_MAX, BM_CLAIM_BITS = 11, BM_CLAIM_COST_SHIFT = 6 };
static_assert(BM_MAX_FLOW_RADIUS < 1 << (BM_CLAIM_BITS - 1), "a claim holds any vector");

/* From the top: the cost, and dy and dx in whole pixels. Costs are under 2^15. */
BM_SHARED_INLINE int bm_claim(bm_vector v, int cost)
{
    const int bias = 1 << (BM_CLAIM_BITS - 1);
    const bm_vector whole = bm_whole_pixels(v);
    return (cost >> BM_CLAIM_COST_SHIFT << BM_CLAIM_BITS | (whole.y + bias)) << BM_CLAIM_BITS |
           (whole.x + bias);
}

BM_SHARED_INLINE bm_vector bm_claimed_vector(int claim)
{
    const int bias = 1 << (BM_CLAIM_BITS - 1), mask = (1 << BM_CLAIM_BITS) - 1;
    return bm_vector_of(((claim & mask) - bias) * (1 << BM_NODE_BITS),
                        ((claim >> BM_CLAIM_BITS & mask) - bias) * (1 << BM_NODE_BITS));
}

/* The cell that a node's centre lands in. */
BM_SHARED_INLINE bm_vector bm_landing(int column, int row, bm_vector v)
{
    const int bits = BM_NODE_BITS + BM_NODE_SPACING_BITS;
    return bm_vector_of(column + bm_round_shift(v.x, bits), row + bm_round_shift(v.y, bits));
}

BM_SHARED_INLINE bool bm_in_grid(const bm_node_grid *grid, bm_vector cell)
{
    return ((unsigned)cell.x < (unsigned)grid->columns) & ((unsigned)cell.y < (unsigned)grid->rows);
}

BM_SHARED_INLINE bm_vector bm_nearest_cell(const bm_node_grid *grid, bm_vector cell)
{
    return bm_vector_of(bm_clamp(cell.x, 0, grid->columns - 1),
                        bm_clamp(cell.y, 0, grid->rows - 1));
}

#endif
