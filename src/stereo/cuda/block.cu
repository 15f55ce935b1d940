/* BLOCK: sum(x, y, d) = the pixel costs over the window, by running sums along both axes. With the
 * window's radius r and the pixel cost c:
 *
 *     change(x, y) = change(x - 1, y) + c(x + r, y + r)     - c(x - r - 1, y + r)
 *                                     - c(x + r, y - r - 1) + c(x - r - 1, y - r - 1)
 *     sum(x, y)    = sum(x, y - 1) + change(x, y)
 *
 * The four corners' features are the bytes of one word, so a step costs the same for any window.
 * A warp goes down a strip of the image. Each lane keeps a row of sums for four disparities, in 32
 * bits: 255^2 pixels of 255^2 fit. The row then passes through shared memory, where each lane finds
 * the winner of one pixel. A longer range takes several chunks, each down the whole strip. */
#include "stereo/cuda/block_winners.h"

enum {
    COLUMNS = BM_STRIP_COLUMNS,
    DEPTH = CHUNK / WARP,
    MOST_STEPS = 256 /* along a row: its columns, or the widest window's */
};
static_assert((int)COLUMNS == WARP && DEPTH == 4, "a lane has a pixel, and a quad of disparities");

using running_sums = uint32_t[COLUMNS][DEPTH];

struct strip_memory {
    /* The corners by step. In `other`, step s at the chunk's index i is word s + CHUNK - 1 - i. */
    alignas(16) uint32_t own[MOST_STEPS], other[MOST_STEPS + CHUNK];
    chunk_sums sums[COLUMNS];
};

struct strip {
    int left, top, bottom;
    int first; /* the chunk's first index into the range */
};

/* Two rows of one feature plane. */
struct row_pair {
    int rows[2];
    int plane;
};

/* Bytes 0 and 1 enter the window of column x, and bytes 2 and 3 have just left it. */
struct corner_bytes {
    uint32_t at[4];
};

BM_DEVICE corner_bytes load_corners(const bmatch_plane &features, const row_pair &pair, int x,
                                    int radius)
{
    /* Clamped as bytes: clamped columns would be kept from row to row, and take too many registers.
     */
    const int last = 4 * (features.width - 1) + pair.plane;
    const auto at = [&](int column, int row) -> uint32_t {
        return pixel<uint8_t>(features, bm_clamp(4 * column + pair.plane, pair.plane, last),
                              pair.rows[row]);
    };
    return {{at(x + radius, 0), at(x + radius, 1), at(x - radius - 1, 0), at(x - radius - 1, 1)}};
}

BM_DEVICE uint32_t word_of(const corner_bytes &corners)
{
    return low_bytes(corners.at[0], corners.at[1], corners.at[2], corners.at[3]);
}

/* The lane's corners among the steps from `first` on. */
BM_DEVICE corner_bytes own_corners(const bm_stereo_level &level, const strip &strip,
                                   const row_pair &pair, int first)
{
    return load_corners(level.views[0].features, pair, strip.left + first + thread_x(),
                        level.settings.window / 2);
}

BM_DEVICE corner_bytes other_corners(const bm_stereo_level &level, const strip &strip,
                                     const row_pair &pair, int first)
{
    const int left = strip.left - (level.matched.range.min + strip.first + CHUNK - 1);
    return load_corners(level.views[1].features, pair, left + first + thread_x(),
                        level.settings.window / 2);
}

/* For the first COLUMNS steps. They are loaded while the rows before them are summed. */
struct loaded_rows {
    corner_bytes own, other[(COLUMNS + CHUNK) / WARP];
};

BM_DEVICE loaded_rows load_rows(const bm_stereo_level &level, const strip &strip,
                                const row_pair &pair)
{
    loaded_rows loaded;
    loaded.own = own_corners(level, strip, pair, 0);
    BM_UNROLL
    for (int i = 0; i < BM_COUNT(loaded.other); i++)
        loaded.other[i] = other_corners(level, strip, pair, i * WARP);
    return loaded;
}

