/* A node's window, held by a group of eight lanes: a column each, so that a load reads along rows.
 * All of a warp's groups call these together, and each lane gets its group's result. */
#ifndef BM_FLOW_CUDA_WINDOW_H
#define BM_FLOW_CUDA_WINDOW_H

#include "flow/cuda/stages.h"
#include "flow/node_rules.h"

enum { GROUP = BM_WINDOW_SIDE };

BM_DEVICE int group_lane() { return thread_x() & (GROUP - 1); }

BM_DEVICE int group_add(int value)
{
    BM_UNROLL
    for (int step = GROUP / 2; step > 0; step /= 2)
        value += (int)shuffle_xor((uint32_t)value, step);
    return value;
}

struct node_window {
    uint32_t words[BM_WINDOW_SIDE], weights[BM_WINDOW_SIDE];
    const uint32_t *own, *other; /* the top of the lane's column in each frame */
    int pitch;                   /* in words */
    bm_vector origin;
    int scale;
    bool zoomed;
};

BM_DEVICE node_window open_window(const bm_flow_level &level, int frame, bm_vector node)
{
    const bmatch_plane luma = level.luma[frame];
    node_window window;
    window.origin = {bm_window_origin(node.x, level.width, level.index),
                     bm_window_origin(node.y, level.height, level.index)};
    const bm_vector top = moved(window.origin, {group_lane(), 0});
    window.own = &pixel<uint32_t>(level.texture[frame], top);
    window.other = &pixel<uint32_t>(level.texture[!frame], top);
    window.pitch = (int)level.texture[0].stride / (int)sizeof(uint32_t);
    window.zoomed = false;
    const uint8_t *lumas = &pixel<uint8_t>(luma, top);
    const int centre = bm_centre_luma(&luma, node.x, node.y);
    uint32_t total = 0;
    BM_UNROLL
    for (int y = 0; y < BM_WINDOW_SIDE; y++) {
        window.words[y] = window.own[y * window.pitch];
        window.weights[y] = (uint32_t)bm_likeness(centre, lumas[y * (int)luma.stride]);
        total += window.weights[y];
    }
    window.scale = bm_cost_scale(group_add((int)total));
    return window;
}

BM_DEVICE void zoom_window(node_window &window, bm_slopes zoom)
{
    window.zoomed = true;
    BM_UNROLL
    for (int y = 0; y < BM_WINDOW_SIDE; y++) {
        const bm_vector at = bm_zoomed_pixel(zoom, group_lane(), y);
        window.words[y] = window.own[at.y * window.pitch + at.x - group_lane()];
    }
}

/* The lane's part of the weighted SAD. */
BM_DEVICE int column_sad(const node_window &window, const uint32_t *column)
{
    uint32_t sum = 0;
    BM_UNROLL
    for (int y = 0; y < BM_WINDOW_SIDE; y++)
        sum += window.weights[y] * vabsdiff4_add(window.words[y], column[y * window.pitch], 0);
    return (int)sum;
}

/* Before any zoom. */
BM_DEVICE int measure_activity(const node_window &window)
{
    const int sad =
        column_sad(window, window.own + 1) + column_sad(window, window.own + window.pitch);
    return bm_node_cost(group_add(sad), window.scale) >> 1;
}

/* Where a vector leads. One that is not in view gets some column that may be read. */
struct window_match {
    const uint32_t *column;
    bool in_view;
};

BM_DEVICE window_match find_match(const node_window &window, const bm_flow_level &level,
                                  bm_vector v)
{
    const bm_vector whole = bm_whole_pixels(v);
    const bool in_view = bm_in_view(moved(window.origin, whole), level.width, level.height);
    return {window.other + (in_view ? whole.y * window.pitch + whole.x : 0), in_view};
}

BM_DEVICE int match_cost(const node_window &window, window_match match)
{
    const int cost = bm_node_cost(group_add(column_sad(window, match.column)), window.scale);
    return match.in_view ? cost : BM_UNSEEN_NODE_COST;
}

/* a - b as four signed bytes. Theirs are under 128, so with the top bits set none borrows. */
BM_DEVICE uint32_t byte_differences(uint32_t a, uint32_t b)
{
    return (a + 0x80808080 - b) ^ 0x80808080;
}

BM_DEVICE bm_gradient_sums sum_gradients(const node_window &window, window_match match)
{
    const uint32_t *column = window.zoomed ? match.column : window.own;
    uint32_t xx = 0, xy = 0, yy = 0, xt = 0, yt = 0;
    BM_UNROLL
    for (int row = 0; row < BM_WINDOW_SIDE; row++) {
        const uint32_t *at = column + row * window.pitch;
        const uint32_t counts = match.in_view && window.weights[row] >= BM_GRADIENT_LIKENESS;
        const uint32_t x = byte_differences(at[1], at[-1]) & -counts;
        const uint32_t y =
            byte_differences(column[(row + 1) * window.pitch], column[(row - 1) * window.pitch]) &
            -counts;
        const uint32_t t = byte_differences(window.words[row], match.column[row * window.pitch]);
        xx = dp4a_signed(x, x, xx);
        xy = dp4a_signed(x, y, xy);
        yy = dp4a_signed(y, y, yy);
        xt = dp4a_signed(x, t, xt);
        yt = dp4a_signed(y, t, yt);
    }
    return {group_add((int)xx), group_add((int)xy), group_add((int)yy), group_add((int)xt),
            group_add((int)yt)};
}

#endif
