/* BLOCK for any window and prefilter: sum(x, y, d) = the pixel costs over the window.
 *
 * A lane has a disparity, and keeps the sums of a row of pixels running down the strip, in 32 bits:
 * 255^2 pixels of 255^2 fit. One sweep over the range finds the winners, a second the rest. */
#include "stereo/cuda/block_winners.h"

enum { COLUMNS = BM_ANY_WINDOW_COLUMNS, ROWS = BM_ANY_WINDOW_ROWS };

using strip_winners = block_winner[ROWS][COLUMNS];
using row_sums = uint32_t[COLUMNS][WARP];

/* Adds `sign` times the sums along row y of the windows. */
BM_DEVICE void add_row(row_sums &sums, const bm_stereo_level &level, int y, int disparity,
                       uint32_t sign)
{
    y = bm_clamp(y, 0, level.height - 1);
    const uint32_t *own = &pixel<uint32_t>(level.views[0].features, 0, y);
    const uint32_t *other = &pixel<uint32_t>(level.views[1].features, 0, y);
    const auto cost_at = [&](int x) {
        return feature_distance(level.settings.cost, own[bm_clamp(x, 0, level.width - 1)],
                                other[bm_clamp(x - disparity, 0, level.width - 1)]);
    };
    const int radius = level.settings.window / 2;
    const int left = block_x() * COLUMNS;
    uint32_t sum = 0;
    for (int x = left - radius; x < left + radius; x++)
        sum += cost_at(x);
    BM_UNROLL_BY(4)
    for (int i = 0; i < COLUMNS; i++) {
        sum += cost_at(left + i + radius);
        sums[i][thread_x()] += sign * sum;
        sum -= cost_at(left + i - radius);
    }
}

/* `sum` is UINT32_MAX past the end of the range. */
BM_DEVICE void seek_winner(block_winner &winner, uint32_t sum, int index)
{
    const uint32_t least = warp_min(sum);
    const uint32_t first = warp_min(sum == least ? (uint32_t)index : UINT32_MAX);
    if (thread_x() == 0 && (index == 0 || least < winner.sum))
        winner = {(int)first, least, least, least, UINT32_MAX};
}

BM_DEVICE void seek_second_best(block_winner &winner, uint32_t sum, int index)
{
    const int offset = index - winner.index;
    if (offset == -1)
        winner.below = sum;
    if (offset == 1)
        winner.above = sum;
    const uint32_t least = warp_min(bm_abs(offset) > 1 ? sum : UINT32_MAX);
    if (thread_x() == 0)
        winner.second = min_u32(winner.second, least);
}

BM_SHARING void sweep(strip_winners &winners, const bm_stereo_level &level, int index,
                      bool second_best)
{
    const int window = level.settings.window;
    const int top = block_y() * ROWS;
    const int disparity = level.matched.range.min + index;
    const uint32_t past_end = disparity > level.matched.range.max ? UINT32_MAX : 0;
    BM_BLOCK_SHARED row_sums sums;
    for (int i = 0; i < COLUMNS; i++)
        sums[i][thread_x()] = 0;
    for (int row = 1 - window; row < bm_min(ROWS, level.height - top); row++) {
        add_row(sums, level, top + row + window / 2, disparity, 1);
        if (row > 0)
            add_row(sums, level, top + row - window / 2 - 1, disparity, UINT32_MAX);
        if (row < 0)
            continue;
        BM_UNROLL_BY(4)
        for (int i = 0; i < COLUMNS; i++) {
            if (second_best)
                seek_second_best(winners[row][i], sums[i][thread_x()] | past_end, index);
            else
                seek_winner(winners[row][i], sums[i][thread_x()] | past_end, index);
        }
    }
}

BM_KERNEL(stereo_block, WARP, bm_stereo_level, level)
{
    BM_BLOCK_SHARED strip_winners winners;
    for (int second_best = 0; second_best <= (int)needs_second_best(level); second_best++) {
        for (int first = 0; first < bm_range_length(level.matched.range); first += WARP)
            sweep(winners, level, first + thread_x(), second_best);
        sync_warp();
    }
    const bm_block_shifts shifts = bm_block_shifts_of(&level.settings);
    const int top = block_y() * ROWS;
    for (int row = 0; grid_x() < level.width && row < bm_min(ROWS, level.height - top); row++)
        write_block_winner(level, shifts, grid_x(), top + row, winners[row][thread_x()]);
}
