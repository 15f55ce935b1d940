/* How a node finds its vector. Beside what motion_walk.h asks for, with bm_window_cost the SAD of
 * the node's texture words or, where bm_out_of_view, BM_OUT_OF_VIEW_COST, define
 *     bm_slope bm_window_slope(const bm_window *window, bm_vector v);
 *     int bm_window_brightness(const bm_window *window, bm_vector v);
 * The latter is the sum of B's luma at bm_displace's whole pixel, less the sum of A's. */
#ifndef BM_MOTION_NODE_RULES_H
#define BM_MOTION_NODE_RULES_H

#include "motion/lucas_kanade.h"
#include "motion/search_rules.h"

enum {
    BM_NODE_WEIGHT = 96,    /* the penalty per pixel */
    BM_NODE_REACH = 512,    /* of the penalty, at level 0 */
    BM_SCAN_COST = 2000,    /* a better match is not worth a scan */
    BM_NODE_TOLERANCE = 8,  /* the slope closes smaller gaps than this */
    BM_UNSEEN_COST = 5000,  /* that of a poor match */
    BM_TRUSTED_COST = 4500, /* a worse match says nothing about the light */
    BM_PULL_REACH = 8,      /* a neighbour further off pulls no harder */
};

/* Where the eight neighbours pull `v`: the sum of their limited offsets from it. */
BM_SHARED bm_vector bm_pull(const bm_around *around, bm_vector v)
{
    bm_vector pull = {0, 0};
    BM_UNROLL
    for (int i = 0; i < 9; i++) {
        pull.x += i == 4 ? 0 : bm_clamp(around->x[i] - v.x, -BM_PULL_REACH, BM_PULL_REACH);
        pull.y += i == 4 ? 0 : bm_clamp(around->y[i] - v.y, -BM_PULL_REACH, BM_PULL_REACH);
    }
    return pull;
}

/* What the previous grid suggests: the same to all nodes under one of its cells. */
typedef struct bm_hints {
    bm_around around;
    bm_vector prior;
    bm_choices choices;
} bm_hints;

BM_SHARED void bm_take_hints(bm_hints *hints, const bm_motion_job *job, const bm_motion_step *step,
                             int column, int row)
{
    const bm_around still = {{0}, {0}};
    if (step->from.nodes)
        bm_look_around(&hints->around, &step->from, column >> step->from_coarser,
                       row >> step->from_coarser, step->distance, 1 + step->from_coarser);
    else
        hints->around = still;
    hints->prior = bm_median_around(&hints->around);
    bm_list_choices(&hints->choices, &hints->around,
                    bm_confine(hints->prior, job->levels[step->level].radius * BM_PIXEL),
                    BM_NODE_TOLERANCE);
}

BM_WALK bm_node bm_search_node(const bm_motion_job *job, const bm_motion_step *step,
                               const bm_window *window, const bm_hints *hints, int column, int row)
{
    const bm_level *level = &job->levels[step->level];
    bm_area area = bm_node_area(&step->to, column, row);
    bm_penalty penalty = {hints->prior, BM_NODE_WEIGHT,
                          bm_max(BM_NODE_REACH >> step->level, BM_PENALTY_REACH)};
    bm_walk walk = bm_start_walk(window, hints->prior, penalty, level->radius);
    /* Only the neighbours together can take a node out of view, and a good match in view wins. */
    if (walk.cost == BM_OUT_OF_VIEW_COST)
        walk.cost = walk.score = BM_UNSEEN_COST;
    bm_try_choices(&walk, &hints->choices, 1);
    if (step->tries_blocks) {
        bm_vector v = bm_block_vector(job, column * step->to.spacing, row * step->to.spacing);
        if (bm_distance(v, walk.best) > BM_NODE_TOLERANCE)
            bm_try(&walk, v);
    }
    if (step->reach && (walk.cost > BM_SCAN_COST || !step->from.nodes))
        bm_scan(&walk, bm_snap(walk.best, BM_PIXEL), step->reach, 1);

    bm_vector v = bm_snap(walk.best, BM_PIXEL / 8);
    bm_slope slope = {0, 0, 0, 0, 0};
    if (!bm_out_of_view(&level->luma[1], area, v))
        slope = bm_window_slope(window, v);
    v = bm_confine(bm_follow_slope(v, slope, bm_pull(&hints->around, v), walk.cost), walk.limit);

    bm_node node = {(int16_t)v.x, (int16_t)v.y, 0, 0};
    if (step->measures_brightness && walk.cost < BM_TRUSTED_COST)
        node.brightness = (int16_t)(bm_window_brightness(window, bm_snap(v, BM_PIXEL)) /
                                    (BM_NODE_SIDE * BM_NODE_SIDE));
    return node;
}

#endif
