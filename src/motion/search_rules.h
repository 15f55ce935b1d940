/* A walk from vector to vector toward the least cost plus a penalty for leaving the neighbours.
 *
 * Each back end measures windows in its own way and shares the decisions. Before including this
 * header, define the type bm_window and
 *     uint32_t bm_window_cost(const bm_window *window, bm_vector v);
 * and, if those need other attributes than BM_SHARED, define BM_WALK as the same. */
#ifndef BM_MOTION_SEARCH_RULES_H
#define BM_MOTION_SEARCH_RULES_H

#include "motion/rules.h"

#ifndef BM_WALK
#define BM_WALK BM_SHARED
#endif

enum {
    BM_PENALTY_REACH = 64, /* the usual one */
};

typedef struct bm_penalty {
    bm_vector prior; /* what the neighbours suggest */
    int weight;      /* per pixel from there */
    int reach;       /* it stops growing here, so that objects can stand out */
} bm_penalty;

typedef struct bm_walk {
    const bm_window *window;
    bm_penalty penalty;
    int limit; /* of |x| and |y| */
    bm_vector best;
    uint32_t cost, score; /* of the best, without and with the penalty */
} bm_walk;

/* The vectors of 3x3 cells, row after row. */
typedef struct bm_around {
    int x[9], y[9];
} bm_around;

/* The cell is in the grid; those around it that are not repeat its edge. */
BM_SHARED void bm_look_around(bm_around *around, const bm_grid *grid, int column, int row,
                              int distance, int scale)
{
    const int columns[3] = {bm_max(column - distance, 0), column,
                            bm_min(column + distance, grid->columns - 1)};
    const int rows[3] = {bm_max(row - distance, 0), row, bm_min(row + distance, grid->rows - 1)};
    BM_UNROLL
    for (int i = 0; i < 9; i++) {
        bm_node node = grid->nodes[(ptrdiff_t)rows[i / 3] * grid->columns + columns[i % 3]];
        around->x[i] = node.x * scale;
        around->y[i] = node.y * scale;
    }
}

BM_SHARED bm_vector bm_median_around(const bm_around *around)
{
    return bm_vector_of(bm_median_9(around->x), bm_median_9(around->y));
}

BM_SHARED uint32_t bm_penalty_at(const bm_penalty *penalty, bm_vector v)
{
    int distance = bm_min(bm_distance(v, penalty->prior), penalty->reach);
    return (uint32_t)(penalty->weight * distance) >> BM_PIXEL_BITS;
}

BM_SHARED bool bm_may_reach(const bm_walk *walk, bm_vector v)
{
    return (unsigned)(v.x + walk->limit) <= 2 * (unsigned)walk->limit &&
           (unsigned)(v.y + walk->limit) <= 2 * (unsigned)walk->limit;
}

/* `v` becomes the best if its score is lower. */
BM_SHARED void bm_offer(bm_walk *walk, bm_vector v, uint32_t cost)
{
    if (cost >= walk->score)
        return;
    uint32_t score = cost + bm_penalty_at(&walk->penalty, v);
    bool better = score < walk->score;
    walk->best.x = better ? v.x : walk->best.x;
    walk->best.y = better ? v.y : walk->best.y;
    walk->cost = better ? cost : walk->cost;
    walk->score = better ? score : walk->score;
}

BM_WALK void bm_try(bm_walk *walk, bm_vector v)
{
    if (bm_may_reach(walk, v))
        bm_offer(walk, v, bm_window_cost(walk->window, v));
}

BM_WALK bm_walk bm_start_walk(const bm_window *window, bm_vector start, bm_penalty penalty,
                              int radius)
{
    bm_walk walk = {window, penalty, radius * BM_PIXEL, start, 0, 0};
    walk.best = bm_confine(start, walk.limit);
    walk.cost = bm_window_cost(window, walk.best);
    walk.score = walk.cost + bm_penalty_at(&penalty, walk.best);
    return walk;
}

typedef struct bm_choices {
    bm_vector vectors[9];
    int count;
} bm_choices;

/* Lists each vector that is within `tolerance` neither of `start` nor of one listed. */
BM_SHARED void bm_list_choices(bm_choices *choices, const bm_around *around, bm_vector start,
                               int tolerance)
{
    unsigned apart = 0; /* a bit for each that is not near the start; mostly there are none */
    BM_UNROLL
    for (int i = 0; i < 9; i++)
        apart |=
            (unsigned)(bm_distance(bm_vector_of(around->x[i], around->y[i]), start) > tolerance)
            << i;
    int count = 0;
    for (int i = 0; apart >> i; i++) {
        if (!(apart >> i & 1))
            continue;
        bm_vector v = {around->x[i], around->y[i]};
        bool known = false;
        for (int j = 0; j < count; j++)
            known |= bm_distance(v, choices->vectors[j]) <= tolerance;
        choices->vectors[count] = v;
        count += !known;
    }
    choices->count = count;
}

/* Tries each as a multiple of `unit`. */
BM_WALK void bm_try_choices(bm_walk *walk, const bm_choices *choices, int unit)
{
    for (int i = 0; i < choices->count; i++) {
        bm_vector v = bm_confine(bm_snap(choices->vectors[i], unit), walk->limit);
        bm_offer(walk, v, bm_window_cost(walk->window, v));
    }
}

BM_WALK void bm_try_around(bm_walk *walk, const bm_around *around, int unit, int tolerance)
{
    bm_choices choices;
    bm_list_choices(&choices, around, walk->best, tolerance);
    bm_try_choices(walk, &choices, unit);
}

/* Tries every `stride`th whole-pixel vector within `reach` pixels of `centre`. */
BM_WALK void bm_scan(bm_walk *walk, bm_vector centre, int reach, int stride)
{
    for (int y = -reach; y <= reach; y += stride)
        for (int x = -reach; x <= reach; x += stride)
            bm_try(walk, bm_vector_of(centre.x + x * BM_PIXEL, centre.y + y * BM_PIXEL));
}

#endif
