/* PROBE: cost(cell, d) = the SAD of 4x8 bytes of one feature plane; the two least of each parity.
 *
 * A row of a cell is one word. Four threads share a cell and take every fourth disparity, so each
 * meets one parity and a warp reads consecutive words. key = cost << 15 | index of d, under 2^28.
 */
#include "stereo/cuda/pixels.h"

static_assert(BM_PROBE_CELL_WIDTH == 4, "a cell's row is a word");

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

BM_KERNEL(stereo_probe, BM_PROBE_THREADS, bm_stereo_level, level)
{
    uint32_t *staged = dynamic_shared<uint32_t>(); /* the word from each pixel on, row by row */
    const int span = bm_probe_span(&level);
    const int length = bm_range_length(level.matched.range);
    const int left = block_x() * BM_PROBE_CELLS * BM_PROBE_CELL_WIDTH;
    const int top = block_y() * BM_PROBE_CELL_HEIGHT;
    const int column = thread_x() / 4 * BM_PROBE_CELL_WIDTH;
    uint32_t own[BM_PROBE_CELL_HEIGHT];
    BM_UNROLL
    for (int row = 0; row < BM_PROBE_CELL_HEIGHT; row++)
        own[row] = cell_row(level.views[0].features, left + column, top + row);
    for (int i = thread_x(); i < span; i += BM_PROBE_THREADS) {
        BM_UNROLL
        for (int row = 0; row < BM_PROBE_CELL_HEIGHT; row++)
            staged[row * span + i] =
                cell_row(level.views[1].features, left - level.matched.range.max + i, top + row);
    }
    sync_block();

    two_least found = {INT32_MAX, INT32_MAX};
    for (int index = thread_x() % 4; index < length; index += 4) {
        uint32_t cost = 0;
        BM_UNROLL
        for (int row = 0; row < BM_PROBE_CELL_HEIGHT; row++)
            cost = vabsdiff4_add(own[row], staged[row * span + column + length - 1 - index], cost);
        found = merged(found, {cost << BM_PROBE_INDEX_BITS | (uint32_t)index, INT32_MAX});
    }
    found = merged(found, of_lane_xor(found, 2));
    const uint32_t other_parity = shuffle_xor(found.best, 1);
    const int cell = grid_x() / 4;
    if (thread_x() % 4 < 2 && found.best < other_parity && cell < level.votes.width)
        pixel<int16_t>(level.votes, cell, block_y()) =
            (int16_t)bm_cell_vote((int)found.best, (int)found.second, level.matched.range.min);
}
