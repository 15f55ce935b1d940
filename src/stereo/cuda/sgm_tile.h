/* An SGM tile on the GPU, and the choice of its labels. The span is the tile with its aprons. */
#ifndef BM_STEREO_CUDA_SGM_TILE_H
#define BM_STEREO_CUDA_SGM_TILE_H

#include "stereo/cuda/pixels.h"

enum {
    TILE = BM_SGM_TILE,
    APRON = BM_SGM_APRON,
    SPAN = BM_SGM_SPAN,
    GROUP = BM_LABEL_GROUP,
    WARPS = BM_SGM_THREADS / WARP,
    NO_LABEL = -4,     /* before the first label and after the last; next to no other */
    PADDING_COST = 127 /* of those that fill the last group: above all real costs */
};

static_assert(PADDING_COST - BM_MAX_SGM_COST > 0 && PADDING_COST < 128,
              "padding never wins, and no cost has its sign bit set");

/* A byte for each label of a group. */
using group_bytes = words<2>;

struct tile_memory {
    union {
        struct {
            uint8_t guide[SPAN * SPAN], prior[SPAN * SPAN];
            uint32_t wanted[BM_MAX_RANGE_LENGTH / WARP]; /* a bit for each disparity */
        } span;
        uint32_t
            rankings[TILE * TILE]; /* the winner's place << 16 | its total << 8 | the second best */
    };
    int index, count;
};

struct sgm_tile {
    tile_memory &memory;
    int16_t *labels; /* indexes into the range, rising */
    int left, top, width, height;
    int count, groups;
    group_bytes *costs; /* by pixel of the span, then group */
    group_bytes *added; /* by path, pixel of the tile, then group */
};

/* Whether label k is one disparity above label k - 1. */
BM_DEVICE bool is_linked(const sgm_tile &tile, int k)
{
    return tile.labels[k] == tile.labels[k - 1] + 1;
}

/* Neighbouring pixels mostly want the same, so a look saves most of the atomics. */
BM_DEVICE void want_around(tile_memory &memory, int index, int length)
{
    for (int i = bm_max(index - 1, 0); i <= bm_min(index + 1, length - 1); i++)
        if (!(atomic_read(&memory.span.wanted[i / WARP]) >> i % WARP & 1))
            atomic_or(&memory.span.wanted[i / WARP], 1U << i % WARP);
}

BM_DEVICE void stage_span(const sgm_tile &tile, const bm_stereo_level &level, int length)
{
    BM_UNROLL_BY(3)
    for (int i = thread_x(); i < SPAN * SPAN; i += BM_SGM_THREADS)
        tile.memory.span.guide[i] = nearest_pixel<uint8_t>(
            level.views[0].guide, tile.left - APRON + i % SPAN, tile.top - APRON + i / SPAN);
    static_assert(TILE % 2 == 0 && APRON % 2 == 0, "a span starts on a pixel of the coarser level");
    for (int i = thread_x(); level.coarser.values.data && i < SPAN * SPAN / 4;
         i += BM_SGM_THREADS) {
        const int x = i % (SPAN / 2) * 2;
        const int y = i / (SPAN / 2) * 2;
        const int prior = bm_prior_of(&level, nearest_pixel<int16_t>(level.coarser.values,
                                                                     (tile.left - APRON + x) >> 1,
                                                                     (tile.top - APRON + y) >> 1));
        uint8_t *at = &tile.memory.span.prior[y * SPAN + x];
        at[0] = at[1] = at[SPAN] = at[SPAN + 1] = (uint8_t)prior;
        if (x < tile.width + 2 * APRON && y < tile.height + 2 * APRON)
            want_around(tile.memory, prior, length);
    }
}

BM_DEVICE void want_votes(const sgm_tile &tile, const bm_stereo_level &level, int length)
{
    const int left = bm_max(tile.left - APRON, 0) / BM_PROBE_CELL_WIDTH;
    const int top = bm_max(tile.top - APRON, 0) / BM_PROBE_CELL_HEIGHT;
    const int right = bm_min(tile.left + tile.width + APRON, level.width);
    const int bottom = bm_min(tile.top + tile.height + APRON, level.height);
    static_assert(SPAN / BM_PROBE_CELL_WIDTH + 2 <= WARP &&
                      SPAN / BM_PROBE_CELL_HEIGHT + 2 <= WARPS,
                  "a thread for each cell");
    const int x = left + thread_x() % WARP;
    const int y = top + (WARPS - 1 - thread_x() / WARP);
    if (x * BM_PROBE_CELL_WIDTH >= right || y * BM_PROBE_CELL_HEIGHT >= bottom)
        return;
    const int vote = pixel<int16_t>(level.votes, x, y);
    if (vote != BM_NO_VOTE && bm_agreeing_cells(&level.votes, x, y) > 0)
        want_around(tile.memory, vote - level.matched.range.min, length);
}

BM_DEVICE void list_wanted(const sgm_tile &tile, int length)
{
    const uint32_t *wanted = tile.memory.span.wanted;
    for (int i = thread_x(); i < length; i += BM_SGM_THREADS) {
        int place = count_bits(wanted[i / WARP] & ((1U << i % WARP) - 1));
        for (int word = 0; word < i / WARP; word++)
            place += count_bits(wanted[word]);
        if (wanted[i / WARP] >> i % WARP & 1)
            tile.labels[place++] = (int16_t)i;
        if (i < length - 1)
            continue;
        tile.memory.count = place;
        tile.labels[-1] = NO_LABEL;
        for (int k = place; k <= bm_round_up(place, GROUP); k++)
            tile.labels[k] = NO_LABEL;
    }
}

BM_DEVICE void choose_labels(sgm_tile &tile, const bm_stereo_level &level)
{
    const int length = bm_range_length(level.matched.range);
    for (int i = thread_x(); i * WARP < length; i += BM_SGM_THREADS)
        tile.memory.span.wanted[i] = level.coarser.values.data ? 0 : UINT32_MAX;
    sync_block();
    stage_span(tile, level, length);
    if (level.votes.data)
        want_votes(tile, level, length);
    sync_block();
    list_wanted(tile, length);
    sync_block();
    tile.count = tile.memory.count;
    tile.groups = bm_divide_up(tile.count, GROUP);
}

/* The power of two of lanes that share a pixel's groups, for up to WARP groups. */
BM_DEVICE int lane_bits(const sgm_tile &tile)
{
    return 32 - leading_zeros((uint32_t)tile.groups - 1);
}

BM_DEVICE uint32_t in_both_halves(int value) { return (uint32_t)value * 0x10001; }
BM_DEVICE uint32_t in_all_bytes(int value) { return (uint32_t)value * 0x01010101; }

/* The least half among 1 << bits neighbouring lanes, in both halves. */
BM_DEVICE uint32_t least_half(const uint32_t (&pairs)[4], int bits)
{
    uint32_t least = min_u16x2(min3_u16x2(pairs[0], pairs[1], pairs[2]), pairs[3]);
    least = min_u16x2(least, prmt(least, 0, 0x1032));
    BM_UNROLL
    for (int bit = 0; bit < 5; bit++)
        if (bit < bits)
            least = min_u32(least, shuffle_xor(least, 1 << bit));
    return least;
}

#endif
