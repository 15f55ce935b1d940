/* How far a pixel's vector can be trusted, for host and device code alike.
 *
 * STATUS follows each pixel's finished vector into B, from where B's node on level 1 leads back.
 * How far that may miss depends on the pixel's own node, on the finest level. */
#ifndef BM_FLOW_STATUS_RULES_H
#define BM_FLOW_STATUS_RULES_H

#include "flow/check_rules.h"

enum {
    BM_BACKWARD_CELL_BITS = BM_NODE_SPACING_BITS + 1,

    /* As |dx| + |dy|, in 1/32 pixel. */
    BM_WEAK_MISS = 112,
    BM_STRONG_MISS = 256
};

typedef struct bm_allowance {
    int most_miss; /* -1 where there is nothing to match */
    int status;    /* of a pixel that misses by more */
} bm_allowance;

BM_SHARED_INLINE bm_allowance bm_node_allowance(int cost, int activity, int state)
{
    const int most_miss = bm_choose(bm_is_weak(cost, activity), BM_WEAK_MISS, BM_STRONG_MISS);
    bm_allowance allowance = {
        bm_choose(state == BM_BLANK_NODE, -1, most_miss),
        bm_choose(state == BMATCH_PIXEL_OCCLUDED, BMATCH_PIXEL_OCCLUDED, BMATCH_PIXEL_AMBIGUOUS)};
    return allowance;
}

/* A finished dx or dy, in the field's units. */
BM_SHARED_INLINE int bm_from_flow(float pixels) { return (int)(pixels * (1 << BM_FIELD_BITS)); }

BM_SHARED_INLINE bm_vector bm_pixel_landing(int x, int y, bm_vector v)
{
    return bm_vector_of(x + bm_round_shift(v.x, BM_FIELD_BITS),
                        y + bm_round_shift(v.y, BM_FIELD_BITS));
}

/* B's node for a landing, which may be outside the frame. */
BM_SHARED_INLINE bm_vector bm_backward_cell(const bm_node_grid *backward, bm_vector landing)
{
    return bm_nearest_cell(backward, bm_vector_of(landing.x >> BM_BACKWARD_CELL_BITS,
                                                  landing.y >> BM_BACKWARD_CELL_BITS));
}

/* `returned` is that node's vector. Of a blank pixel, not even its leaving the frame is known. */
BM_SHARED_INLINE int bm_pixel_status(bm_allowance allowance, bm_vector v, bm_vector landing,
                                     bm_vector returned, int width, int height)
{
    const int scale = 2 << (BM_FIELD_BITS - BM_NODE_BITS);
    const int miss = bm_abs(v.x + scale * returned.x) + bm_abs(v.y + scale * returned.y);
    const int leaves =
        ((unsigned)landing.x >= (unsigned)width) | ((unsigned)landing.y >= (unsigned)height);
    return bm_choose(leaves & (allowance.most_miss >= 0), BMATCH_PIXEL_OUT_OF_VIEW,
                     bm_choose(miss > allowance.most_miss, allowance.status, BMATCH_PIXEL_MATCHED));
}

#endif
