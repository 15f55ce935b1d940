/* BLOCK for window 9 on one feature plane: sum(x, d) = total(x + 4, d) - total(x - 5, d), where a
 * total runs over the columns' costs along the row.
 *
 * A column of the window is three words. A warp walks along a row, each lane with four consecutive
 * disparities, so a step brings a lane one new column of the other view for four sums. A longer
 * range takes several chunks. A sum is at most 81 * 255^2, so its key stays under 2^30. */
#include "stereo/cuda/block_winners.h"

enum {
    WINDOW = BM_TUNED_WINDOW,
    WARM_UP = WINDOW - 1, /* steps before the first whole window */
    STEPS = BM_TUNED_COLUMNS + WARM_UP,
    UNROLLED = 12, /* steps after which both rings of registers are back in place */
    DEPTH = 4,
    CHUNK = DEPTH * WARP,
    QUADS = (STEPS + CHUNK) / DEPTH,
    OWNED = BM_TUNED_COLUMNS / WARP /* pixels whose winners a lane keeps */
};
static_assert(WINDOW == 9 && STEPS % UNROLLED == 0, "the rings and the columns' words");

/* A key is a sum times CHUNK plus the disparity's index in the chunk. */
constexpr uint32_t PAST_END = 0x80000000;

enum goal { WINNERS = 1, SECOND_BEST = 2 };

struct warp_memory {
    words<4> own[STEPS];
    words<4> other[DEPTH][QUADS]; /* by column modulo DEPTH, so that lanes read side by side */
    /* By step. `best` holds keys after a search for WINNERS, and indexes for one for SECOND_BEST.
     */
    uint32_t best[STEPS], second[STEPS], around[STEPS][3];
};

BM_DEVICE words<4> load_column(const bmatch_plane &features, int x, int y)
{
    uint32_t rows[WINDOW];
    BM_UNROLL
    for (int i = 0; i < WINDOW; i++)
        rows[i] = nearest_pixel<uint32_t>(features, x, y + i - WINDOW / 2);
    return {{low_bytes(rows[0], rows[1], rows[2], rows[3]),
             low_bytes(rows[4], rows[5], rows[6], rows[7]), rows[8], 0}};
}

BM_DEVICE int first_column() { return block_x() * BM_TUNED_COLUMNS - WINDOW / 2; }

BM_DEVICE void stage_chunk(warp_memory &memory, const bm_stereo_level &level, int first)
{
    const int left = first_column() - (level.matched.range.min + first + CHUNK - 1);
    sync_warp();
    BM_UNROLL_BY(2)
    for (int start = 0; start < DEPTH * QUADS; start += WARP) {
        const int i = start + thread_x();
        const words<4> column = load_column(level.views[1].features, left + i, grid_y());
        if (i < DEPTH * QUADS)
            memory.other[i % DEPTH][i / DEPTH] = column;
    }
    sync_warp();
}

template <int GOAL>
BM_DEVICE void reduce_keys(warp_memory &memory, const uint32_t (&keys)[DEPTH], int step, int first)
{
    uint32_t best;
    if (GOAL & WINNERS) {
        best = warp_min(min_u32(min_u32(keys[0], keys[1]), min_u32(keys[2], keys[3])));
        if (thread_x() == 0)
            memory.best[step] = best;
        best %= CHUNK;
    } else {
        best = memory.best[step] - (uint32_t)first;
    }
    if (!(GOAL & SECOND_BEST))
        return;
    const uint32_t place = (uint32_t)(DEPTH * thread_x() + 1) - best;
    uint32_t second = UINT32_MAX;
    BM_UNROLL
    for (uint32_t j = 0; j < DEPTH; j++) {
        if (place + j < 3)
            memory.around[step][place + j] = keys[j];
        else
            second = min_u32(second, keys[j]);
    }
    second = warp_min(second);
    if (thread_x() == 0)
        memory.second[step] = second;
}

