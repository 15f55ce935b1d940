/* SEEDS: the SAD of 8x8 texture words at an eighth of a pixel, and the sums for Lucas-Kanade.
 *
 * A warp takes a node: each lane has two of its words, four rows apart, and all make the decisions
 * of seed_rules.h. Bytes are under 128, so their differences are signed bytes for dp4a. */
#include "motion/cuda/launch.h"
#include "motion/cuda/samples.h"
#include "motion/seed_window.h"

enum { LANE_WORDS = BM_NODE_SIDE * BM_NODE_SIDE / WARP };

struct bm_window {
    const bm_motion_level *level;
    bmatch_plane b;
    bm_area area;
    uint32_t own[LANE_WORDS];
};

BM_DEVICE int lane_x() { return thread_x() % BM_NODE_SIDE; }
BM_DEVICE int lane_y(int word) { return (thread_x() + word * WARP) / BM_NODE_SIDE; }

BM_DEVICE uint32_t bm_window_cost(const bm_window *window, bm_vector v)
{
    if (bm_out_of_view(&window->b, window->area, v))
        return BM_OUT_OF_VIEW_COST;
    const bm_position at = bm_displace(&window->b, window->area, v);
    uint32_t sum = 0;
    BM_UNROLL
    for (int i = 0; i < LANE_WORDS; i++)
        sum =
            vabsdiff4_add(window->own[i], sample_texture(window->b, at, lane_x(), lane_y(i)), sum);
    return warp_add(sum);
}

/* a - b as signed bytes, for bytes under 128. */
BM_DEVICE uint32_t differences(uint32_t a, uint32_t b) { return (a + 0x80808080 - b) ^ 0x80808080; }

BM_DEVICE bm_gradient_sums bm_window_gradients(const bm_window *window, bm_vector v)
{
    const bmatch_plane &a = window->level->texture[0];
    const bm_position at = bm_displace(&window->b, window->area, v);
    uint32_t xx = 0, xy = 0, yy = 0, xt = 0, yt = 0;
    BM_UNROLL
    for (int i = 0; i < LANE_WORDS; i++) {
        const int x = window->area.x + lane_x();
        const int y = window->area.y + lane_y(i);
        uint32_t across = differences(texture_at(a, x + 1, y), texture_at(a, x - 1, y));
        uint32_t down = differences(texture_at(a, x, y + 1), texture_at(a, x, y - 1));
        uint32_t change =
            differences(window->own[i], sample_texture(window->b, at, lane_x(), lane_y(i)));
        xx = dp4a_signed(across, across, xx);
        xy = dp4a_signed(across, down, xy);
        yy = dp4a_signed(down, down, yy);
        xt = dp4a_signed(across, change, xt);
        yt = dp4a_signed(down, change, yt);
    }
    return {(int)warp_add(xx), (int)warp_add(xy), (int)warp_add(yy), (int)warp_add(xt),
            (int)warp_add(yt)};
}

#define BM_MEASURING BM_DEVICE
#include "motion/seed_rules.h"

BM_KERNEL(motion_seeds, WARP *BM_WINDOW_WARPS, bm_gpu_step, given)
{
    const bm_grid *grid = &given.step.to;
    const int column = block_x() * BM_WINDOW_WARPS + thread_y();
    if (column >= grid->columns)
        return;
    const bm_motion_level *level = &given.job.levels[given.step.level];
    bm_window window = {level, level->texture[1], bm_node_area(grid, column, block_y()), {}};
    BM_UNROLL
    for (int i = 0; i < LANE_WORDS; i++)
        window.own[i] =
            texture_at(level->texture[0], window.area.x + lane_x(), window.area.y + lane_y(i));
    bm_node_start start;
    bm_prepare_node(&start, &given.job, &given.step, column, block_y());
    bm_node node = bm_search_node(&given.job, &given.step, &window, &start, column, block_y());
    if (thread_x() == 0)
        grid->nodes[(ptrdiff_t)block_y() * grid->columns + column] = node;
}
