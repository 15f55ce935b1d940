/* SEEDS: the SAD of 8x8 texture words at an eighth of a pixel, and the sums for Lucas-Kanade.
 * seed_rules.h makes the decisions.
 *
 * A row of the window is 32 bytes, and A's stay in registers. Bytes are under 128, so their
 * differences are signed bytes, and sums of 256 products fit their 32-bit lanes. */
#include "motion/cpu/stages.h"
#include "motion/seed_window.h"

enum {
    WORD = 4,
    ROW_BYTES = BM_NODE_SIDE * WORD,
    ROW_VECTORS = (ROW_BYTES + VEC_BYTES - 1) / VEC_BYTES,
    NODE_VECTORS = BM_NODE_SIDE * ROW_BYTES / VEC_BYTES
};

typedef struct bm_window {
    vec bytes[NODE_VECTORS];
    bm_area view;
    const uint8_t *a, *b; /* the top left of the area in each texture */
    ptrdiff_t stride;
} bm_window;

/* Vector `index` of the window at `from`. One that holds two rows takes them from the upper and
 * the lower half, so that the rows below them are the next vector and are loaded only once. */
PRIMITIVE vec load_part(const uint8_t *from, ptrdiff_t stride, int index)
{
    int byte = index * bm_min(VEC_BYTES, ROW_BYTES);
    return load_rows_32(from + byte / ROW_BYTES * stride + byte % ROW_BYTES,
                        BM_NODE_SIDE / 2 * stride);
}

PRIMITIVE vec sample_part(const uint8_t *from, ptrdiff_t stride, int index, corner_weights weights)
{
    return bilinear_u8(load_part(from, stride, index), load_part(from + WORD, stride, index),
                       load_part(from, stride, index + ROW_VECTORS),
                       load_part(from + WORD, stride, index + ROW_VECTORS), weights);
}

/* A window that is in view stays within the padding, so it needs no bm_displace. */
PRIMITIVE const uint8_t *displaced(const bm_window *window, bm_vector eighths)
{
    return window->b + (eighths.y >> 3) * window->stride + (eighths.x >> 3) * WORD;
}

static uint32_t cost_between(const bm_window *window, const uint8_t *from, int right, int down)
{
    const corner_weights weights = weigh_corners(right, down);
    vec sum = zeros();
    BM_UNROLL
    for (int i = 0; i < NODE_VECTORS; i++)
        sum = vabsdiff4_add_pairs(window->bytes[i], sample_part(from, window->stride, i, weights),
                                  sum);
    return total_32(sum);
}

PRIMITIVE uint32_t bm_window_cost(const bm_window *window, bm_vector v)
{
    if (bm_outside(window->view, v))
        return BM_OUT_OF_VIEW_COST;
    const bm_vector eighths = bm_eighths(v);
    const uint8_t *from = displaced(window, eighths);
    if ((eighths.x | eighths.y) & 7)
        return cost_between(window, from, eighths.x & 7, eighths.y & 7);
    vec sum = zeros();
    BM_UNROLL
    for (int i = 0; i < NODE_VECTORS; i++)
        sum = vabsdiff4_add_pairs(window->bytes[i], load_part(from, window->stride, i), sum);
    return total_32(sum);
}

PRIMITIVE bm_gradient_sums bm_window_gradients(const bm_window *window, bm_vector v)
{
    const ptrdiff_t stride = window->stride;
    const bm_vector eighths = bm_eighths(v);
    const corner_weights weights = weigh_corners(eighths.x & 7, eighths.y & 7);
    vec xx = zeros(), xy = zeros(), yy = zeros(), xt = zeros(), yt = zeros();
#pragma GCC unroll 4
    for (int i = 0; i < NODE_VECTORS; i++) {
        vec left = load_part(window->a - WORD, stride, i);
        vec right = load_part(window->a + WORD, stride, i);
        vec up = i >= ROW_VECTORS ? window->bytes[i - ROW_VECTORS]
                                  : load_part(window->a - stride, stride, i);
        vec down = i + ROW_VECTORS < NODE_VECTORS ? window->bytes[i + ROW_VECTORS]
                                                  : load_part(window->a + stride, stride, i);
        vec b = sample_part(displaced(window, eighths), stride, i, weights);
        xx = dp4a_differences(right, left, right, left, xx);
        xy = dp4a_differences(down, up, right, left, xy);
        yy = dp4a_differences(down, up, down, up, yy);
        xt = dp4a_differences(window->bytes[i], b, right, left, xt);
        yt = dp4a_differences(window->bytes[i], b, down, up, yt);
    }
    return (bm_gradient_sums){(int)total_32(xx), (int)total_32(xy), (int)total_32(yy),
                              (int)total_32(xt), (int)total_32(yt)};
}

#define BM_MEASURING PRIMITIVE
#include "motion/seed_rules.h"

PRIMITIVE void open_window(bm_window *window, const bm_motion_level *level, bm_area area)
{
    const bmatch_plane *frames = level->texture;
    window->view = bm_view_of(&frames[1], area);
    window->stride = frames[0].stride;
    window->a = BM_ROW(const uint8_t, &frames[0], area.y) + area.x * WORD;
    window->b = BM_ROW(const uint8_t, &frames[1], area.y) + area.x * WORD;
    BM_UNROLL
    for (int i = 0; i < NODE_VECTORS; i++)
        window->bytes[i] = load_part(window->a, window->stride, i);
}

void BM_PER_ISA(bm_motion_seeds)(const bm_motion_job *job, const bm_motion_step *step,
                                 const bm_motion_tile *tile)
{
    const bm_motion_step own = *step; /* a copy, which the stores below cannot be aliasing */
    bm_window window;
    bm_node_start start;
    for (int row = tile->top; row < tile->bottom; row++) {
        bm_node *nodes = own.to.nodes + (ptrdiff_t)row * own.to.columns;
        for (int column = tile->left; column < tile->right; column++) {
            if (column == tile->left || !(column & own.from_coarser))
                bm_prepare_node(&start, job, &own, column, row);
            open_window(&window, &job->levels[own.level], bm_node_area(&own.to, column, row));
            nodes[column] = bm_search_node(job, &own, &window, &start, column, row);
        }
    }
}
