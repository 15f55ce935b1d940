/* SGM's path recurrence. The two paths of a line write the sum of their `added`:
 *
 *     added(d) = min(L(d), min(L(d-1), L(d+1)) + P1, m + P2) - m,     m = the least L
 *     L'(d)    = C(d) + added(d)
 *
 * A block has a warp for each path: along the rows and the columns, forward and backward. Until the
 * two of an axis meet, they leave what they add in shared memory, where the other finds it.
 *
 * A warp takes as many lines as it has lanes for, by group and then line. A lane has eight labels:
 *
 *     pairs[0..3]  | 0, 4 | 1, 5 | 2, 6 | 3, 7 |     16 bits each, as a byte minimum is emulated
 *
 * L is under 256 and a penalty at most UNLINKED, so no half carries into the other. */
#include "stereo/cuda/cells.h"
#include "stereo/cuda/sgm_tile.h"

enum {
    AHEAD = 4,         /* steps by which the costs are loaded early */
    UNLINKED = 0x1000, /* the penalty for a step between labels that are not neighbours */
    MOST_EARLY_STEPS = (TILE / 2 + AHEAD - 1) / AHEAD * AHEAD
};
static_assert(APRON % AHEAD == 0 && 2 * AHEAD <= APRON, "loads stay in the span");
static_assert(WARPS == 2 * AXES, "a warp for each path");

struct path_line {
    int x, y, dx, dy; /* its start in the span, and its step */
    int length;       /* without the apron */
    int p1;
};

struct block_memory {
    cell_pixels<uint8_t> guide[SPAN * SPAN / BM_CELL];
    group_bytes early[WARPS][MOST_EARLY_STEPS][WARP]; /* by step after the apron, and lane */
};

BM_DEVICE void stage_guide(block_memory &memory, const sgm_tile &tile, const bm_stereo_level &level)
{
    static_assert(TILE % BM_CELL == 0 && APRON % BM_CELL == 0, "a span starts with a cell");
    stage_cells<SPAN / BM_CELL, BM_SGM_THREADS>(memory.guide, level.views[0].guide,
                                                (tile.left - APRON) / BM_CELL, tile.top - APRON);
}

BM_DEVICE const uint8_t *guide_at(const block_memory &memory, int x, int y)
{
    return reinterpret_cast<const uint8_t *>(memory.guide) + y * SPAN + x;
}

BM_DEVICE int lines_of(const sgm_tile &tile, int axis)
{
    return axis == ALONG_ROWS ? tile.height : tile.width;
}

BM_DEVICE path_line line_of(const sgm_tile &tile, int axis, bool backward, int index)
{
    const int sign = backward ? -1 : 1;
    const int length = axis == ALONG_ROWS ? tile.width : tile.height;
    const int start = backward ? length + 2 * APRON - 1 : 0;
    if (axis == ALONG_ROWS)
        return {start, APRON + index, sign, 0, length, tile.tuning.p1[0]};
    return {APRON + index, start, 0, sign, length, tile.tuning.p1[1]};
}

BM_DEVICE int start_prior(const sgm_tile &tile, const bm_stereo_level &level, const path_line &line)
{
    if (!level.coarser.values.data)
        return 0;
    return prior_at(tile, level, line.x, line.y) - bm_lift(tile.shear, line.y - APRON);
}

BM_DEVICE int start_cost(const sgm_tile &tile, const bm_stereo_level &level, int prior, int k)
{
    if (k >= tile.count)
        return 255;
    if (!level.coarser.values.data)
        return 0;
    const int distance = bm_wrapped_distance(tile.labels[k], prior);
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
    const int prior = start_prior(tile, level, line);
    path_state state;
    BM_UNROLL
    for (int i = 0; i < 5; i++) {
        const int k = group * GROUP + i;
        state.links[i] = (uint32_t)(link(k) | link(k + 4) << 16);
        if (i < 4)
            state.pairs[i] = (uint32_t)(start_cost(tile, level, prior, k) |
                                        start_cost(tile, level, prior, k + 4) << 16);
    }
    return state;
}

/* The lanes of a line are `apart` from each other. They find their least L in ROUNDS exchanges,
 * with the lanes that are 1, 2, 4... groups further round the ring. */
template <int ROUNDS> struct line_lanes {
    int apart;
    int partners[ROUNDS + 1];
};

