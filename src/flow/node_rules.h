/* How a node finds its vector, for host and device code alike. The rules have no branches, so that
 * a CPU can run them a node per lane.
 *
 * ENLARGE. A node takes its vector and its prior from the coarser node above it (bm_enlarged), and
 * that one's slopes; the prior is confined to bm_node_limit. At the top level all are 0. Level 0
 * uses the slopes for the prior, and then sets them to 0: there they would blur more edges than
 * they follow surfaces.
 *
 * NODES. A node's window is 8x8 texture words, each weighted by bm_likeness to the node's centre.
 * Where the prior zooms, the words are picked as the other frame would show them (bm_zoom). The
 * cost of a vector is bm_node_cost of the weighted SAD at the nearest whole pixel. Its score adds
 * bm_node_penalty, for leaving the eight neighbours; their vectors are first carried along the
 * node's slopes, so that a zoom costs nothing. Of these candidates, the first of least score wins.
 * Each is confined to bm_node_limit, but only after it has been found apart:
 *   1. the prior
 *   2. the node's own vector, if bm_is_apart from the prior
 *   3. of these, each that is apart from both: the neighbours, row by row; the other frame's claim
 *      on the node's cell, turned round; and, in A, the vector of bm_block_under it
 *   4. in a scan, row by row, each whole-pixel vector within reach that is in view and has an even
 *      dx + dy
 *   5. where the best so far costs more than BM_PROBE_COST, the probes around it (bm_probe)
 * The winner then takes bm_node_step, and the claim on the node's cell is cleared. */
#ifndef BM_FLOW_NODE_RULES_H
#define BM_FLOW_NODE_RULES_H

#include "base/lucas_kanade.h"
#include "flow/rules.h"

enum {
    BM_NEIGHBOURS = 8,
    BM_PROBES = 4,
    BM_APART = 8, /* the step closes smaller gaps than this */
    BM_FULL_LIKENESS = 16,
    BM_WINDOW_WORDS = BM_WINDOW_SIDE * BM_WINDOW_SIDE,
    BM_FIRST_ZOOMED_LEVEL = 2
};
static_assert(4 * BM_WINDOW_WORDS * BM_MOST_TEXTURE_BYTE < 1 << 15, "a cost fits a claim");

/* Of the coarser node's four, the one at (column, row). */
BM_SHARED_INLINE bm_vector bm_enlarged(bm_vector coarser, bm_slopes slopes, int column, int row)
{
    return bm_along_slopes(bm_vector_of(2 * coarser.x, 2 * coarser.y), slopes, 2 * (column & 1) - 1,
                           2 * (row & 1) - 1, 1);
}

/* ---- The window ---- */

/* Its first column or row. It is centred on its node, but keeps off the edge of the frame, which
 * would match itself. Coarse levels have no pixels to spare for that. */
BM_SHARED_INLINE int bm_window_origin(int node, int length, int level)
{
    const int border = level < 2 ? BM_TEXTURE_REACH : 0;
    const int centred = node * BM_NODE_SPACING - (BM_WINDOW_SIDE - BM_NODE_SPACING) / 2;
    return bm_max(bm_min(centred, length - border - BM_WINDOW_SIDE), border);
}

/* The mean of the node's middle 2x2 pixels. */
BM_SHARED_INLINE int bm_centre_luma(const bmatch_plane *luma, int column, int row)
{
    const uint8_t *upper = BM_ROW(const uint8_t, luma, row *BM_NODE_SPACING + 1) +
                           (ptrdiff_t)column * BM_NODE_SPACING + 1;
    const uint8_t *lower = upper + luma->stride;
    return (upper[0] + upper[1] + lower[0] + lower[1] + 2) >> 2;
}

/* Pixels of like luma probably move alike. A zoom does not move the weights. */
BM_SHARED_INLINE int bm_likeness(int centre, int luma)
{
    return bm_max(BM_FULL_LIKENESS - bm_abs(centre - luma), BM_LEAST_LIKENESS);
}