BM_DEVICE void stage(strip_memory &memory, const bm_stereo_level &level, const strip &strip,
                     const row_pair &pair, const loaded_rows &loaded)
{
    const int lane = thread_x();
    sync_warp();
    memory.own[lane] = word_of(loaded.own);
    BM_UNROLL
    for (int i = 0; i < BM_COUNT(loaded.other); i++)
        memory.other[i * WARP + lane] = word_of(loaded.other[i]);
    BM_UNROLL_BY(1)
    for (int i = COLUMNS; i < level.settings.window; i += WARP) {
        memory.own[i + lane] = word_of(own_corners(level, strip, pair, i));
        memory.other[i + CHUNK + lane] = word_of(other_corners(level, strip, pair, i + CHUNK));
    }
    sync_warp();
}

/* All ones in the bytes of the corners whose costs are added, and in those that are taken away. */
struct corner_signs {
    uint32_t plus, minus;
};

/* What is taken away is kept apart for squares, which dp4a cannot give a sign; and where vabsdiff4
 * is emulated, as the signed form would then spill registers. */
struct change {
    uint32_t gained, lost;
};

template <int COST>
BM_DEVICE void add_corners(change &total, uint32_t own, uint32_t other, corner_signs signs)
{
    const uint32_t apart = vabsdiff4(own, other);
    if (COST == BM_SAD && !BM_EMULATES_VABSDIFF4) {
        total.gained = dp4a_mixed(apart, (signs.plus & 0x01010101) | signs.minus, total.gained);
    } else {
        const uint32_t factors = COST == BM_SAD ? 0x01010101 : apart;
        total.gained = dp4a(apart, factors & signs.plus, total.gained);
        total.lost = dp4a(apart, factors & signs.minus, total.lost);
    }
}

/* Calls take(step, j, own, other) for the four steps from `start` on, and each of the lane's
 * disparities j. `others` holds the lane's words of the steps before, and moves on. */
template <typename F>
BM_DEVICE void four_steps(const strip_memory &memory, int start, words<4> &others, F take)
{
    const words<4> own = load_words<4>(&memory.own[start]);
    const words<4> next = load_words<4>(&memory.other[start + CHUNK - DEPTH * thread_x()]);
    BM_UNROLL
    for (int i = 0; i < 4; i++) {
        BM_UNROLL
        for (int j = 0; j < DEPTH; j++)
            take(start + i, j, own.at[i], i > j ? next.at[i - j - 1] : others.at[i - j + 3]);
    }
    others = next;
}

/* Adds the first of the staged rows, and the second times 1, 0 or -1. */
template <int COST>
BM_DEVICE void add_rows(running_sums &sums, const strip_memory &memory, int window, int second_sign)
{
    const uint32_t plus = second_sign > 0 ? 0xffff : 0xff;
    const uint32_t minus = second_sign < 0 ? 0xff00 : 0;
    const words<4> first_others = load_words<4>(&memory.other[CHUNK - DEPTH * (thread_x() + 1)]);
    change changes[DEPTH] = {};

    /* The window before the first column is what the first `window` steps will take away. */
    words<4> others = first_others;
    BM_UNROLL_BY(1)
    for (int start = 0; start < window; start += 4)
        four_steps(memory, start, others, [&](int step, int j, uint32_t own, uint32_t other) {
            const uint32_t left_behind = step < window ? 0x10000 : 0;
            add_corners<COST>(changes[j], own, other, {plus * left_behind, minus * left_behind});
        });

    others = first_others;
    BM_UNROLL
    for (int start = 0; start < COLUMNS; start += 4)
        four_steps(memory, start, others, [&](int step, int j, uint32_t own, uint32_t other) {
            add_corners<COST>(changes[j], own, other, {plus | minus << 16, minus | plus << 16});
            sums[step][j] += changes[j].gained - changes[j].lost;
        });
}