/* Returns what the path adds. */
template <int ROUNDS>
BM_DEVICE group_bytes take_step(path_state &state, group_bytes costs, int p2,
                                const line_lanes<ROUNDS> &lanes)
{
    const uint32_t(&pairs)[4] = state.pairs;
    const uint32_t lower = ROUNDS ? shuffle_up(pairs[3], lanes.apart) : 0;
    const uint32_t higher = ROUNDS ? shuffle_down(pairs[0], lanes.apart) : 0;
    const uint32_t beside[6] = {
        prmt(lower, pairs[3], 0x5432), pairs[0], pairs[1], pairs[2], pairs[3],
        prmt(pairs[0], higher, 0x5432)};
    uint32_t least = least_half(pairs);
    BM_UNROLL
    for (int round = 0; round < ROUNDS; round++)
        least = min_u32(least, shuffle(least, lanes.partners[round]));
    const uint32_t by_jump = least + in_both_halves(p2);
    uint32_t added[4];
    BM_UNROLL
    for (int i = 0; i < 4; i++) {
        uint32_t best = add_min_u16x2(beside[i], state.links[i], beside[i + 1]);
        best = add_min_u16x2(beside[i + 2], state.links[i + 1], best);
        added[i] = min_u16x2(best, by_jump) - least;
        state.pairs[i] = added[i] + pair_of(costs, i);
    }
    return {{added[0] + added[1] * 256, added[2] + added[3] * 256}};
}

/* A lane on its way along a line. */
struct path_walk {
    path_state state;
    group_bytes ahead[AHEAD]; /* the costs of the next steps */
    const group_bytes *costs; /* of the step after those */
    const uint8_t *guides;
    int cost_step, guide_step, last_guide;
};

BM_DEVICE void load_ahead(path_walk &walk)
{
    BM_UNROLL
    for (int i = 0; i < AHEAD; i++) {
        walk.ahead[i] = *walk.costs;
        walk.costs = advanced(walk.costs, walk.cost_step);
    }
}

BM_DEVICE path_walk start_walk(const sgm_tile &tile, const bm_stereo_level &level,
                               const block_memory &memory, const path_line &line, int axis,
                               int index, int group)
{
    path_walk walk;
    walk.cost_step = (line.dx + line.dy) * TILE;
    walk.guide_step = line.dx + line.dy * SPAN;
    walk.costs = &costs_at(tile, axis, axis == ALONG_ROWS ? line.x : line.y, index, group);
    load_ahead(walk);
    walk.guides = guide_at(memory, line.x, line.y);
    walk.last_guide = *walk.guides;
    walk.state = start_path(tile, level, line, group);
    return walk;
}

/* Takes the steps from `first` to `end`, or up to AHEAD - 1 more, and calls take(step, added). */
template <int ROUNDS, typename F>
BM_DEVICE void walk_on(path_walk &walk, const bm_tuning &tuning, const line_lanes<ROUNDS> &lanes,
                       int first, int end, F take)
{
    BM_UNROLL_BY(1)
    for (int done = first; done < end; done += AHEAD) {
        /* Loads are awaited together, so all start before the first step. */
        group_bytes costs[AHEAD];
        BM_UNROLL
        for (int i = 0; i < AHEAD; i++)
            costs[i] = walk.ahead[i];
        load_ahead(walk);
        BM_UNROLL
        for (int i = 0; i < AHEAD; i++) {
            const int guide = *walk.guides;
            const int p2 = adaptive_p2(tuning, guide, walk.last_guide);
            take(done + i, take_step(walk.state, costs[i], p2, lanes));
            walk.guides += walk.guide_step;
            walk.last_guide = guide;
        }
    }
}

/* A lane that has no line or no group of its own repeats another's work, and does not write. */
template <int ROUNDS>
BM_DEVICE void walk_line(const sgm_tile &tile, const bm_stereo_level &level, block_memory &memory,
                         int index, int group, const line_lanes<ROUNDS> &lanes)
{
    const int warp = thread_x() / WARP;
    const int lane = thread_x() % WARP;
    const int axis = warp / 2;
    const bool backward = warp % 2;
    const bool writes = group < tile.groups && index < lines_of(tile, axis);
    group = bm_min(group, tile.groups - 1);
    index = bm_min(index, lines_of(tile, axis) - 1);
    const path_line line = line_of(tile, axis, backward, index);
    const int last = line.length - 1;
    const int early_steps = bm_round_up(last / 2 + 1, AHEAD);
    path_walk walk = start_walk(tile, level, memory, line, axis, index, group);
    walk_on(walk, tile.tuning, lanes, -APRON, early_steps, [&](int step, group_bytes added) {
        if (step >= 0)
            memory.early[warp][step][lane] = added;
    });
    sync_block();

    group_bytes *output = &added_at(tile, axis, backward ? last : 0, index, group);
    const int output_step = walk.cost_step * (1 << bundle_bits(tile));
    const int end = writes ? line.length : 0;
    const auto write = [&](int step, group_bytes added) {
        const group_bytes other = memory.early[warp ^ 1][bm_max(last - step, 0)][lane];
        group_bytes *to = advanced(output, step * output_step);
        if (step < end)
            *to = {{added.at[0] + other.at[0], added.at[1] + other.at[1]}};
    };
    walk_on(walk, tile.tuning, lanes, early_steps, line.length, write);
    /* Both passed the middle of the line early. */
    BM_UNROLL_BY(1)
    for (int step = bm_max(line.length - early_steps, 0); !backward && step < early_steps; step++)
        write(step, memory.early[warp][step][lane]);
    sync_block();
}

