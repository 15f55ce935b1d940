/* A local search: candidates are tried one by one, and the least cost + penalty is kept, where
 * penalty = weight * min(|v - prior|, reach).
 *
 * Each back end measures windows in its own way and shares the decisions. Before including this
 * header, define the type bm_window and
 *     uint32_t bm_window_cost(const bm_window *window, bm_vector v);
 * and, if that needs other attributes than BM_SHARED, define BM_MEASURING as the same. It marks the
 * functions that measure windows. */
#ifndef BM_MOTION_SEARCH_RULES_H
#define BM_MOTION_SEARCH_RULES_H

#include "motion/rules.h"

#ifndef BM_MEASURING
#define BM_MEASURING BM_SHARED
#endif

enum {
    BM_PENALTY_REACH = 64, /* the usual one */
};

typedef struct bm_penalty {
    bm_vector prior; /* what the neighbours suggest */
    int weight;      /* per pixel from there */
    int reach;       /* it stops growing here, so that objects can stand out */
} bm_penalty;

typedef struct bm_local_search {
    const bm_window *window;
    bm_penalty penalty;
    int limit; /* of |x| and |y| */
    bm_vector best;
    uint32_t cost, score; /* of the best, without and with the penalty */
} bm_local_search;

/* The vectors of 3x3 cells, row after row. */
typedef struct bm_neighbours {
    int x[9], y[9];
} bm_neighbours;

/* The cell is in the grid; those around it that are not repeat its edge. */
BM_SHARED void bm_read_neighbours(bm_neighbours *neighbours, const bm_grid *grid, int column,
                                  int row, int distance, int scale)
{
    const int columns[3] = {bm_max(column - distance, 0), column,
                            bm_min(column + distance, grid->columns - 1)};
    const int rows[3] = {bm_max(row - distance, 0), row, bm_min(row + distance, grid->rows - 1)};
    BM_UNROLL
    for (int i = 0; i < 9; i++) {
        bm_node node = grid->nodes[(ptrdiff_t)rows[i / 3] * grid->columns + columns[i % 3]];
        neighbours->x[i] = node.x * scale;
        neighbours->y[i] = node.y * scale;
    }
}

BM_SHARED bm_vector bm_neighbours_median(const bm_neighbours *neighbours)
{
    return bm_vector_of(bm_median_9(neighbours->x), bm_median_9(neighbours->y));
}

BM_SHARED uint32_t bm_penalty_at(const bm_penalty *penalty, bm_vector v)
{
    int distance = bm_min(bm_distance(v, penalty->prior), penalty->reach);
    return (uint32_t)(penalty->weight * distance) >> BM_PIXEL_BITS;
}

BM_SHARED bool bm_may_reach(const bm_local_search *search, bm_vector v)
{
    return (unsigned)(v.x + search->limit) <= 2 * (unsigned)search->limit &&
           (unsigned)(v.y + search->limit) <= 2 * (unsigned)search->limit;
}

/* `v` becomes the best if its score is lower. */
BM_SHARED void bm_offer(bm_local_search *search, bm_vector v, uint32_t cost)
{
    if (cost >= search->score)
        return;
    uint32_t score = cost + bm_penalty_at(&search->penalty, v);
    bool better = score < search->score;
    search->best.x = better ? v.x : search->best.x;
    search->best.y = better ? v.y : search->best.y;
    search->cost = better ? cost : search->cost;
    search->score = better ? score : search->score;
}

BM_MEASURING void bm_try(bm_local_search *search, bm_vector v)
{
    if (bm_may_reach(search, v))
        bm_offer(search, v, bm_window_cost(search->window, v));
}

BM_MEASURING bm_local_search bm_start_search(const bm_window *window, bm_vector start,
                                             bm_penalty penalty, int radius)
{
    bm_local_search search = {window, penalty, radius * BM_PIXEL, start, 0, 0};
    search.best = bm_confine(start, search.limit);
    search.cost = bm_window_cost(window, search.best);
    search.score = search.cost + bm_penalty_at(&penalty, search.best);
    return search;
}

typedef struct bm_candidates {
    bm_vector vectors[9];
    int count;
} bm_candidates;

/* Lists each vector that is within `tolerance` neither of `start` nor of one listed. */
BM_SHARED_INLINE void bm_list_distinct(bm_candidates *candidates, const bm_neighbours *neighbours,
                                       bm_vector start, int tolerance)
{
    unsigned apart = 0; /* a bit for each that is not near the start; mostly there are none */
    BM_UNROLL
    for (int i = 0; i < 9; i++)
        apart |= (unsigned)(bm_distance(bm_vector_of(neighbours->x[i], neighbours->y[i]), start) >
                            tolerance)
                 << i;
    int count = 0;
    for (int i = 0; apart; i++, apart >>= 1) {
        if (!(apart & 1))
            continue;
        bm_vector v = {neighbours->x[i], neighbours->y[i]};
        int j = 0;
        while (j < count && bm_distance(v, candidates->vectors[j]) > tolerance)
            j++;
        if (j == count)
            candidates->vectors[count++] = v;
    }
    candidates->count = count;
}

/* Tries each as a multiple of `unit`. */
BM_MEASURING void bm_try_candidates(bm_local_search *search, const bm_candidates *candidates,
                                    int unit)
{
    for (int i = 0; i < candidates->count; i++) {
        bm_vector v = bm_confine(bm_snap(candidates->vectors[i], unit), search->limit);
        bm_offer(search, v, bm_window_cost(search->window, v));
    }
}

BM_MEASURING void bm_try_neighbours(bm_local_search *search, const bm_neighbours *neighbours,
                                    int unit, int tolerance)
{
    bm_candidates candidates;
    bm_list_distinct(&candidates, neighbours, search->best, tolerance);
    bm_try_candidates(search, &candidates, unit);
}

/* Tries every `stride`th whole-pixel vector within `reach` pixels of `centre`. */
BM_MEASURING void bm_scan(bm_local_search *search, bm_vector centre, int reach, int stride)
{
    for (int y = -reach; y <= reach; y += stride)
        for (int x = -reach; x <= reach; x += stride)
            bm_try(search, bm_vector_of(centre.x + x * BM_PIXEL, centre.y + y * BM_PIXEL));
}

#endif
