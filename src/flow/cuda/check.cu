/* CHECK, with a thread for each node. */
#include "flow/check_rules.h"
#include "flow/cuda/stages.h"

BM_DEVICE int contrast_around(const bmatch_plane &luma, bm_vector node, int spacing)
{
    int least = UINT8_MAX, greatest = 0;
    BM_UNROLL
    for (int tap = 0; tap < BM_TAPS; tap++) {
        const int value = pixel<uint8_t>(luma, moved(node, bm_tap_offset(tap), spacing));
        least = bm_min(least, value);
        greatest = bm_max(greatest, value);
    }
    return greatest - least;
}

/* `other` may have no rows. */
BM_DEVICE bm_arrival look_up(const bm_node_grid &grid, const bm_node_grid &other, bm_vector node,
                             bm_vector v)
{
    const bm_vector landing = bm_landing(node.x, node.y, v), cell = bm_nearest_cell(&grid, landing);
    return {bm_in_grid(&grid, landing), node_item(grid, cell, latest(grid, BM_NODE_CLAIM)),
            other.rows ? load_vector(other, cell) : bm_vector_of(-v.x, -v.y)};
}

BM_DEVICE int bend_along(const bm_node_grid &grid, bm_vector node, bm_vector v, bm_vector axis)
{
    return bm_bend(bm_node_vector(&grid, node.x - axis.x, node.y - axis.y), v,
                   bm_node_vector(&grid, node.x + axis.x, node.y + axis.y));
}

BM_DEVICE int edge_along(const bmatch_plane &luma, bm_vector node, bm_vector axis)
{
    return bm_node_edge(pixel<uint8_t>(luma, node), pixel<uint8_t>(luma, moved(node, axis)));
}

BM_KERNEL(flow_check, BM_FLOW_THREADS, bm_gpu_flow_step, given)
{
    const int frame = block_z();
    const bm_flow_level &level = given.step.level;
    const bm_node_grid grid = level.nodes[frame];
    const bmatch_plane luma = level.node_luma[frame];
    const bm_vector node = grid_place();
    if (!bm_in_grid(&grid, node))
        return;
    const bm_vector v = load_vector(grid, node);
    const int blank =
        bm_is_blank(node_item(grid, node, BM_NODE_COST), node_item(grid, node, BM_NODE_ACTIVITY),
                    contrast_around(luma, node, bm_contrast_spacing(level.index)));
    const int state =
        bm_node_state(v, blank, look_up(grid, level.nodes[!frame], node, v), level.index);
    if (level.index > 0) {
        const bm_facet_fit &of_x = given.step.fits[2 * frame];
        const bm_facet_fit &of_y = given.step.fits[2 * frame + 1];
        const int roughness = bend_along(grid, node, v, {1, 0}) + bend_along(grid, node, v, {0, 1});
        const bm_vector edges = {edge_along(luma, node, {1, 0}), edge_along(luma, node, {0, 1})};
        const bm_vector vote = bm_camera_vote(*given.job.camera, frame, &level);
        store_field({{of_x.values, of_y.values}}, node, state == BMATCH_PIXEL_MATCHED ? v : vote);
        store_field({{of_x.row_edges, of_x.column_edges}}, node, edges);
        pixel<int16_t>(of_x.weights, node) = (int16_t)bm_node_weight(state, roughness);
    }
    node_item(grid, node, BM_NODE_STATE) = state;
}
