/* ENLARGE: bm_enlarged, a node per lane. */
#include "flow/cpu/stages.h"
#include "flow/node_rules.h"

/* Each of the coarser nodes twice. */
PRIMITIVE void load_doubled(node_lanes *to, const int32_t *from)
{
    BM_UNROLL
    for (int i = 0; i < NODE_LANES; i += LANES_32) {
        const vec nodes = load(from + i / 2);
        store(to->at + i, zip_low_groups(zip_low_32(nodes, nodes), zip_high_32(nodes, nodes)));
    }
}

static void enlarge_lanes(const bm_node_grid *grid, const bm_node_grid *coarser, int limit,
                          int column, int row)
{
    vector_lanes own, prior;
    node_lanes slopes[4];
    load_doubled(&own.x, BM_LATEST_ROW(coarser, row / 2, BM_NODE_X) + column / 2);
    load_doubled(&own.y, BM_LATEST_ROW(coarser, row / 2, BM_NODE_Y) + column / 2);
    load_doubled(&prior.x, BM_NODE_ROW(coarser, row / 2, BM_NODE_PRIOR_X) + column / 2);
    load_doubled(&prior.y, BM_NODE_ROW(coarser, row / 2, BM_NODE_PRIOR_Y) + column / 2);
    for (int i = 0; i < 4; i++)
        load_doubled(&slopes[i], BM_NODE_ROW(coarser, row / 2, BM_NODE_SLOPE_XX + i) + column / 2);
    const int kept = grid->level > 0 ? -1 : 0;
    FOR_LANES (i, NODE_LANES) {
        set_vector(&prior, i,
                   bm_confine(bm_enlarged(vector_in(&prior, i), slopes_in(slopes, i), (int)i, row),
                              limit));
        BM_UNROLL
        for (int j = 0; j < 4; j++)
            slopes[j].at[i] &= kept;
        set_vector(&own, i, bm_enlarged(vector_in(&own, i), slopes_in(slopes, i), (int)i, row));
    }
    store_vectors(grid, BM_LATEST_ROW(grid, row, BM_NODE_X) + column, &own);
    store_vectors(grid, BM_NODE_ROW(grid, row, BM_NODE_PRIOR_X) + column, &prior);
    for (int i = 0; i < 4; i++)
        copy_lanes(BM_NODE_ROW(grid, row, BM_NODE_SLOPE_XX + i) + column, slopes[i].at);
}

void BM_PER_ISA(bm_flow_enlarge)(const bm_flow_job *job, const bm_flow_step *step,
                                 const bm_flow_tile *tile)
{
    (void)job;
    const bm_node_grid grid = step->level.nodes[tile->frame], coarser = step->coarser[tile->frame];
    const size_t row_bytes = (size_t)bm_round_up(grid.columns, NODE_LANES) * sizeof(int32_t);
    for (int row = tile->top; row < tile->bottom; row++) {
        for (int item = 0; item <= BM_NODE_SLOPE_YY && !coarser.rows; item++)
            memset(BM_NODE_ROW(&grid, row, item), 0, row_bytes);
        for (int column = 0; column < grid.columns && coarser.rows; column += NODE_LANES)
            enlarge_lanes(&grid, &coarser, bm_node_limit(&step->level), column, row);
        pad_nodes(&grid, row, grid.turn * BM_NODE_TURN_ITEMS + BM_NODE_X, 2);
    }
}
