/* Which nodes to trust, and what becomes of the others, for host and device code alike.
 *
 * CHECK gives each node bm_node_state. Above level 0, it also writes the inputs of the facets of dx
 * and of dy (facets/rules.h): its vector or bm_camera_vote, bm_node_weight and bm_node_edge.
 *
 * FILL makes those facets the node's prior and slopes (bm_node_slope). A node that is not matched
 * takes the prior as its vector. So a surface goes on, slanted as it is, under an object that hides
 * it and beyond the edge of the frame. Level 0 has no facets of its own: there only the blank nodes
 * change, and take the prior that they have. */
#ifndef BM_FLOW_CHECK_RULES_H
#define BM_FLOW_CHECK_RULES_H

#include "flow/rules.h"

/* What the grids hold in bm_nearest_cell to a node's bm_landing. */
typedef struct bm_arrival {
    bool in_grid;
    int claim;          /* in the node's own grid */
    bm_vector returned; /* the vector in the other frame's; on level 0, which has none, -v */
} bm_arrival;

enum { BM_WEAK_COST_FLOOR = 200, BM_WEAK_SIXTEENTHS = 13, BM_BLANK_CONTRAST = 2 };

/* A match is weak where it costs about as much as one that is a pixel off. */
BM_SHARED_INLINE int bm_is_weak(int cost, int activity)
{
    return 16 * (cost + BM_WEAK_COST_FLOOR) > BM_WEAK_SIXTEENTHS * activity;
}

/* A node's contrast is the greatest less the least of 3x3 pixels of `node_luma`, this far apart.
 * There noise has averaged out. */
BM_SHARED_INLINE int bm_contrast_spacing(int level) { return level == 0 ? 2 : 1; }

BM_SHARED_INLINE int bm_is_blank(int cost, int activity, int contrast)
{
    return bm_is_weak(cost, activity) & (contrast <= BM_BLANK_CONTRAST);
}

/* A node is ambiguous where the way back misses it. It is hidden where a better match of another
 * motion takes its place; above level 0, where a surface that shrinks does that to itself, the way
 * back must miss it too. */
BM_SHARED_INLINE int bm_node_state(bm_vector v, int blank, bm_arrival arrival, int level)
{
    const int miss = bm_abs(v.x + arrival.returned.x) + bm_abs(v.y + arrival.returned.y);
    const int ambiguous = miss > (level > 1 ? BM_RETURN_TOLERANCE : BM_FINE_RETURN_TOLERANCE) +
                                     ((bm_abs(v.x) + bm_abs(v.y)) * BM_RETURN_SHARE >> 8);
    const int hidden = (bm_distance(v, bm_claimed_vector(arrival.claim)) > BM_CLAIM_TOLERANCE) &
                       ((level == 0) | ambiguous);
    const int state = bm_choose(hidden, BMATCH_PIXEL_OCCLUDED, ambiguous * BMATCH_PIXEL_AMBIGUOUS);
    return bm_choose(blank, BM_BLANK_NODE,
                     bm_choose(arrival.in_grid, state, BMATCH_PIXEL_OUT_OF_VIEW));
}

/* The value of a node that is not matched: it votes, very weakly, for the camera's motion. That
 * decides only where edges cut off all matches, as in a blank sky. */
BM_SHARED bm_vector bm_camera_vote(bm_vector camera, int frame, const bm_flow_level *level)
{
    const int sign = frame ? -1 : 1;
    return bm_confine(bm_vector_of(bm_round_shift(sign * camera.x, level->index),
                                   bm_round_shift(sign * camera.y, level->index)),
                      bm_node_limit(level));
}

enum { BM_MOST_BEND = 64 };

/* How far a vector lies from the line through its two neighbours. */
BM_SHARED_INLINE int bm_bend(bm_vector before, bm_vector v, bm_vector after)
{
    return bm_min(bm_abs(before.x + after.x - 2 * v.x) + bm_abs(before.y + after.y - 2 * v.y),
                  BM_MOST_BEND);
}

/* Its logarithm, in 1/BM_NAT. The roughness is the bend along the row plus that along the column.
 */
BM_SHARED_INLINE int bm_node_weight(int state, int roughness)
{
    return -BM_ROUGHNESS_LOSS * roughness -
           bm_choose(state == BM_BLANK_NODE, BM_BLANK_LOSS,
                     (state != BMATCH_PIXEL_MATCHED) * BM_REJECTED_LOSS);
}

/* What a weight loses between two nodes of that luma. */
BM_SHARED_INLINE int bm_node_edge(int luma, int next_luma)
{
    return bm_min(BM_NODE_EDGE_PER_LUMA * bm_abs(luma - next_luma), BM_MOST_NODE_EDGE);
}

/* A facet's slopes have a node's units already. */
BM_SHARED_INLINE int bm_node_slope(int facet_slope)
{
    return bm_clamp(facet_slope, -BM_MOST_NODE_SLOPE, BM_MOST_NODE_SLOPE);
}

#endif