BM_DEVICE void finish_row(const running_sums &sums, strip_memory &memory, const bm_gpu_block &given,
                          const strip &strip, int y)
{
    const bm_stereo_level &level = given.level;
    BM_UNROLL
    for (int x = 0; x < COLUMNS; x++)
        store_words<4>(&memory.sums[x].at[DEPTH * thread_x()],
                       {{sums[x][0], sums[x][1], sums[x][2], sums[x][3]}});
    sync_warp();
    const int x = strip.left + thread_x();
    if (x >= level.width)
        return;
    const int remaining = bm_range_length(level.matched.range) - strip.first;
    bm_block_winner winner = winner_of_chunk(memory.sums[thread_x()], strip.first,
                                             bm_min(remaining, CHUNK), needs_second_best(level));
    const int place = (block_x() * given.strip_rows + y - strip.top) * COLUMNS + thread_x();
    if (strip.first > 0)
        winner = joined_winner(given.winners[place], winner, strip.first);
    if (remaining > CHUNK)
        given.winners[place] = winner;
    else
        write_block_winner(level, given.shifts, x, y, winner);
}

/* What takes the sums to row y. The strip's first window is summed from `radius` rows before its
 * top on: two of its rows at a time, and the last alone. */
BM_DEVICE row_pair pair_for(const bm_stereo_level &level, const strip &strip, int y, int plane)
{
    const int radius = level.settings.window / 2;
    const int added = y < strip.top ? 2 * y - strip.top + radius : y + radius;
    const int second = y < strip.top ? added + 1 : y - radius - 1;
    return {{bm_clamp(added, 0, level.height - 1), bm_clamp(second, 0, level.height - 1)}, plane};
}

template <int COST>
BM_DEVICE void match_chunk(strip_memory &memory, const bm_gpu_block &given, const strip &strip)
{
    const bm_stereo_level &level = given.level;
    running_sums sums = {};
    const int start = strip.top - level.settings.window / 2;
    const int last_plane = bm_feature_planes(level.settings.prefilter) - 1;
    /* A turn sums what the one before has staged, so the first only stages. */
    BM_UNROLL_BY(1)
    for (int y = start - 1, plane = last_plane; y < strip.bottom;) {
        const bool row_ends = plane == last_plane;
        plane = row_ends ? 0 : plane + 1;
        const row_pair next = pair_for(level, strip, y + row_ends, plane);
        const loaded_rows loaded = load_rows(level, strip, next);
        if (y >= start)
            add_rows<COST>(sums, memory, level.settings.window, bm_clamp(strip.top - y, -1, 1));
        stage(memory, level, strip, next, loaded);
        if (row_ends && y >= strip.top)
            finish_row(sums, memory, given, strip, y);
        y += row_ends;
    }
}

template <int COST> BM_DEVICE void match_strips(strip_memory &memory, const bm_gpu_block &given)
{
    const bm_stereo_level &level = given.level;
    const int across = bm_divide_up(level.width, COLUMNS);
    for (int index = block_x(); index / across * given.strip_rows < level.height;
         index += given.blocks) {
        const int top = index / across * given.strip_rows;
        const int bottom = bm_min(top + given.strip_rows, level.height);
        for (int first = 0; first < bm_range_length(level.matched.range); first += CHUNK)
            match_chunk<COST>(memory, given, {index % across * COLUMNS, top, bottom, first});
    }
}

BM_KERNEL(stereo_block_sad, WARP, bm_gpu_block, given)
{
    BM_BLOCK_SHARED strip_memory memory;
    match_strips<BM_SAD>(memory, given);
}

BM_KERNEL(stereo_block_ssd, WARP, bm_gpu_block, given)
{
    BM_BLOCK_SHARED strip_memory memory;
    match_strips<BM_SSD>(memory, given);
}
