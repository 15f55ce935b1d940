/* Which disparities an SGM tile searches: its shear and its labels, as sgm_rules.h defines them.
 * The span's guide and prior are staged on the way. */
#ifndef BM_STEREO_CUDA_SGM_LABELS_H
#define BM_STEREO_CUDA_SGM_LABELS_H

#include "stereo/cuda/sgm_tile.h"

/* A warp takes a sample per lane, and finds the lower median by bisection. */
BM_DEVICE int choose_shear(const sgm_tile &tile, const bm_stereo_level &level)
{
    static_assert((int)BM_SHEAR_SAMPLES == WARP && 2 * BM_MAX_SHEAR < 32, "five steps of one warp");
    const int sample = bm_shear_sample(&level, tile.left, tile.top, thread_x());
    int median = -BM_MAX_SHEAR;
    BM_UNROLL
    for (int step = 16; step > 0; step /= 2)
        if (count_bits(warp_ballot(sample < median + step)) < BM_SHEAR_SAMPLES / 2)
            median += step;
    return bm_shear_of(median);
}

/* The labels that a tile may have. Bit i of `wanted` stands for the label first + i. */
struct label_range {
    int first, length;
};

/* Neighbouring pixels mostly want the same, so a look saves most of the atomics. */
BM_DEVICE void want_around(tile_memory &memory, int label, label_range range)
{
    const int index = label - range.first;
    for (int i = bm_max(index - 1, 0); i <= bm_min(index + 1, range.length - 1); i++)
        if (!(atomic_read(&memory.span.wanted[i / WARP]) >> i % WARP & 1))
            atomic_or(&memory.span.wanted[i / WARP], 1U << i % WARP);
}

BM_DEVICE void stage_guide(const sgm_tile &tile, const bm_stereo_level &level)
{
    BM_UNROLL_BY(3)
    for (int i = thread_x(); i < SPAN * SPAN; i += BM_SGM_THREADS)
        tile.memory.span.guide[i] = nearest_pixel<uint8_t>(
            level.views[0].guide, tile.left - APRON + i % SPAN, tile.top - APRON + i / SPAN);
}

/* A thread takes a pixel (i, j) of the coarser map, which serves 2x2 of the span. */
BM_DEVICE void take_priors(const sgm_tile &tile, const bm_stereo_level &level, label_range range)
{
    static_assert(TILE % 2 == 0 && APRON % 2 == 0, "a span starts on a pixel of the coarser level");
    const int shear = tile.memory.shear;
    for (int task = thread_x(); task < SPAN * SPAN / 4; task += BM_SGM_THREADS) {
        const int i = task % (SPAN / 2);
        const int j = task / (SPAN / 2);
        const int prior = bm_prior_of(&level, nearest_pixel<int16_t>(level.coarser.values,
                                                                     (tile.left - APRON) / 2 + i,
                                                                     (tile.top - APRON) / 2 + j));
        const int upper = prior - bm_lift(shear, 2 * j - APRON);
        uint8_t *at = &tile.memory.span.prior[2 * (j * SPAN + i)];
        at[0] = at[1] = (uint8_t)upper;
        at[SPAN] = at[SPAN + 1] = (uint8_t)(prior - bm_lift(shear, 2 * j + 1 - APRON));
        if (i % BM_LABEL_SAMPLE_STEP == bm_first_label_sample(j) &&
            2 * i < tile.width + 2 * APRON && 2 * j < tile.height + 2 * APRON)
            want_around(tile.memory, upper, range);
    }
}

BM_DEVICE void want_votes(const sgm_tile &tile, const bm_stereo_level &level, label_range range)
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
        want_around(tile.memory,
                    vote - level.matched.range.min - bm_vote_lift(tile.memory.shear, tile.top, y),
                    range);
}

BM_DEVICE void list_wanted(const sgm_tile &tile, label_range range)
{
    const uint32_t *wanted = tile.memory.span.wanted;
    for (int i = thread_x(); i < range.length; i += BM_SGM_THREADS) {
        int place = count_bits(wanted[i / WARP] & ((1U << i % WARP) - 1));
        for (int word = 0; word < i / WARP; word++)
            place += count_bits(wanted[word]);
        if (wanted[i / WARP] >> i % WARP & 1)
            tile.labels[place++] = (int16_t)(range.first + i);
        if (i < range.length - 1)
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
    if (thread_x() < WARP) {
        const int shear = bm_may_shear(&level) ? choose_shear(tile, level) : 0;
        if (thread_x() == 0)
            tile.memory.shear = shear;
    }
    for (int i = thread_x(); i * WARP < length + 2 * BM_MAX_LIFT; i += BM_SGM_THREADS)
        tile.memory.span.wanted[i] = level.coarser.values.data ? 0 : UINT32_MAX;
    stage_guide(tile, level);
    sync_block();
    const int beyond = tile.memory.shear ? BM_MAX_LIFT : 0;
    const label_range range = {-beyond, length + 2 * beyond};
    if (level.coarser.values.data)
        take_priors(tile, level, range);
    if (level.votes.data)
        want_votes(tile, level, range);
    sync_block();
    list_wanted(tile, range);
    sync_block();
    tile.count = tile.memory.count;
    tile.groups = bm_divide_up(tile.count, GROUP);
}

#endif