BM_SHARED_INLINE bool bm_is_zoomed(bm_slopes slopes, int level)
{
    const int steepest = bm_max(bm_max(bm_abs(slopes.xx), bm_abs(slopes.xy)),
                                bm_max(bm_abs(slopes.yx), bm_abs(slopes.yy)));
    return (level >= BM_FIRST_ZOOMED_LEVEL) & (steepest > BM_ZOOM_SLOPE);
}

enum { BM_ZOOM_BITS = 8, BM_MOST_ZOOM = 2 << BM_ZOOM_BITS };

BM_SHARED_INLINE int bm_zoom_entry(int entry, int determinant)
{
    return bm_clamp(bm_quotient(entry * (1 << 2 * BM_ZOOM_BITS), determinant), -BM_MOST_ZOOM,
                    BM_MOST_ZOOM);
}

/* The inverse of 1 + slopes, in 1/256: it takes an offset in the other frame to one in the node's.
 * A surface may shrink to 5/8, grow to 7/4, and shear by a half. */
BM_SHARED_INLINE bm_slopes bm_zoom(bm_slopes slopes)
{
    const int one = 1 << BM_ZOOM_BITS, unit = BM_UNIT_SLOPE / one;
    const int xx = bm_clamp(one + slopes.xx / unit, 5 * one / 8, 7 * one / 4);
    const int yy = bm_clamp(one + slopes.yy / unit, 5 * one / 8, 7 * one / 4);
    const int xy = bm_clamp(slopes.xy / unit, -one / 2, one / 2);
    const int yx = bm_clamp(slopes.yx / unit, -one / 2, one / 2);
    const int determinant = bm_max(xx * yy - xy * yx, one * one / 4);
    bm_slopes zoom = {bm_zoom_entry(yy, determinant), bm_zoom_entry(-xy, determinant),
                      bm_zoom_entry(-yx, determinant), bm_zoom_entry(xx, determinant)};
    return zoom;
}

/* The pixel, counted from the window's origin, that gives its word (x, y): -10 to 18. */
BM_SHARED_INLINE bm_vector bm_zoomed_pixel(bm_slopes zoom, int x, int y)
{
    x = 2 * x - (BM_WINDOW_SIDE - 1);
    y = 2 * y - (BM_WINDOW_SIDE - 1);
    return bm_vector_of(BM_WINDOW_SIDE / 2 + ((zoom.xx * x + zoom.xy * y) >> (BM_ZOOM_BITS + 1)),
                        BM_WINDOW_SIDE / 2 + ((zoom.yx * x + zoom.yy * y) >> (BM_ZOOM_BITS + 1)));
}

/* Whether a window with its origin there has its middle in the frame, or a pixel from it. */
BM_SHARED_INLINE bool bm_in_view(bm_vector origin, int width, int height)
{
    const int before = BM_WINDOW_SIDE / 2 + 1;
    return ((unsigned)(origin.x + before) <= (unsigned)width + 2) &
           ((unsigned)(origin.y + before) <= (unsigned)height + 2);
}

/* ---- Scores ---- */

enum { BM_SCALE_BITS = 12 };

/* From the sum of a window's 64 weights. */
BM_SHARED_INLINE int bm_cost_scale(int total_likeness)
{
    return bm_quotient(BM_WINDOW_WORDS << BM_SCALE_BITS, total_likeness);
}

/* As if every weight were 1. A vector that is not in view costs BM_UNSEEN_NODE_COST instead. The
 * activity is half this cost of the window against the node's own frame, a pixel to the right plus
 * a pixel down, and is never zoomed. */
BM_SHARED_INLINE int bm_node_cost(int weighted_sad, int scale)
{
    return weighted_sad * scale >> BM_SCALE_BITS;
}

/* Neighbour 0 to 7, in steps of the pass's distance. Steps stop at the edge of the grid. */
BM_SHARED_INLINE bm_vector bm_neighbour_offset(int neighbour)
{
    const int place = neighbour + (neighbour >= BM_NEIGHBOURS / 2);
    return bm_vector_of(place % 3 - 1, place / 3 - 1);
}

