/* How a seed finds its vector. Beside what search_rules.h asks for, with bm_window_cost the SAD of
 * the node's texture words or, where bm_out_of_view, BM_OUT_OF_VIEW_COST, define
 *     bm_gradient_sums bm_window_gradients(const bm_window *window, bm_vector v);
 */
#ifndef BM_MOTION_SEED_RULES_H
#define BM_MOTION_SEED_RULES_H

#include "motion/search_rules.h"
#include "motion/seed_window.h"

enum {
    BM_NODE_WEIGHT = 96,          /* the penalty per pixel */
    BM_NODE_REACH = 512,          /* of the penalty, at level 0 */
    BM_SCAN_COST = 2000,          /* a better match is not worth a scan */
    BM_NODE_TOLERANCE = 8,        /* Lucas-Kanade closes smaller gaps than this */
    BM_UNSEEN_COST = 5000,        /* that of a poor match */
    BM_MOST_NEIGHBOUR_OFFSET = 8, /* a neighbour further off counts as this far */
    BM_SEED_SPRING = 2000,
    BM_SPRING_PER_COST = 16, /* a poor match trusts its neighbours more */
    BM_LONGEST_SEED_STEP = 12
};

/* The sum of the eight neighbours' offsets from `v`, each limited. */
BM_SHARED bm_vector bm_neighbour_offsets(const bm_neighbours *neighbours, bm_vector v)
{
    bm_vector offsets = {0, 0};
    BM_UNROLL
    for (int i = 0; i < 9; i++) {
        offsets.x += i == 4 ? 0
                            : bm_clamp(neighbours->x[i] - v.x, -BM_MOST_NEIGHBOUR_OFFSET,
                                       BM_MOST_NEIGHBOUR_OFFSET);
        offsets.y += i == 4 ? 0
                            : bm_clamp(neighbours->y[i] - v.y, -BM_MOST_NEIGHBOUR_OFFSET,
                                       BM_MOST_NEIGHBOUR_OFFSET);
    }
    return offsets;
}

/* What the previous grid suggests: the same to all nodes under one of its cells. */
typedef struct bm_node_start {
    bm_neighbours neighbours;
    bm_vector prior;
    bm_candidates candidates;
} bm_node_start;

BM_SHARED void bm_prepare_node(bm_node_start *start, const bm_motion_job *job,
                               const bm_motion_step *step, int column, int row)
{
    const bm_neighbours still = {{0}, {0}};
    if (step->from.nodes)
        bm_read_neighbours(&start->neighbours, &step->from, column >> step->from_coarser,
                           row >> step->from_coarser, step->distance, 1 + step->from_coarser);
    else
        start->neighbours = still;
    start->prior = bm_neighbours_median(&start->neighbours);
    bm_list_distinct(&start->candidates, &start->neighbours,
                     bm_confine(start->prior, job->levels[step->level].radius * BM_PIXEL),
                     BM_NODE_TOLERANCE);
}

BM_MEASURING bm_node bm_search_node(const bm_motion_job *job, const bm_motion_step *step,
                                    const bm_window *window, const bm_node_start *start, int column,
                                    int row)
{
    const bm_motion_level *level = &job->levels[step->level];
    bm_area area = bm_node_area(&step->to, column, row);
    bm_penalty penalty = {start->prior, BM_NODE_WEIGHT,
                          bm_max(BM_NODE_REACH >> step->level, BM_PENALTY_REACH)};
    bm_local_search search = bm_start_search(window, start->prior, penalty, level->radius);
    /* Only the neighbours together can take a node out of view, and a good match in view wins. */
    if (search.cost == BM_OUT_OF_VIEW_COST)
        search.cost = search.score = BM_UNSEEN_COST;
    bm_try_candidates(&search, &start->candidates, 1);
    if (step->reach && (search.cost > BM_SCAN_COST || !step->from.nodes))
        bm_scan(&search, bm_snap(search.best, BM_PIXEL), step->reach, 1);

    bm_vector v = bm_snap(search.best, BM_PIXEL / 8);
    bm_gradient_sums sums = {0, 0, 0, 0, 0};
    if (!bm_out_of_view(&level->luma[1], area, v))
        sums = bm_window_gradients(window, v);
    const int spring = BM_SEED_SPRING + BM_SPRING_PER_COST * (int)search.cost;
    const bm_vector shift = bm_confine(
        bm_lucas_kanade(sums, 2 * BM_PIXEL, spring, bm_neighbour_offsets(&start->neighbours, v)),
        BM_LONGEST_SEED_STEP);
    return bm_node_of(bm_confine(bm_vector_of(v.x + shift.x, v.y + shift.y), search.limit), 0);
}

#endif
