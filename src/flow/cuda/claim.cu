/* CLAIM, with a thread for each node. A minimum does not depend on their order. */
#include "flow/cuda/stages.h"

BM_KERNEL(flow_claim, BM_FLOW_THREADS, bm_gpu_flow_step, given)
{
    const bm_node_grid grid = given.step.level.nodes[frame_of(given.step)];
    const bm_vector node = grid_place();
    if (!bm_in_grid(&grid, node))
        return;
    const bm_vector v = load_vector(grid, node), cell = bm_landing(node.x, node.y, v);
    const int claim = bm_claim(v, node_item(grid, node, BM_NODE_COST));
    if (bm_in_grid(&grid, cell))
        atomic_min(&node_item(grid, cell, latest(grid, BM_NODE_CLAIM)), claim);
}
