/* How a pixel gets its vector, for host and device code alike.
 *
 * ASSIGN cuts the level into cells of 8x8 pixels, each with the candidates of bm_list_candidates. A
 * pixel's cost for a candidate is the SAD of its texture word, at most BM_MOST_PIXEL_COST; the cell
 * with its apron is displaced as one window (bm_displace), and sampled by bm_bilinear. Its score is
 * the sum of those costs over 3x3 taps, BM_SUPPORT_SPACING apart, each weighted by
 * bm_support_weight. The first candidate of least score wins, and bm_settle gives the vector.
 *
 * SMOOTH takes dx and dy apart (bm_smoothed), and writes bm_guide and bm_grain.
 *
 * MEDIAN takes them apart too. Of 3x3 taps with bm_median_weight, the result is the least that has
 * at most half the weight above it. The pixel's own tap also weighs its grain.
 *
 * FINISH gives the field in pixels; in a coarse job, bm_upsampled. */
#ifndef BM_FLOW_FIELD_RULES_H
#define BM_FLOW_FIELD_RULES_H

#include "base/sampling.h"
#include "flow/rules.h"

/* ---- Assign ---- */

enum {
    BM_ASSIGN_CELL = 2 * BM_NODE_SPACING,
    BM_ASSIGN_APRON = 4,
    BM_NEAR_NODES = 12,
    BM_MOST_CANDIDATES = 4,
    BM_SETTLE_TOLERANCE = 12, /* vectors that differ by no more count as one */
    BM_MOST_PIXEL_COST = 80,
    BM_TAPS = 9,
    BM_SUPPORT_SPACING = 2,
    BM_FULL_SUPPORT = 16
};
static_assert(BM_TAPS * BM_MOST_PIXEL_COST * BM_FULL_SUPPORT < INT16_MAX, "a score fits 15 bits");

/* Tap 0 to 8, row by row, in steps of the spacing. */
BM_SHARED_INLINE bm_vector bm_tap_offset(int tap) { return bm_vector_of(tap % 3 - 1, tap / 3 - 1); }

/* Of a cell's own four nodes and then the eight beside them, the first few that differ. */
BM_SHARED_INLINE int bm_list_candidates(bm_vector *list, const bm_node_grid *grid, int column,
                                        int row)
{
    /* Among 4x4 nodes, row by row: a hexadecimal digit each, from the right. */
    const uint64_t places = 0xedb87421a965;
    int count = 0;
    BM_UNROLL
    for (int i = 0; i < BM_NEAR_NODES; i++) {
        const int place = (int)(places >> 4 * i) & 15;
        const bm_vector v =
            bm_node_vector(grid, 2 * column - 1 + place % 4, 2 * row - 1 + place / 4);
        bool known = count == BM_MOST_CANDIDATES;
        for (int j = 0; j < count && !known; j++)
            known = bm_distance(v, list[j]) <= BM_SETTLE_TOLERANCE;
        if (!known)
            list[count++] = v;
    }
    return count;
}

BM_SHARED_INLINE int bm_support_weight(int own_luma, int tap_luma)
{
    return bm_max(BM_FULL_SUPPORT - (bm_abs(own_luma - tap_luma) >> 1), 1);
}

/* The pixel's own node is more exact than a winner that stands for it. In the field's units. */
BM_SHARED_INLINE bm_vector bm_settle(bm_vector own, bm_vector winner)
{
    const bm_vector v = bm_distance(own, winner) <= BM_SETTLE_TOLERANCE ? own : winner;
    const int scale = 1 << (BM_FIELD_BITS - BM_NODE_BITS);
    return bm_vector_of(v.x * scale, v.y * scale);
}

/* ---- Smooth and median ---- */

enum { BM_SMOOTH_TAPS = 16, BM_SMOOTH_MEDIAN_SPACING = 2, BM_UNSEEN_GUIDE = 1024 };

