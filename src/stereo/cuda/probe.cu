/* PROBE: cost(cell, d) = the SAD of 4x8 bytes of one feature plane; the two least of each parity.
 *
 * A row of a cell is one word. The two cells under a cell of the coarser level are a pair, and the
 * pairs that are worth probing are dealt out to the block's warps. Half a warp shares a cell, so
 * each lane meets one parity and a warp reads consecutive words. key = cost << 15 | index of d,
 * under 2^28. */
#include "stereo/cuda/pixels.h"

enum {
    CELL_LANES = WARP / 2,
    PAIR_WIDTH = 2 * BM_PROBE_CELL_WIDTH,
    WARPS = BM_PROBE_THREADS / WARP
};

static_assert(BM_PROBE_CELL_WIDTH == 4, "a cell's row is a word");
static_assert(BM_PROBE_CELLS == 2 * WARP, "a bit of a ballot for each pair");

/* The rows of each of the block's cells in the first view. */
using own_rows = uint32_t[BM_PROBE_CELLS][BM_PROBE_CELL_HEIGHT];

BM_DEVICE uint32_t cell_row(const bmatch_plane &features, int x, int y)
{
    return low_bytes(
        nearest_pixel<uint32_t>(features, x, y), nearest_pixel<uint32_t>(features, x + 1, y),
        nearest_pixel<uint32_t>(features, x + 2, y), nearest_pixel<uint32_t>(features, x + 3, y));
}

struct two_least {
    uint32_t best, second;
};

BM_DEVICE two_least merged(two_least a, two_least b)
{
    return {min_u32(a.best, b.best), min_u32(max_u32(a.best, b.best), min_u32(a.second, b.second))};
}

BM_DEVICE two_least of_lane_xor(two_least own, int mask)
{
    return {shuffle_xor(own.best, mask), shuffle_xor(own.second, mask)};
}

/* What the pairs in `wanted` read. The dynamic shared memory takes the other view: the word from
 * each pixel on, row by row. */
BM_DEVICE void stage(const bm_stereo_level &level, uint32_t wanted, own_rows &own)
{
    uint32_t *staged = dynamic_shared<uint32_t>();
    const int span = bm_probe_span(&level);
    const int left = block_x() * BM_PROBE_CELLS * BM_PROBE_CELL_WIDTH;
    const int top = block_y() * BM_PROBE_CELL_HEIGHT;
    BM_UNROLL
    for (int first = 0; first < BM_PROBE_CELL_HEIGHT; first += BM_PROBE_THREADS / BM_PROBE_CELLS) {
        const int cell = thread_x() % BM_PROBE_CELLS;
        const int row = first + thread_x() / BM_PROBE_CELLS;
        if (wanted >> cell / 2 & 1)
            own[cell][row] =
                cell_row(level.views[0].features, left + cell * BM_PROBE_CELL_WIDTH, top + row);
    }
    const int end = span - leading_zeros(wanted) * PAIR_WIDTH - BM_PROBE_CELL_WIDTH;
    for (int i = lowest_bit(wanted) * PAIR_WIDTH + thread_x(); i < end; i += BM_PROBE_THREADS) {
        BM_UNROLL
        for (int row = 0; row < BM_PROBE_CELL_HEIGHT; row++)
            staged[row * span + i] =
                cell_row(level.views[1].features, left - level.matched.range.max + i, top + row);
    }
}

BM_DEVICE void write_vote(const bm_stereo_level &level, int cell, int vote)
{
    const int x = block_x() * BM_PROBE_CELLS + cell;
    if (x < level.votes.width)
        pixel<int16_t>(level.votes, x, block_y()) = (int16_t)vote;
}

BM_DEVICE void probe_pair(const bm_stereo_level &level, const own_rows &own, int pair)
{
    const int lane = thread_x() % CELL_LANES;
    const int cell = 2 * pair + thread_x() % WARP / CELL_LANES;
    const int span = bm_probe_span(&level);
    const int length = bm_range_length(level.matched.range);
    const uint32_t *of_index_0 =
        dynamic_shared<uint32_t>() + cell * BM_PROBE_CELL_WIDTH + length - 1;
    two_least found = {INT32_MAX, INT32_MAX};
    for (int index = lane; index < length; index += CELL_LANES) {
        uint32_t cost = 0;
        BM_UNROLL
        for (int row = 0; row < BM_PROBE_CELL_HEIGHT; row++)
            cost = vabsdiff4_add(own[cell][row], of_index_0[row * span - index], cost);
        found = merged(found, {cost << BM_PROBE_INDEX_BITS | (uint32_t)index, INT32_MAX});
    }
    BM_UNROLL
    for (int mask = CELL_LANES / 2; mask > 1; mask /= 2)
        found = merged(found, of_lane_xor(found, mask));
    const uint32_t other_parity = shuffle_xor(found.best, 1);
    if (lane < 2 && found.best < other_parity)
        write_vote(level, cell,
                   bm_cell_vote((int)found.best, (int)found.second, level.matched.range.min));
}

BM_KERNEL(stereo_probe, BM_PROBE_THREADS, bm_stereo_level, level)
{
    BM_BLOCK_SHARED own_rows own;
    /* Every warp asks for itself, which saves a barrier. */
    const int pair = thread_x() % WARP;
    const int coarser_x = block_x() * WARP + pair;
    const bool worth =
        2 * coarser_x < level.votes.width && bm_is_worth_probing(&level, coarser_x, block_y());
    const uint32_t wanted = warp_ballot(worth);
    if (thread_x() < BM_PROBE_CELLS && !(wanted >> thread_x() / 2 & 1))
        write_vote(level, thread_x(), BM_NO_VOTE);
    if (!wanted)
        return;
    stage(level, wanted, own);
    sync_block();
    const int turn = count_bits(wanted & ((1U << pair) - 1)) % WARPS;
    for (uint32_t dealt = warp_ballot(worth && turn == thread_x() / WARP); dealt;
         dealt &= dealt - 1)
        probe_pair(level, own, lowest_bit(dealt));
}