BM_DEVICE int lines_per_block(const sgm_tile &tile) { return bm_max(WARP / tile.groups, 1); }

/* For up to 1 << ROUNDS groups. */
template <int ROUNDS>
BM_DEVICE void walk_paths(const sgm_tile &tile, const bm_stereo_level &level, block_memory &memory)
{
    const int lane = thread_x() % WARP;
    line_lanes<ROUNDS> lanes = {lines_per_block(tile), {}};
    BM_UNROLL
    for (int round = 0; round < ROUNDS; round++)
        lanes.partners[round] = (lane + (lanes.apart << round)) % (lanes.apart * tile.groups);
    for (int first = block_x() * lanes.apart; first < bm_max(tile.width, tile.height);
         first += BM_PATH_BLOCKS * lanes.apart)
        walk_line(tile, level, memory, first + lane % lanes.apart, lane / lanes.apart, lanes);
}

/* For more labels than a warp has registers for: two rows of bytes in memory, written in turn. The
 * forward path comes first. */
BM_DEVICE void walk_long_line(const sgm_tile &tile, const bm_stereo_level &level,
                              const block_memory &memory, int axis, bool backward, int index)
{
    uint8_t *rows = reinterpret_cast<uint8_t *>(
        &after_costs(tile, (AXES * TILE * TILE + 2 * (axis * TILE + index)) *
                               bm_round_up(tile.groups, 1 << BM_BUNDLE_BITS)));
    const path_line line = line_of(tile, axis, backward, index);
    const int size = tile.groups * GROUP;
    const int lane = thread_x() % WARP;
    uint32_t own_least = 255;
    sync_warp();
    BM_UNROLL_BY(1)
    for (int k = lane; k < size; k += WARP) {
        rows[k] = (uint8_t)start_cost(tile, level, start_prior(tile, level, line), k);
        own_least = min_u32(own_least, rows[k]);
    }
    for (int i = 0; i < APRON + line.length; i++) {
        sync_warp();
        const int x = line.x + i * line.dx;
        const int y = line.y + i * line.dy;
        const int along = axis == ALONG_ROWS ? x : y;
        const uint8_t *before = rows + i % 2 * size;
        const uint8_t *guide = guide_at(memory, x, y);
        const int least = (int)warp_min(own_least);
        const int by_jump =
            least + adaptive_p2(tile.tuning, *guide, guide[i ? -line.dx - line.dy * SPAN : 0]);
        own_least = 255;
        BM_UNROLL_BY(1)
        for (int k = lane; k < size; k += WARP) {
            int best = bm_min(before[k], by_jump);
            if (is_linked(tile, k))
                best = bm_min(best, before[k - 1] + line.p1);
            if (is_linked(tile, k + 1))
                best = bm_min(best, before[k + 1] + line.p1);
            const int cost =
                label_in(costs_at(tile, axis, along, index, k / GROUP), k) + best - least;
            rows[(i + 1) % 2 * size + k] = (uint8_t)cost;
            own_least = min_u32(own_least, (uint32_t)cost);
            if (i < APRON)
                continue;
            uint8_t &added = label_in(added_at(tile, axis, along - APRON, index, k / GROUP), k);
            added = (uint8_t)((backward ? added : 0) + best - least);
        }
    }
}

/* A warp takes both paths of a line. */
BM_DEVICE void walk_long_paths(const sgm_tile &tile, const bm_stereo_level &level,
                               const block_memory &memory)
{
    const int axis = thread_x() / WARP / 2;
    for (int i = 2 * block_x() + thread_x() / WARP % 2; i < lines_of(tile, axis);
         i += 2 * BM_PATH_BLOCKS) {
        BM_UNROLL_BY(1)
        for (int backward = 0; backward < 2; backward++)
            walk_long_line(tile, level, memory, axis, backward, i);
    }
}

BM_KERNEL_FOR_BLOCKS(stereo_sgm, BM_SGM_THREADS, 5, bm_gpu_sgm, given)
{
    BM_BLOCK_SHARED block_memory memory;
    const bm_stereo_level &level = given.level;
    const sgm_tile tile = tile_of_block(given);
    if (block_x() * lines_per_block(tile) >= bm_max(tile.width, tile.height))
        return;
    stage_guide(memory, tile, level);
    sync_block();
    if (tile.groups == 1)
        walk_paths<0>(tile, level, memory);
    else if (tile.groups == 2)
        walk_paths<1>(tile, level, memory);
    else if (tile.groups <= 4)
        walk_paths<2>(tile, level, memory);
    else if (tile.groups <= 8)
        walk_paths<3>(tile, level, memory);
    else if (tile.groups <= WARP)
        walk_paths<5>(tile, level, memory);
    else
        walk_long_paths(tile, level, memory);
}
