/* The path recurrence of semi-global matching. Each path writes its `added`:
 *
 *     added(d) = min(L(d), min(L(d-1), L(d+1)) + P1, m + P2) - m,     m = the least L
 *     L'(d)    = C(d) + added(d)
 *
 * Neighbouring threads share a line, each with eight labels:
 *
 *     pairs[0..3]  | 0, 4 | 1, 5 | 2, 6 | 3, 7 |     16 bits each, as a byte minimum is emulated
 *
 * L is under 256 and a penalty at most UNLINKED, so no half carries into the other. */
#ifndef BM_STEREO_CUDA_SGM_PATHS_H
#define BM_STEREO_CUDA_SGM_PATHS_H

#include "stereo/cuda/sgm_tile.h"

enum {
    LINES = 64,        /* of a path; a whole number of warps, however many lanes share one */
    AHEAD = 4,         /* steps by which the costs are loaded early */
    UNLINKED = 0x1000, /* the penalty for a step between labels that are not neighbours */
};
static_assert(LINES - TILE >= 0 && APRON % AHEAD == 0 && 2 * AHEAD <= APRON,
              "loads stay in the span");

struct path_line {
    int at, step;        /* in the span */
    int output, advance; /* in tile.added, in pixels, from the end of the apron on */
    int steps, p1;
    bool exists;
};

/* Paths 0 and 1 run along the rows, and the odd ones backward. */
BM_DEVICE path_line line_of(const sgm_tile &tile, int path, int index)
{
    const bool rows = path < 2;
    const int sign = path % 2 ? -1 : 1;
    const int length = rows ? tile.width : tile.height;
    const int across = bm_min(index, (rows ? tile.height : tile.width) - 1);
    const int along = path % 2 ? length - 1 : 0;
    const int x = rows ? along : across;
    const int y = rows ? across : along;
    const int step = rows ? sign : sign * SPAN;
    return {(y + APRON) * SPAN + x + APRON - APRON * step,
            step,
            (path * TILE + y) * TILE + x,
            rows ? sign : sign * TILE,
            APRON + length,
            tile.memory.tuning.p1[!rows],
            across == index};
}

BM_DEVICE int start_cost(const sgm_tile &tile, const bm_stereo_level &level, int at, int k)
{
    if (k >= tile.count)
        return 255;
    if (!level.coarser.values.data)
        return 0;
    const int distance = bm_wrapped_distance(tile.labels[k], tile.memory.span.prior[at]);
    return BM_START_SLOPE * bm_min(distance, BM_START_REACH);
}

BM_DEVICE int adaptive_p2(const bm_tuning &tuning, int guide, int last_guide)
{
    return bm_max(tuning.p2 - BM_P2_RELIEF * bm_abs((int8_t)(guide - last_guide)), tuning.p1[0]);
}

/* Pair i holds labels i and i + 4 of a lane's group, so that its neighbours are whole pairs. */
struct path_state {
    uint32_t pairs[4];
    uint32_t links[5]; /* the penalties between pairs i - 1 and i */
};

BM_DEVICE path_state start_path(const sgm_tile &tile, const bm_stereo_level &level,
                                const path_line &line, int group)
{
    const auto link = [&](int k) {
        return k < tile.count && is_linked(tile, k) ? line.p1 : (int)UNLINKED;
    };
    path_state state;
    BM_UNROLL
    for (int i = 0; i < 5; i++) {
        const int k = group * GROUP + i;
        state.links[i] = (uint32_t)(link(k) | link(k + 4) << 16);
        if (i < 4)
            state.pairs[i] = (uint32_t)(start_cost(tile, level, line.at, k) |
                                        start_cost(tile, level, line.at, k + 4) << 16);
    }
    return state;
}

/* Returns what the path adds. Costs are under 128, so the sign that prmt spreads is 0. */
BM_DEVICE group_bytes take_step(path_state &state, group_bytes costs, int p2, int bits)
{
    const uint32_t(&pairs)[4] = state.pairs;
    const uint32_t beside[6] = {
        prmt(shuffle_up(pairs[3], 1), pairs[3], 0x5432),  pairs[0], pairs[1], pairs[2], pairs[3],
        prmt(pairs[0], shuffle_down(pairs[0], 1), 0x5432)};
    const uint32_t least = least_half(pairs, bits);
    const uint32_t by_jump = least + in_both_halves(p2);
    uint32_t added[4];
    BM_UNROLL
    for (int i = 0; i < 4; i++) {
        uint32_t best = add_min_u16x2(beside[i], state.links[i], beside[i + 1]);
        best = add_min_u16x2(beside[i + 2], state.links[i + 1], best);
        added[i] = min_u16x2(best, by_jump) - least;
        state.pairs[i] = added[i] + prmt(costs.at[0], costs.at[1], 0x8480 + 0x101 * (uint32_t)i);
    }
    const uint32_t low = added[0] + added[1] * 256;
    const uint32_t high = added[2] + added[3] * 256;
    return {{prmt(low, high, 0x5410), prmt(low, high, 0x7632)}};
}

