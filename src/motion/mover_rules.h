/* How an object is found that is too small for the coarse levels and too fast for the fine ones.
 * It leaves cells of A that match badly, and cells of B that nothing explains. Only the worst of
 * the former, the probes, are compared with the worst of the latter, the targets, so the work is
 * bounded whatever the frames show. A doubtful match is dropped.
 *
 * Cells are matched by the SAD of their luma, with the frame's exposure compensated. Beside what
 * block_rules.h asks for, define
 *
 *     void bm_window_open(bm_window *window, const bmatch_plane *frames, bm_area area, int cost);
 */
#ifndef BM_MOTION_MOVER_RULES_H
#define BM_MOTION_MOVER_RULES_H

#include "motion/block_rules.h"

enum {
    BM_MISMATCH_BITS = 7,    /* a mismatch is a cell's SAD less these bits */
    BM_LEAST_DIFFERENCE = 6, /* per pixel, of a probe or a target */
    BM_LEAST_MISMATCH = BM_LEAST_DIFFERENCE * BM_MOVER_CELL * BM_MOVER_CELL >> BM_MISMATCH_BITS,
    BM_ASTRAY = 8 * BM_PIXEL, /* so far off, a vector is as bad as any */

    BM_BUCKETS = 32,  /* target i falls into bucket i % 32, which keeps its least key */
    BM_FINALISTS = 6, /* the best buckets, which are measured at full size */
    BM_PLACES = BM_THUMBNAIL * BM_THUMBNAIL,       /* of a thumbnail in a target, row after row */
    BM_PLACE_ERROR = 1 << BM_THUMBNAIL_LEVEL >> 1, /* half the pixels to the next place */
    BM_NO_KEY = INT32_MAX,
    BM_PEAK_REACH = 3, /* pixels from a mover's vector, at which it must have lost its match */

    BM_MOVER_REACH = 4 /* cells beyond a region whose movers its blocks try */
};

BM_SHARED bm_area bm_cell_area(int column, int row)
{
    bm_area area = {column * BM_MOVER_CELL, row * BM_MOVER_CELL, BM_MOVER_CELL, BM_MOVER_CELL};
    return area;
}

BM_SHARED ptrdiff_t bm_cell_index(const bm_motion_job *job, int column, int row)
{
    return (ptrdiff_t)row * job->movers.columns + column;
}

BM_MEASURING void bm_open_cell(const bm_motion_job *job, bm_window *window, bm_area area)
{
    bm_window_open(window, job->levels[0].luma, area, BM_SAD);
    bm_expose(window, job->lighting->exposure);
}

/* ---- MISMATCH ---- */

/* The block at the centre of a cell's area, which is in the frame. */
BM_SHARED bm_node bm_block_of_cell(const bm_motion_job *job, bm_area area)
{
    return job->whole
        .nodes[(ptrdiff_t)((area.y + BM_MOVER_CELL / 2) / job->block) * job->whole.columns +
               (area.x + BM_MOVER_CELL / 2) / job->block];
}

/* 0 where the match is good, or under half as bad as those some way from it. */
BM_MEASURING uint8_t bm_measure_mismatch(const bm_motion_job *job, bm_window *window, bm_area area,
                                         bm_vector v)
{
    bm_open_cell(job, window, area);
    const uint32_t cost = bm_window_cost(window, v);
    const int mismatch = (int)(cost >> BM_MISMATCH_BITS);
    if (mismatch < BM_LEAST_MISMATCH ||
        4 * cost < bm_window_cost(window, bm_vector_of(v.x - BM_ASTRAY, v.y + BM_ASTRAY)) +
                       bm_window_cost(window, bm_vector_of(v.x + BM_ASTRAY, v.y + BM_ASTRAY)))
        return 0;
    return (uint8_t)bm_min(mismatch, BM_MISMATCHES - 1);
}

/* Where `v` takes a cell of B from, as far as that is in A. */
BM_SHARED bm_area bm_source_area(const bm_motion_job *job, bm_area area, bm_vector v)
{
    area.x = bm_clamp(area.x - (v.x >> BM_PIXEL_BITS), 0, job->width - BM_MOVER_CELL);
    area.y = bm_clamp(area.y - (v.y >> BM_PIXEL_BITS), 0, job->height - BM_MOVER_CELL);
    return area;
}

/* Most cells need no measuring: a block with a fair match stands for them. */
BM_MEASURING bm_cell bm_cell_mismatches(const bm_motion_job *job, bm_window *window, int column,
                                        int row)
{
    const bm_area area = bm_cell_area(column, row);
    const bm_area block = {0, 0, job->block, job->block};
    const uint32_t fair = bm_cost_of(job, block, BM_LEAST_DIFFERENCE);
    const bm_node own = bm_block_of_cell(job, area);
    const bm_vector v = {own.x, own.y};
    bm_cell cell = {{0, 0}};
    if (own.cost > fair)
        cell.mismatch[0] = bm_measure_mismatch(job, window, area, v);

    const bm_area source = bm_source_area(job, area, v);
    const bm_node from = bm_block_of_cell(job, source);
    const bm_vector back = {(area.x - source.x) * BM_PIXEL, (area.y - source.y) * BM_PIXEL};
    if (from.cost > fair ||
        bm_distance(bm_vector_of(from.x, from.y), back) > BM_PEAK_REACH * BM_PIXEL)
        cell.mismatch[1] = bm_measure_mismatch(job, window, source, back);
    return cell;
}

