/* What the flow's kernels share. Only luma and texture are padded here; other reads are clamped. */
#ifndef BM_FLOW_CUDA_STAGES_H
#define BM_FLOW_CUDA_STAGES_H

#include "gpu/device.h" /* first, for the rules' BM_UNROLL */

#include "flow/cuda/launch.h"

BM_DEVICE bm_vector grid_place() { return {grid_x(), grid_y()}; }

BM_DEVICE bool is_within(bm_vector at, int width, int height)
{
    return (unsigned)at.x < (unsigned)width && (unsigned)at.y < (unsigned)height;
}

BM_DEVICE bm_vector moved(bm_vector at, bm_vector offset, int times = 1)
{
    return {at.x + offset.x * times, at.y + offset.y * times};
}

template <typename T> BM_DEVICE T &pixel(const bmatch_plane &plane, bm_vector at)
{
    return BM_ROW(T, &plane, at.y)[at.x];
}

/* ---- Nodes ---- */

BM_DEVICE int32_t &node_item(const bm_node_grid &grid, bm_vector node, int item)
{
    return BM_NODE_ROW(&grid, node.y, item)[node.x];
}

BM_DEVICE int frame_of(const bm_flow_step &step) { return step.first_frame + block_z(); }

/* The item that holds dx, dy or the claim in the latest turn, and in the next. */
BM_DEVICE int latest(const bm_node_grid &grid, int item)
{
    return grid.turn * BM_NODE_TURN_ITEMS + item;
}

BM_DEVICE int next(const bm_node_grid &grid, int item)
{
    return !grid.turn * BM_NODE_TURN_ITEMS + item;
}

/* An item and the one after it. */
BM_DEVICE bm_vector load_pair(const bm_node_grid &grid, bm_vector node, int item)
{
    return {node_item(grid, node, item), node_item(grid, node, item + 1)};
}

BM_DEVICE void store_pair(const bm_node_grid &grid, bm_vector node, int item, bm_vector v)
{
    node_item(grid, node, item) = v.x;
    node_item(grid, node, item + 1) = v.y;
}

BM_DEVICE bm_vector load_vector(const bm_node_grid &grid, bm_vector node)
{
    return load_pair(grid, node, latest(grid, BM_NODE_X));
}

BM_DEVICE bm_slopes load_slopes(const bm_node_grid &grid, bm_vector node)
{
    const bm_vector of_x = load_pair(grid, node, BM_NODE_SLOPE_XX);
    const bm_vector of_y = load_pair(grid, node, BM_NODE_SLOPE_YX);
    return {of_x.x, of_x.y, of_y.x, of_y.y};
}

BM_DEVICE void store_slopes(const bm_node_grid &grid, bm_vector node, bm_slopes slopes)
{
    store_pair(grid, node, BM_NODE_SLOPE_XX, {slopes.xx, slopes.xy});
    store_pair(grid, node, BM_NODE_SLOPE_YX, {slopes.yx, slopes.yy});
}

/* ---- The field ---- */

BM_DEVICE bm_vector nearest_pixel(const bm_flow_level &level, bm_vector at)
{
    return {bm_clamp(at.x, 0, level.width - 1), bm_clamp(at.y, 0, level.height - 1)};
}

/* In the order of bm_links. */
BM_DEVICE bm_vector link_offset(int link)
{
    const int sign = link % 2 ? 1 : -1;
    return link < 2 ? bm_vector_of(sign, 0) : bm_vector_of(0, sign);
}

BM_DEVICE bm_vector load_field(const bm_field &field, bm_vector at)
{
    return {pixel<int16_t>(field.parts[0], at), pixel<int16_t>(field.parts[1], at)};
}

BM_DEVICE void store_field(const bm_field &field, bm_vector at, bm_vector v)
{
    pixel<int16_t>(field.parts[0], at) = (int16_t)v.x;
    pixel<int16_t>(field.parts[1], at) = (int16_t)v.y;
}

BM_DEVICE int luma_of_guide(int guide) { return guide & (BM_UNSEEN_GUIDE - 1); }

#endif
