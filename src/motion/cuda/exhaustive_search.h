/* The exhaustive block search, for any form of words.h. */
#ifndef BM_MOTION_CUDA_EXHAUSTIVE_SEARCH_H
#define BM_MOTION_CUDA_EXHAUSTIVE_SEARCH_H

#include "motion/cuda/exhaustive_staging.h"
#include "motion/cuda/exhaustive_sums.h"

/* A number that sorts vectors as bm_precedes does. */
BM_DEVICE uint32_t rank_of(int dx, int dy)
{
    return (uint32_t)((bm_abs(dx) + bm_abs(dy)) << 13 | (dy + BM_MAX_RADIUS) << 1 | (dx > 0));
}

BM_DEVICE bm_vector vector_of_rank(uint32_t rank)
{
    int dy = (int)(rank >> 1 & 0xfff) - BM_MAX_RADIUS;
    int across = (int)(rank >> 13) - bm_abs(dy);
    return bm_vector_of(rank & 1 ? across : -across, dy);
}

/* Cost and rank of a block's best candidate so far. The cost is also kept apart, since only a
 * 32-bit minimum is one instruction in shared memory. */
struct block_best {
    uint64_t key;
    uint32_t cost;
};

template <typename RUN>
BM_DEVICE void offer(block_best *best, const RUN &run, const run_order<RUN::DEPTH> &order, int dx)
{
    uint32_t least = UINT32_MAX;
    BM_UNROLL
    for (int k = 0; k < RUN::DEPTH; k++) {
        uint32_t place = order.places[k / 4].at[k % 4];
        least = min_u32(least, RUN::FORM::cost(run.sums[k]) << TIE_BITS | place);
    }
    const uint32_t cost = least >> TIE_BITS;
    if (cost <= run.bound && cost <= atomic_min(&best->cost, cost)) {
        int dy = order.dy_at[least % (1 << TIE_BITS)];
        atomic_min(&best->key, (uint64_t)cost << 32 | rank_of(dx, dy));
    }
}

/* A thread block's tile of A, and the pass that it has staged. */
template <int DEPTH> struct search_pass {
    bm_area tile;
    bm_vector first; /* candidate */
    const uint32_t *a, *b;
    const run_order<DEPTH> *orders;
    block_best *best;
};

/* From the middle outward: small motion is the most likely, and bounds the rest. */
BM_DEVICE int nth_run(int index, int runs)
{
    return (runs - 1) / 2 + (index & 1 ? (index + 1) >> 1 : -(index >> 1));
}

template <typename RUN>
BM_DEVICE void match_pass(const bm_exhaustive &search, const search_pass<RUN::DEPTH> &pass)
{
    const int runs = bm_min(search.runs, (search.radius - pass.first.y) / RUN::DEPTH + 1);
    const int count = runs * search.blocks.value * search.span.value;
    for (int i = thread_in_block(); i < count; i += threads_y() * WARP) {
        const int line = bm_divided(i, search.span);
        const int turn = bm_divided(line, search.blocks);
        const int x = i - line * search.span.value;
        const int block = line - turn * search.blocks.value;
        const int left = block * search.block;
        if (left >= pass.tile.width || pass.first.x + x > search.radius)
            continue;
        const int index = nth_run(turn, runs);
        RUN run = {atomic_read(&pass.best[block].cost), {}};
        if (add_block(run, search, pass.a + block * search.words.value * search.a_pitch,
                      pass.b + (left + x) * search.b_pitch + index * RUN::DEPTH,
                      bm_min(search.block, pass.tile.width - left), pass.tile.height))
            offer(&pass.best[block], run, pass.orders[index], pass.first.x + x);
    }
}

BM_DEVICE bm_area own_tile(const bm_exhaustive &search)
{
    const int width = search.blocks.value * search.block;
    const int x = block_x() * width;
    const int y = block_y() * search.block;
    return {x, y, bm_min(width, search.frames[0].width - x),
            bm_min(search.block, search.frames[0].height - y)};
}

/* The body of a kernel. Calls write(column, row, vector) once for each block of its tile. */
template <typename RUN, typename WRITE>
BM_SHARING void search_exhaustively(const bm_exhaustive &search, WRITE write)
{
    BM_BLOCK_SHARED block_best best[BM_EXHAUSTIVE_MOST_BLOCKS];
    BM_BLOCK_SHARED run_order<RUN::DEPTH> orders[BM_EXHAUSTIVE_SIDE / RUN::DEPTH];
    uint32_t *a = dynamic_shared<uint32_t>();
    const bm_area tile = own_tile(search);
    const int rows = search.runs * RUN::DEPTH;
    const bool owns_block = thread_in_block() * search.block < tile.width;

    if (owns_block)
        best[thread_x()] = {UINT64_MAX, UINT32_MAX};
    stage_blocks(a, search, tile);
    for (int dy = -search.radius; dy <= search.radius; dy += rows) {
        stage_orders(orders, search, dy);
        for (int dx = -search.radius; dx <= search.radius; dx += search.span.value) {
            bm_area reach = {tile.x + dx, tile.y + dy, search.span.value + tile.width - 1,
                             rows + tile.height - 1};
            const uint32_t *b = stage_reach(a + bm_staged_a_words(&search), search, reach);
            sync_block();
            match_pass<RUN>(search, {tile, {dx, dy}, a, b, orders, best});
            sync_block();
        }
    }
    if (owns_block)
        write(block_x() * search.blocks.value + thread_x(), block_y(),
              vector_of_rank((uint32_t)best[thread_x()].key));
}

#endif
