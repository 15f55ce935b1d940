/* How a pixel gets its vector, for host and device code alike.
 *
 * ASSIGN cuts the frame into cells of 8x8 pixels, each with the candidates of
 * bm_list_cell_candidates. A pixel's cost for a candidate is the SAD of its texture word, at most
 * BM_PIXEL_COST_LIMIT. Its score is the sum of those costs over the taps around it, each weighted
 * by bm_tap_weight; the cell with its apron is displaced as one window. The first candidate of
 * least score wins, and bm_settle_pixel gives the vector.
 *
 * FLOW filters x and y of that field apart: see bm_flow_sample. */
#ifndef BM_MOTION_FLOW_RULES_H
#define BM_MOTION_FLOW_RULES_H

#include "motion/rules.h"

enum {
    BM_FLOW_CELL = 8,
    BM_FLOW_CELL_APRON = 4,
    BM_NEAR_NODES = 16,
    BM_MOST_CELL_CANDIDATES = 6,
    BM_SUPPORT_TAPS = 25
};

enum {
    BM_CANDIDATE_TOLERANCE = 8,
    BM_PIXEL_COST_LIMIT = 80,
    BM_FULL_WEIGHT = 16,
    BM_WEIGHT_SHIFT = 1,

    BM_FLOW_TOLERANCE = 16, /* pixels that differ by more belong to another object */
};

static_assert(BM_PIXEL_COST_LIMIT <= 255 && 2 * BM_FULL_WEIGHT - 1 <= 255 && BM_FULL_WEIGHT <= 64,
              "costs and weights are bytes that dot_pairs_u8 takes");
static_assert(BM_SUPPORT_TAPS * BM_PIXEL_COST_LIMIT * BM_FULL_WEIGHT < INT16_MAX,
              "a score fits 15 bits");

/* Of the 4x4 nodes around a cell, its own four first, the first few that differ from each other. */
BM_SHARED int bm_list_cell_candidates(bm_vector *list, const bm_grid *grid, int column, int row)
{
    const uint64_t order = 0xfc30edb87421a965; /* a hexadecimal digit per node, from the right */
    int count = 0;
    for (int i = 0; i < BM_NEAR_NODES && count < BM_MOST_CELL_CANDIDATES; i++) {
        int place = (int)(order >> 4 * i) & 15;
        bm_node node = bm_node_at(grid, 2 * column - 1 + place % 4, 2 * row - 1 + place / 4);
        bm_vector v = bm_vector_of(node.x, node.y);
        bool known = false;
        for (int j = 0; j < count; j++)
            known |= bm_distance(v, list[j]) <= BM_CANDIDATE_TOLERANCE;
        if (!known)
            list[count++] = v;
    }
    return count;
}

/* The taps are the black squares of a 7x7 chessboard. */
BM_SHARED bm_vector bm_tap_offset(int tap)
{
    return bm_vector_of(2 * tap % 7 - 3, 2 * tap / 7 - 3);
}

/* Pixels of like luma in A probably move alike. */
BM_SHARED int bm_tap_weight(int own, int other)
{
    return bm_max(BM_FULL_WEIGHT - (bm_abs(own - other) >> BM_WEIGHT_SHIFT), 1);
}

/* The pixel's own node is more exact than a winner that stands for it. */
BM_SHARED bm_vector bm_settle_pixel(bm_vector own, bm_vector winner)
{
    return bm_distance(own, winner) <= BM_CANDIDATE_TOLERANCE ? own : winner;
}

enum { BM_FLOW_TAPS = 16, BM_MEDIAN_DISTANCE = 2 };

/* Every other pixel of a square of 7x7, which spans two nodes each way. */
BM_SHARED bm_vector bm_flow_offset(int tap)
{
    return bm_vector_of(tap % 4 * 2 - 3, tap / 4 * 2 - 3);
}

/* A median removes stray values; the mean of the taps that agree with it removes the steps
 * between nodes. `value` is a pixel's x or y in the field, and `stride` is in values too. */
BM_SHARED float bm_flow_sample(const int16_t *value, ptrdiff_t stride)
{
    int near[9];
    for (int i = 0; i < 9; i++)
        near[i] = value[((i / 3 - 1) * stride + (i % 3 - 1) * 2) * BM_MEDIAN_DISTANCE];
    int median = bm_median_9(near);
    int sum = median * BM_FLOW_TAPS;
    for (int tap = 0; tap < BM_FLOW_TAPS; tap++) {
        bm_vector offset = bm_flow_offset(tap);
        int difference = value[offset.y * stride + offset.x * 2] - median;
        sum += bm_abs(difference) <= BM_FLOW_TOLERANCE ? difference : 0;
    }
    return (float)sum / (BM_FLOW_TAPS * BM_PIXEL);
}

#endif
