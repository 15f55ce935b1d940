/* STATUS, with a thread for each pixel. */
#include "flow/cuda/stages.h"
#include "flow/status_rules.h"

BM_KERNEL(flow_status, BM_FLOW_THREADS, bm_gpu_flow_step, given)
{
    const bm_flow_job &job = given.job;
    const bm_node_grid &grid = given.step.level.nodes[0], &backward = given.step.backward;
    const bm_vector at = grid_place();
    if (!is_within(at, job.width, job.height))
        return;
    const int bits = BM_NODE_SPACING_BITS + grid.level;
    const bm_vector node = {at.x >> bits, at.y >> bits};
    const bm_allowance allowance = bm_node_allowance(node_item(grid, node, BM_NODE_COST),
                                                     node_item(grid, node, BM_NODE_ACTIVITY),
                                                     node_item(grid, node, BM_NODE_STATE));
    const float *flow = BM_ROW(float, &job.flow, at.y) + 2 * at.x;
    const bm_vector v = {bm_from_flow(flow[0]), bm_from_flow(flow[1])};
    const bm_vector landing = bm_pixel_landing(at.x, at.y, v);
    const bm_vector returned = load_vector(backward, bm_backward_cell(&backward, landing));
    pixel<uint8_t>(job.status, at) =
        (uint8_t)bm_pixel_status(allowance, v, landing, returned, job.width, job.height);
}