/* A lane without a group has only padding. */
BM_DEVICE void walk_line(const sgm_tile &tile, const bm_stereo_level &level, const path_line &line,
                         int group, int bits)
{
    const bool has_group = group < tile.groups;
    const bool writes = has_group && line.exists;
    const int cost_step = line.step * tile.groups;
    const int output_step = line.advance * tile.groups;
    int cost_at = line.at * tile.groups + group;
    int output = line.output * tile.groups + group - APRON * output_step;
    int at = line.at;
    const bm_tuning tuning = tile.memory.tuning;
    int last_guide = tile.memory.span.guide[at];
    path_state state = start_path(tile, level, line, group);
    group_bytes ahead[AHEAD];
    BM_UNROLL
    for (int i = 0; i < AHEAD; i++, cost_at += cost_step) {
        ahead[i] = {{in_all_bytes(PADDING_COST), in_all_bytes(PADDING_COST)}};
        if (has_group)
            ahead[i] = tile.costs[cost_at];
    }
    BM_UNROLL_BY(1)
    for (int done = 0; done < line.steps; done += AHEAD) {
        BM_UNROLL
        for (int i = 0; i < AHEAD; i++) {
            const int guide = tile.memory.span.guide[at];
            const group_bytes added =
                take_step(state, ahead[i], adaptive_p2(tuning, guide, last_guide), bits);
            if (has_group)
                ahead[i] = tile.costs[cost_at];
            if (writes && done >= APRON && done + i < line.steps)
                tile.added[output] = added;
            last_guide = guide;
            at += line.step;
            cost_at += cost_step;
            output += output_step;
        }
    }
}

BM_DEVICE void walk_paths(const sgm_tile &tile, const bm_stereo_level &level)
{
    const int bits = lane_bits(tile);
    for (int i = thread_x(); i < BM_SGM_PATHS * LINES << bits; i += BM_SGM_THREADS) {
        const path_line line = line_of(tile, (i >> bits) / LINES, (i >> bits) % LINES);
        if (warp_any(line.exists))
            walk_line(tile, level, line, i & ((1 << bits) - 1), bits);
    }
}

/* For more labels than a warp has registers for: two rows of bytes in memory, written in turn. */
BM_DEVICE void walk_long_line(const sgm_tile &tile, const bm_stereo_level &level,
                              const path_line &line, uint8_t *rows)
{
    const int size = tile.groups * GROUP;
    const int lane = thread_x() % WARP;
    uint32_t own_least = 255;
    for (int k = lane; k < tile.count; k += WARP) {
        rows[k] = (uint8_t)start_cost(tile, level, line.at, k);
        own_least = min_u32(own_least, rows[k]);
    }
    for (int i = 0, at = line.at; i < line.steps; i++, at += line.step) {
        sync_warp();
        const uint8_t *before = rows + i % 2 * size;
        const uint8_t *guide = &tile.memory.span.guide[at];
        const int least = (int)warp_min(own_least);
        const int by_jump =
            least + adaptive_p2(tile.memory.tuning, *guide, guide[i ? -line.step : 0]);
        const int output = (line.output + (i - APRON) * line.advance) * size;
        own_least = 255;
        for (int k = lane; k < tile.count; k += WARP) {
            int best = bm_min(before[k], by_jump);
            if (is_linked(tile, k))
                best = bm_min(best, before[k - 1] + line.p1);
            if (is_linked(tile, k + 1))
                best = bm_min(best, before[k + 1] + line.p1);
            const int cost = reinterpret_cast<uint8_t *>(tile.costs)[at * size + k] + best - least;
            rows[(i + 1) % 2 * size + k] = (uint8_t)cost;
            own_least = min_u32(own_least, (uint32_t)cost);
            if (i >= APRON)
                reinterpret_cast<uint8_t *>(tile.added)[output + k] = (uint8_t)(best - least);
        }
    }
    sync_warp();
}

BM_DEVICE void walk_long_paths(const sgm_tile &tile, const bm_stereo_level &level)
{
    const int warp = thread_x() / WARP;
    group_bytes *rows = tile.added + (BM_SGM_PATHS * TILE * TILE + 2 * warp) * tile.groups;
    for (int i = warp; i < BM_SGM_PATHS * LINES; i += WARPS) {
        const path_line line = line_of(tile, i / LINES, i % LINES);
        if (line.exists)
            walk_long_line(tile, level, line, reinterpret_cast<uint8_t *>(rows));
    }
}

#endif