BM_SHARED_INLINE bool bm_is_apart(bm_vector a, bm_vector b) { return bm_distance(a, b) > BM_APART; }

/* A neighbour further off counts as this far, so that objects can stand out. */
BM_SHARED_INLINE int bm_penalty_reach(int level)
{
    return bm_max(BM_FINEST_PENALTY_REACH >> level, BM_LEAST_PENALTY_REACH);
}

/* From the sum of the distances to the neighbours, each at most that reach. */
BM_SHARED_INLINE int bm_node_penalty(int distances, int level)
{
    return distances * (level ? BM_PENALTY_WEIGHT : BM_FINEST_PENALTY_WEIGHT) >> 7;
}

/* ---- Candidates ---- */

/* The column or row of the block under a node's centre. */
BM_SHARED_INLINE int bm_block_under(int node, int level, int block, int blocks)
{
    return bm_min(bm_quotient((node * BM_NODE_SPACING + BM_NODE_SPACING / 2) << level, block),
                  blocks - 1);
}

/* A block's dx or dy, which is a multiple of 1/8 pixel, as a node's. */
BM_SHARED_INLINE int bm_from_block(float pixels, int level)
{
    return bm_round_shift((int)(pixels * (1 << BM_NODE_BITS)), level);
}

/* 32 bits that look random. The factors are odd, and otherwise arbitrary. */
BM_SHARED_INLINE uint32_t bm_node_hash(int column, int row, int level, int pass)
{
    uint32_t bits =
        (uint32_t)column + (uint32_t)row * 0x4001 + (uint32_t)(8 * level + pass) * 0x10003571;
    bits *= 0x9e3779b1;
    bits = (bits ^ bits >> 15) * 0x6d2b79f5;
    return bits ^ bits >> 16;
}

/* A whole-pixel vector near `best`, from 8 bits of the hash. Each probe reaches half as far as the
 * one before. */
BM_SHARED_INLINE bm_vector bm_probe(bm_vector best, uint32_t hash, int probe)
{
    const int reach = bm_max(BM_PROBE_REACH >> probe, 1);
    const int bits = (int)(hash >> 8 * probe & 255);
    const bm_vector whole = bm_whole_pixels(best);
    const int x = whole.x + ((2 * (bits & 15) + 1) * (2 * reach + 1) >> 5) - reach;
    const int y = whole.y + ((2 * (bits >> 4) + 1) * (2 * reach + 1) >> 5) - reach;
    return bm_vector_of(x * (1 << BM_NODE_BITS), y * (1 << BM_NODE_BITS));
}

/* ---- The step ----
 *
 * The gradient sums run over the words of at least BM_GRADIENT_LIKENESS, at the winner's whole
 * pixel, and are 0 where that is not in view. The gradients are those of the node's own frame or,
 * for a zoomed window, of the other. */

/* One neighbour's pull on the winner. */
BM_SHARED_INLINE bm_vector bm_node_pull(bm_vector best, bm_vector neighbour)
{
    return bm_confine(bm_vector_of(neighbour.x - best.x, neighbour.y - best.y), BM_MOST_NODE_PULL);
}

/* `pulls` is the sum of the eight. */
BM_SHARED_INLINE bm_vector bm_node_step(bm_vector best, bm_gradient_sums sums, bm_vector pulls,
                                        int limit)
{
    const bm_vector from = bm_snap(best, 1 << BM_NODE_BITS);
    const bm_vector offsets = {pulls.x + BM_NEIGHBOURS * (best.x - from.x),
                               pulls.y + BM_NEIGHBOURS * (best.y - from.y)};
    const bm_vector step = bm_confine(
        bm_lucas_kanade(sums, BM_NODE_STEP_GAIN, BM_NODE_SPRING, offsets), BM_MOST_NODE_STEP);
    return bm_confine(bm_vector_of(from.x + step.x, from.y + step.y), limit);
}

#endif