/* Every other pixel of a square of 7x7, which spans two nodes each way. */
BM_SHARED_INLINE bm_vector bm_smooth_offset(int tap)
{
    return bm_vector_of(tap % 4 * 2 - 3, tap / 4 * 2 - 3);
}

/* A median removes stray values; the mean of the taps that agree with it removes the steps between
 * nodes. `near` is 3x3 values, BM_SMOOTH_MEDIAN_SPACING apart. */
BM_SHARED_INLINE int bm_smoothed(const int *near, const int *taps)
{
    const int median = bm_median_9(near);
    int sum = 0;
    BM_UNROLL
    for (int i = 0; i < BM_SMOOTH_TAPS; i++)
        sum += bm_abs(taps[i] - median) <= BM_SMOOTH_TOLERANCE ? taps[i] - median : 0;
    return median + bm_round_shift(sum, 4);
}

/* Whether a pixel's dx or dy, with `bits` of fraction, keeps it in the frame. */
BM_SHARED_INLINE bool bm_stays_within(int position, int part, int bits, int length)
{
    return (unsigned)(position + bm_round_shift(part, bits)) < (unsigned)length;
}

/* A's luma, but unlike any luma where B does not show the pixel: where its smoothed vector leaves
 * the frame, or its node is hidden. Such a pixel takes from its neighbours, and gives little. */
BM_SHARED_INLINE int bm_guide(int luma, bool stays_within, int node_state)
{
    return stays_within && node_state != BMATCH_PIXEL_OCCLUDED ? luma : luma + BM_UNSEEN_GUIDE;
}

enum { BM_GRAIN_FLOOR = 40, BM_MOST_GRAIN = 200 };

/* Detail as fine as a pixel, which straight edges and smooth shapes lack: over the four squares of
 * 2x2 around a pixel of A, one diagonal less the other. In a speckle pattern, likeness in luma is
 * chance and the match is sure, so there a pixel keeps its vector. */
BM_SHARED_INLINE int bm_grain(const uint8_t *luma, ptrdiff_t stride)
{
    int sum = 0;
    BM_UNROLL
    for (int i = 0; i < 4; i++) {
        const uint8_t *square = luma + (i / 2 - 1) * stride + i % 2 - 1;
        sum += bm_abs(square[0] + square[stride + 1] - square[1] - square[stride]);
    }
    return bm_clamp(sum - BM_GRAIN_FLOOR, 0, BM_MOST_GRAIN);
}

BM_SHARED_INLINE int bm_median_weight(int own_luma, int tap_guide)
{
    return bm_max(BM_MEDIAN_LIKENESS - bm_abs(own_luma - tap_guide), 1);
}

/* ---- Finish ---- */

enum { BM_UPSAMPLE_TOLERANCE = 32 };

/* A pixel of level 0 has four nearest pixels on level 1: its own, the one beside, the one above or
 * below, and the diagonal one. */
BM_SHARED_INLINE bm_vector bm_nearest_pixel(int x, int y, int which)
{
    return bm_vector_of((x >> 1) + which % 2 * (2 * (x & 1) - 1),
                        (y >> 1) + which / 2 * (2 * (y & 1) - 1));
}

/* Their bilinear weights, of 16. */
BM_SHARED_INLINE int bm_nearest_weight(int which) { return which == 0 ? 9 : which == 3 ? 1 : 3; }

/* dx or dy on level 0, from those four values. `likest` is the value of the first that is nearest
 * in luma; those that disagree with it lie beyond an edge, and count as it does. */
BM_SHARED_INLINE int bm_upsampled(const int *values, int likest, int radius)
{
    int sum = 0;
    BM_UNROLL
    for (int i = 0; i < 4; i++)
        sum += bm_abs(values[i] - likest) <= BM_UPSAMPLE_TOLERANCE
                   ? bm_nearest_weight(i) * (values[i] - likest)
                   : 0;
    const int limit = radius << BM_FIELD_BITS;
    return bm_clamp(2 * likest + bm_round_shift(sum, 3), -limit, limit);
}

#endif
