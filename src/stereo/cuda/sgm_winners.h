/* Winner takes all, on an SGM tile whose pixels are counted row by row, TILE to a row.
 *
 * key = min(C + the four paths' added, 255) << 8 | the label's place, two to a word, so that one
 * minimum picks the least total, then the smallest disparity. Two paths add up in bytes (see
 * rules.h), and the rest in 16 bits. */
#ifndef BM_STEREO_CUDA_SGM_WINNERS_H
#define BM_STEREO_CUDA_SGM_WINNERS_H

#include "stereo/cuda/sgm_tile.h"

BM_DEVICE int in_span(int at) { return at + at / TILE * (SPAN - TILE) + APRON * SPAN + APRON; }

/* What adds up to a group's totals. */
struct group_terms {
    group_bytes costs, added[BM_SGM_PATHS];
};

BM_DEVICE group_terms load_terms(const sgm_tile &tile, int at, int group)
{
    group_terms terms = {};
    if (group >= tile.groups || at >= tile.height * TILE || at % TILE >= tile.width)
        return terms;
    terms.costs = tile.costs[in_span(at) * tile.groups + group];
    BM_UNROLL
    for (int path = 0; path < BM_SGM_PATHS; path++)
        terms.added[path] = tile.added[(path * TILE * TILE + at) * tile.groups + group];
    return terms;
}

/* Of labels 2 i and 2 i + 1. */
BM_DEVICE uint32_t pair_of_totals(const group_terms &terms, int i)
{
    const int word = i / 2;
    const uint32_t widen = i % 2 ? 0x4342 : 0x4140;
    return prmt(terms.costs.at[word], 0, widen) +
           prmt(terms.added[0].at[word] + terms.added[1].at[word], 0, widen) +
           prmt(terms.added[2].at[word] + terms.added[3].at[word], 0, widen);
}

/* A key is a total above its label's place, and all ones where there is no label. */
BM_DEVICE uint32_t ranking_of(const sgm_tile &tile, const group_terms &terms,
                              const uint32_t (&places)[4], int bits)
{
    uint32_t keys[4];
    BM_UNROLL
    for (int i = 0; i < 4; i++)
        keys[i] = min_u16x2(pair_of_totals(terms, i), in_both_halves(255)) << 8 | places[i];
    const uint32_t best = least_half(keys, bits) & 0xffff;
    const int place = (int)(best & 255);
    const int below = is_linked(tile, place);
    const uint32_t excluded = in_both_halves(1 + below + is_linked(tile, place + 1));
    const uint32_t from_first = in_both_halves((below - place) & 0xffff);
    BM_UNROLL
    for (int i = 0; i < 4; i++) {
        /* Not 0 for the winner and its neighbours, whose totals it lifts over 255. */
        const uint32_t near = excluded - add_min_u16x2(places[i], from_first, excluded);
        keys[i] = prmt(keys[i], 0, 0x4341) + near * 256;
    }
    return (uint32_t)place << 16 | (best & 0xff00) | min_u32(least_half(keys, bits) & 0xffff, 255);
}

BM_DEVICE void find_rankings(const sgm_tile &tile)
{
    const int bits = lane_bits(tile);
    const int group = thread_x() & ((1 << bits) - 1);
    const int stride = BM_SGM_THREADS >> bits;
    uint32_t places[4];
    BM_UNROLL
    for (int i = 0; i < 4; i++) {
        const int k = group * GROUP + 2 * i;
        places[i] = (k < tile.count ? (uint32_t)k : 0xffff) |
                    (k + 1 < tile.count ? (uint32_t)k + 1 : 0xffff) << 16;
    }
    group_terms next = load_terms(tile, thread_x() >> bits, group);
    for (int first = 0; first < tile.height * TILE; first += stride) {
        const int at = first + (thread_x() >> bits);
        const group_terms terms = next;
        next = load_terms(tile, at + stride, group);
        const uint32_t ranking = ranking_of(tile, terms, places, bits);
        if (group == 0 && at < TILE * TILE)
            tile.memory.rankings[at] = ranking;
    }
}

BM_DEVICE const uint8_t *costs_of(const sgm_tile &tile, int at)
{
    return reinterpret_cast<const uint8_t *>(tile.costs + in_span(at) * tile.groups);
}

BM_DEVICE uint32_t total_of(const sgm_tile &tile, int at, int k)
{
    const uint8_t *added = reinterpret_cast<const uint8_t *>(tile.added);
    uint32_t total = costs_of(tile, at)[k];
    BM_UNROLL
    for (int path = 0; path < BM_SGM_PATHS; path++)
        total += added[(path * TILE * TILE + at) * tile.groups * GROUP + k];
    return min_u32(total, 255);
}

/* For more than 256 labels: a warp for each pixel. */
BM_DEVICE void find_long_rankings(const sgm_tile &tile)
{
    const int lane = thread_x() % WARP;
    for (int at = thread_x() / WARP; at < tile.height * TILE; at += WARPS) {
        if (at % TILE >= tile.width)
            continue;
        uint32_t best = UINT32_MAX;
        for (int k = lane; k < tile.count; k += WARP)
            best = min_u32(best, total_of(tile, at, k) << 16 | (uint32_t)k);
        best = warp_min(best);
        uint32_t second = 255;
        for (int k = lane; k < tile.count; k += WARP)
            if (bm_abs(tile.labels[k] - tile.labels[best & 0xffff]) > 1)
                second = min_u32(second, total_of(tile, at, k));
        second = warp_min(second);
        if (lane == 0)
            tile.memory.rankings[at] = best << 16 | best >> 16 << 8 | second;
    }
}

BM_DEVICE void write_winners(const sgm_tile &tile, const bm_stereo_level &level)
{
    for (int at = thread_x(); at < tile.height * TILE; at += BM_SGM_THREADS) {
        if (at % TILE >= tile.width)
            continue;
        const int ranking = (int)tile.memory.rankings[at];
        const int place = ranking >> 16;
        const int total = ranking >> 8 & 255;
        const int second = ranking & 255;
        const int lifted = tile.labels[place] + bm_lift(tile.memory.shear, at / TILE);
        const int index = bm_clamp(lifted, 0, bm_range_length(level.matched.range) - 1);
        int value = index << level.matched.fraction_bits;
        const uint8_t *cost = costs_of(tile, at) + place;
        if (!level.settings.raw && is_linked(tile, place) && is_linked(tile, place + 1))
            value += subpixel_step(level, cost[-1] - cost[1], bm_max(cost[-1], cost[1]) - *cost,
                                   tile.memory.tuning.least_slope);
        const bool clear = index == lifted && second - total >= second >> BM_SGM_UNIQUENESS_SHIFT;
        write_match(level, tile.left + at % TILE, tile.top + at / TILE,
                    bm_clamp(value, 0, bm_greatest_value(&level.matched)), *cost,
                    clear ? second - total : 0);
    }
}

#endif
