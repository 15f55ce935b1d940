/* FILL, with a thread for each node. */
#include "flow/check_rules.h"
#include "flow/cuda/stages.h"

/* An item of the node's facets of dx and of dy. */
BM_DEVICE bm_vector load_facets(const bm_flow_step &step, bm_vector node, int item)
{
    return {BM_FACET_ROW(&step.fits[2 * block_z()], node.y, item)[node.x],
            BM_FACET_ROW(&step.fits[2 * block_z() + 1], node.y, item)[node.x]};
}

BM_KERNEL(flow_fill, BM_FLOW_THREADS, bm_gpu_flow_step, given)
{
    const bm_node_grid grid = given.step.level.nodes[block_z()];
    const bm_vector node = grid_place();
    if (!bm_in_grid(&grid, node))
        return;
    const int state = node_item(grid, node, BM_NODE_STATE);
    if (grid.level == 0) {
        if (state == BM_BLANK_NODE)
            store_pair(grid, node, latest(grid, BM_NODE_X), load_pair(grid, node, BM_NODE_PRIOR_X));
        return;
    }
    const bm_vector prior = load_facets(given.step, node, BM_FACET_VALUE);
    const bm_vector by_x = load_facets(given.step, node, BM_FACET_SLOPE_X);
    const bm_vector by_y = load_facets(given.step, node, BM_FACET_SLOPE_Y);
    store_pair(grid, node, BM_NODE_PRIOR_X, prior);
    store_slopes(grid, node,
                 {bm_node_slope(by_x.x), bm_node_slope(by_y.x), bm_node_slope(by_x.y),
                  bm_node_slope(by_y.y)});
    if (state != BMATCH_PIXEL_MATCHED)
        store_pair(grid, node, latest(grid, BM_NODE_X), prior);
}