/* A window's sum is the difference of two running totals. */
template <int COST, int GOAL> BM_DEVICE void walk(warp_memory &memory, int first, int length)
{
    const int quad = WARP - 1 - thread_x();
    words<4> others[DEPTH];
    uint32_t tags[DEPTH];
    uint32_t totals[UNROLLED][DEPTH] = {};
    BM_UNROLL
    for (int j = 0; j < DEPTH; j++) {
        const int index = DEPTH * thread_x() + j;
        tags[j] = (uint32_t)index | (first + index < length ? 0 : PAST_END);
        others[j] = memory.other[j][quad];
    }
    BM_UNROLL_BY(1)
    for (int start = 0; start < STEPS; start += UNROLLED) {
        BM_UNROLL
        for (int i = 0; i < UNROLLED; i++) {
            const int newest = i + DEPTH - 1;
            const words<4> own = memory.own[start + i];
            others[newest % DEPTH] =
                memory.other[newest % DEPTH][quad + start / DEPTH + newest / DEPTH];
            uint32_t keys[DEPTH];
            BM_UNROLL
            for (int j = 0; j < DEPTH; j++) {
                uint32_t total = totals[(i + UNROLLED - 1) % UNROLLED][j];
                BM_UNROLL
                for (int word = 0; word < 3; word++)
                    total = packed_form<COST>::add(own.at[word],
                                                   others[(newest - j) % DEPTH].at[word], total);
                totals[i][j] = total;
                keys[j] = (total - totals[(i + UNROLLED - WINDOW) % UNROLLED][j]) * CHUNK + tags[j];
            }
            reduce_keys<GOAL>(memory, keys, start + i, first);
        }
    }
    sync_warp();
}

template <int COST, int GOAL>
BM_DEVICE void search(block_winner (&winners)[OWNED], warp_memory &memory,
                      const bm_stereo_level &level)
{
    const int length = bm_range_length(level.matched.range);
    for (int first = 0; first < length; first += CHUNK) {
        stage_chunk(memory, level, first);
        walk<COST, GOAL>(memory, first, length);
        BM_UNROLL
        for (int i = 0; i < OWNED; i++) {
            const int step = WARM_UP + i * WARP + thread_x();
            block_winner &winner = winners[i];
            if ((GOAL & WINNERS) && memory.best[step] / CHUNK < winner.sum) {
                winner.sum = memory.best[step] / CHUNK;
                winner.index = first + (int)(memory.best[step] % CHUNK);
            }
            if ((GOAL & SECOND_BEST) && memory.second[step] < PAST_END)
                winner.second = min_u32(winner.second, memory.second[step] / CHUNK);
        }
    }
}

template <int COST>
BM_DEVICE void find_winners(block_winner (&winners)[OWNED], warp_memory &memory,
                            const bm_stereo_level &level)
{
    if (needs_second_best(level) && bm_range_length(level.matched.range) <= CHUNK) {
        search<COST, WINNERS | SECOND_BEST>(winners, memory, level);
        return;
    }
    search<COST, WINNERS>(winners, memory, level);
    if (!needs_second_best(level))
        return;
    BM_UNROLL
    for (int i = 0; i < OWNED; i++)
        memory.best[WARM_UP + i * WARP + thread_x()] = (uint32_t)winners[i].index;
    search<COST, SECOND_BEST>(winners, memory, level);
}

template <int COST> BM_DEVICE void match_row(warp_memory &memory, const bm_stereo_level &level)
{
    if (grid_y() >= level.height)
        return;
    BM_UNROLL_BY(2)
    for (int start = 0; start < STEPS; start += WARP) {
        const int i = start + thread_x();
        const words<4> column = load_column(level.views[0].features, first_column() + i, grid_y());
        if (i < STEPS)
            memory.own[i] = column;
    }
    block_winner winners[OWNED];
    BM_UNROLL
    for (int i = 0; i < OWNED; i++)
        winners[i] = {0, UINT32_MAX, 0, 0, UINT32_MAX};
    find_winners<COST>(winners, memory, level);
    const bm_block_shifts shifts = bm_block_shifts_of(&level.settings);
    BM_UNROLL
    for (int i = 0; i < OWNED; i++) {
        const int column = i * WARP + thread_x();
        const int x = block_x() * BM_TUNED_COLUMNS + column;
        winners[i].below = memory.around[WARM_UP + column][0] / CHUNK;
        winners[i].above = memory.around[WARM_UP + column][2] / CHUNK;
        if (x < level.width)
            write_block_winner(level, shifts, x, grid_y(), winners[i]);
    }
}

BM_KERNEL(stereo_block_sad, (WARP * BM_TUNED_WARPS), bm_stereo_level, level)
{
    BM_BLOCK_SHARED warp_memory memory[BM_TUNED_WARPS];
    match_row<BM_SAD>(memory[thread_y()], level);
}

BM_KERNEL(stereo_block_ssd, (WARP * BM_TUNED_WARPS), bm_stereo_level, level)
{
    BM_BLOCK_SHARED warp_memory memory[BM_TUNED_WARPS];
    match_row<BM_SSD>(memory[thread_y()], level);
}