/* ---- SHORTLIST ---- */

/* The least mismatch that keeps a frame's probes or targets within their budget. `counts` has the
 * cells of each mismatch. */
BM_SHARED int bm_least_listed(const bm_motion_job *job, const int *counts, int frame)
{
    int room = frame ? job->most_targets : job->most_targets / BM_TARGETS_PER_PROBE;
    int least = BM_MISMATCHES;
    while (least > BM_LEAST_MISMATCH && counts[least - 1] <= room)
        room -= counts[--least];
    return least;
}

/* ---- FAR_SEARCH ---- */

BM_SHARED bool bm_is_probe(const bm_motion_job *job, int column, int row)
{
    return job->cells[bm_cell_index(job, column, row)].mismatch[0] >= job->shortlist->least[0];
}

/* The most cells between a probe and a target, across or down. */
BM_SHARED int bm_target_reach(const bm_motion_job *job)
{
    return (job->radius + BM_MOVER_CELL / 2) / BM_MOVER_CELL;
}

/* The top left of a thumbnail whose centre is in the target, in pixels of BM_THUMBNAIL_LEVEL. */
BM_SHARED bm_vector bm_place_in(bm_vector target, int place)
{
    return bm_vector_of(target.x * BM_THUMBNAIL - BM_THUMBNAIL / 2 + place % BM_THUMBNAIL,
                        target.y * BM_THUMBNAIL - BM_THUMBNAIL / 2 + place / BM_THUMBNAIL);
}

/* A probe's thumbnail, row after row. */
BM_SHARED void bm_read_thumbnail(uint8_t *to, const bm_motion_job *job, int column, int row)
{
    const bmatch_plane *luma = &job->levels[BM_THUMBNAIL_LEVEL].luma[0];
    for (int i = 0; i < BM_PLACES; i++) {
        const uint8_t *line = BM_ROW(const uint8_t, luma, row *BM_THUMBNAIL + i / BM_THUMBNAIL);
        to[i] = (uint8_t)bm_compensate(line[column * BM_THUMBNAIL + i % BM_THUMBNAIL],
                                       job->lighting->exposure);
    }
}

/* `match` is the least of a target's SAD * BM_PLACES + place, so it is on the scale of a cell's
 * SAD. */
BM_SHARED int bm_target_key(int match, int index) { return match * BM_MOST_TARGETS + index; }

/* The best whole vector around a key's place. One that costs `hopeless` is not followed up. */
BM_MEASURING bm_local_search bm_measure_finalist(const bm_motion_job *job, const bm_window *window,
                                                 bm_area area, int key, uint32_t hopeless)
{
    const bm_penalty none = {{0, 0}, 0, 0};
    const bm_vector at = bm_place_in(job->shortlist->targets[key % BM_MOST_TARGETS],
                                     key / BM_MOST_TARGETS % BM_PLACES);
    const bm_vector v = {(at.x * (1 << BM_THUMBNAIL_LEVEL) - area.x) * BM_PIXEL,
                         (at.y * (1 << BM_THUMBNAIL_LEVEL) - area.y) * BM_PIXEL};
    bm_local_search search = bm_start_search(window, v, none, job->radius);
    bm_scan(&search, search.best, BM_PLACE_ERROR, 1);
    if (search.cost < hopeless)
        bm_diamond_search(&search, BM_PEAK_REACH);
    return search;
}

/* `keys` has each bucket's, and is used up. A mover has under half the cost of the cell's own
 * vector, and under two thirds of that of any rival: another finalist, or a vector beside it, as
 * along an edge. */
BM_MEASURING bm_node bm_choose_mover(const bm_motion_job *job, bm_window *window, int column,
                                     int row, int *keys)
{
    const bm_area area = bm_cell_area(column, row);
    bm_open_cell(job, window, area);
    const bm_node own = bm_block_of_cell(job, area);
    const uint32_t own_cost = bm_window_cost(window, bm_vector_of(own.x, own.y));
    bm_vector best = {0, 0};
    uint32_t cost = UINT16_MAX;
    uint32_t rival = UINT16_MAX;
    for (int i = 0; i < BM_FINALISTS; i++) {
        int key = BM_NO_KEY;
        for (int bucket = 0; bucket < BM_BUCKETS; bucket++)
            key = bm_min(key, keys[bucket]);
        /* Thumbnails that differ more than the cell does from its own match are not worth a look.
         */
        if (key >= bm_target_key((int)own_cost, 0))
            break;
        keys[key % BM_BUCKETS] = BM_NO_KEY;
        const bm_local_search found = bm_measure_finalist(job, window, area, key, own_cost);
        if (bm_distance(found.best, best) > BM_PEAK_REACH * BM_PIXEL)
            rival = (uint32_t)bm_min((int)rival, bm_max((int)cost, (int)found.cost));
        if (found.cost < cost) {
            best = found.best;
            cost = found.cost;
        }
    }
    bool clear = 2 * cost < own_cost && 3 * cost < 2 * rival;
    for (int i = 0; i < 9 && clear; i++) {
        const bm_vector beside = {best.x + (i % 3 - 1) * BM_PEAK_REACH * BM_PIXEL,
                                  best.y + (i / 3 - 1) * BM_PEAK_REACH * BM_PIXEL};
        clear = i == 4 || 3 * cost < 2 * bm_window_cost(window, beside);
    }
    return bm_node_of(clear ? best : bm_vector_of(0, 0), 0);
}

