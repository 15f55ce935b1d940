/* ENLARGE, with a thread for each node. */
#include "flow/cuda/stages.h"
#include "flow/node_rules.h"

BM_KERNEL(flow_enlarge, BM_FLOW_THREADS, bm_gpu_flow_step, given)
{
    const bm_node_grid grid = given.step.level.nodes[block_z()];
    const bm_node_grid coarser = given.step.coarser[block_z()];
    const bm_vector node = grid_place(), above = {node.x / 2, node.y / 2};
    if (!bm_in_grid(&grid, node))
        return;
    bm_vector own = {}, prior = {};
    bm_slopes slopes = {};
    if (coarser.rows) {
        slopes = load_slopes(coarser, above);
        prior = bm_enlarged(load_pair(coarser, above, BM_NODE_PRIOR_X), slopes, node.x, node.y);
        if (grid.level == 0)
            slopes = {};
        own = bm_enlarged(load_vector(coarser, above), slopes, node.x, node.y);
    }
    store_pair(grid, node, latest(grid, BM_NODE_X), own);
    store_pair(grid, node, BM_NODE_PRIOR_X, bm_confine(prior, bm_node_limit(&given.step.level)));
    store_slopes(grid, node, slopes);
}
