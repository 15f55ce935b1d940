/* ASSIGN: score(p, v) = the sum over 25 taps q of weight(p, q) * min(SAD of q's texture word, 80).
 *
 * A thread block takes a cell, and a thread a pixel. Costs are staged as bytes, and scores are
 * ints. */
#include "motion/cuda/launch.h"
#include "motion/cuda/samples.h"
#include "motion/flow_rules.h"

enum {
    THREADS = BM_FLOW_CELL * BM_FLOW_CELL,
    SIDE = BM_FLOW_CELL + 2 * BM_FLOW_CELL_APRON,
    THREAD_WORDS = SIDE * SIDE / THREADS
};

/* A byte for each pixel of a cell and its apron. A warp reads four rows, all in different banks. */
typedef uint8_t staged_bytes[SIDE][SIDE];

/* Has the thread block fill `to` with value(x, y). */
template <typename VALUE> BM_DEVICE void stage(staged_bytes &to, VALUE value)
{
    sync_block();
    BM_UNROLL
    for (int i = 0; i < THREAD_WORDS; i++) {
        int index = thread_in_block() + i * THREADS;
        to[index / SIDE][index % SIDE] = (uint8_t)value(index % SIDE, index / SIDE);
    }
    sync_block();
}

BM_DEVICE int staged_at(const staged_bytes &staged, bm_vector offset)
{
    return staged[BM_FLOW_CELL_APRON + thread_y() + offset.y]
                 [BM_FLOW_CELL_APRON + thread_x() + offset.x];
}

BM_DEVICE void stage_costs(staged_bytes &to, const bm_motion_level &level, bm_area area,
                           bm_vector v)
{
    const bm_position at = bm_displace(&level.texture[1], area, v);
    stage(to, [&](int x, int y) {
        uint32_t own = texture_at(level.texture[0], area.x + x, area.y + y);
        uint32_t other = sample_texture(level.texture[1], at, x, y);
        return min_u32(vabsdiff4_add(own, other, 0), BM_PIXEL_COST_LIMIT);
    });
}

BM_SHARING int find_winner(const bm_motion_level &level, const bm_vector *candidates, int count)
{
    BM_BLOCK_SHARED staged_bytes staged;
    const bm_area area = {block_x() * BM_FLOW_CELL - BM_FLOW_CELL_APRON,
                          block_y() * BM_FLOW_CELL - BM_FLOW_CELL_APRON, SIDE, SIDE};
    stage(staged, [&](int x, int y) {
        return BM_ROW(const uint8_t, &level.luma[0], area.y + y)[area.x + x];
    });
    int weights[BM_SUPPORT_TAPS];
    BM_UNROLL
    for (int tap = 0; tap < BM_SUPPORT_TAPS; tap++)
        weights[tap] =
            bm_tap_weight(staged_at(staged, {0, 0}), staged_at(staged, bm_tap_offset(tap)));

    int least = INT32_MAX; /* a score, and below it the candidate */
    for (int i = 0; i < count; i++) {
        stage_costs(staged, level, area, candidates[i]);
        int score = 0;
        BM_UNROLL
        for (int tap = 0; tap < BM_SUPPORT_TAPS; tap++)
            score += weights[tap] * staged_at(staged, bm_tap_offset(tap));
        least = bm_min(least, score * BM_MOST_CELL_CANDIDATES + i);
    }
    return least % BM_MOST_CELL_CANDIDATES;
}

BM_KERNEL(motion_assign, THREADS, bm_gpu_step, given)
{
    BM_BLOCK_SHARED bm_vector candidates[BM_MOST_CELL_CANDIDATES];
    BM_BLOCK_SHARED int count;
    const bm_grid *nodes = &given.step.from;
    if (thread_in_block() == 0)
        count = bm_list_cell_candidates(candidates, nodes, block_x(), block_y());
    sync_block();
    const int winner = count > 1 ? find_winner(given.job.levels[0], candidates, count) : 0;
    const bm_node own = bm_node_at(nodes, grid_x() / BM_FLOW_SPACING, grid_y() / BM_FLOW_SPACING);
    const bm_vector v = bm_settle_pixel(bm_vector_of(own.x, own.y), candidates[winner]);
    BM_ROW(uint32_t, &given.job.field, grid_y())
    [grid_x()] = prmt((uint32_t)v.x, (uint32_t)v.y, 0x5410);
}