/* ---- ADOPT ---- */

/* The distinct vectors of the movers in and around a region, as many as fit. */
BM_SHARED void bm_list_movers(bm_candidates *list, const bm_grid *movers, int column, int row)
{
    const int left = bm_max(column * BM_REGION_CELLS - BM_MOVER_REACH, 0);
    const int right = bm_min((column + 1) * BM_REGION_CELLS + BM_MOVER_REACH, movers->columns);
    const int bottom = bm_min((row + 1) * BM_REGION_CELLS + BM_MOVER_REACH, movers->rows);
    list->count = 0;
    for (int y = bm_max(row * BM_REGION_CELLS - BM_MOVER_REACH, 0); y < bottom; y++) {
        const bm_node *nodes = movers->nodes + (ptrdiff_t)y * movers->columns;
        for (int x = left; x < right; x++) {
            if (!(nodes[x].x | nodes[x].y))
                continue;
            const bm_vector v = {nodes[x].x, nodes[x].y};
            bool known = list->count == BM_COUNT(list->vectors);
            for (int i = 0; i < list->count; i++)
                known |= bm_distance(v, list->vectors[i]) <= BM_PIXEL;
            if (!known)
                list->vectors[list->count++] = v;
        }
    }
}

/* The blocks whose top left pixel is in a region. */
BM_SHARED bm_area bm_region_blocks(const bm_motion_job *job, int column, int row)
{
    const int x = bm_divide_up(column * BM_REGION, job->block);
    const int y = bm_divide_up(row * BM_REGION, job->block);
    bm_area blocks = {
        x, y, bm_min(bm_divide_up((column + 1) * BM_REGION, job->block), job->whole.columns) - x,
        bm_min(bm_divide_up((row + 1) * BM_REGION, job->block), job->whole.rows) - y};
    return blocks;
}

/* Whether `v` takes a block's centre to a cell of B that nothing explains. */
BM_SHARED bool bm_lands_on_mismatch(const bm_motion_job *job, bm_area area, bm_vector v)
{
    const int x = area.x + area.width / 2 + (v.x >> BM_PIXEL_BITS);
    const int y = area.y + area.height / 2 + (v.y >> BM_PIXEL_BITS);
    return job
        ->cells[bm_cell_index(job, bm_clamp(x / BM_MOVER_CELL, 0, job->movers.columns - 1),
                              bm_clamp(y / BM_MOVER_CELL, 0, job->movers.rows - 1))]
        .mismatch[1];
}

/* Where the mover hides a block, any other place may look more like it, but none stands out. */
BM_MEASURING bool bm_stands_out(const bm_motion_job *job, const bm_window *window, bm_vector v,
                                uint32_t cost)
{
    for (int off = -BM_ASTRAY; off <= BM_ASTRAY; off += 2 * BM_ASTRAY)
        if (cost >=
            bm_clearly_under(job, bm_window_cost(window, bm_vector_of(v.x + off, v.y + off))))
            return false;
    return true;
}

/* The block's own vector, or a mover's that is clearly better. */
BM_MEASURING bm_node bm_adopt_mover(const bm_motion_job *job, bm_window *window,
                                    const bm_candidates *movers, int column, int row)
{
    const bm_area area = bm_block_area(job, column, row);
    const bm_node own = bm_node_at(&job->whole, column, row);
    bm_vector best = {own.x, own.y};
    uint32_t bar = 0; /* the cost to get under */
    bool opened = false;
    for (int i = 0; i < movers->count; i++) {
        if (!bm_lands_on_mismatch(job, area, movers->vectors[i]))
            continue;
        if (!opened) {
            bm_window_open(window, job->features, area, job->cost);
            bm_expose(window, bm_block_lighting(job).exposure);
            bar = bm_clearly_under(job, bm_window_cost(window, best));
            opened = true;
        }
        const uint32_t cost = bm_window_cost(window, movers->vectors[i]);
        if (cost < bar && bm_stands_out(job, window, movers->vectors[i], cost)) {
            best = movers->vectors[i];
            bar = cost;
        }
    }
    return bm_node_of(best, 0);
}

#endif
