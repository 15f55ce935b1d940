/* CLAIM: each cell keeps the least bm_claim of the nodes that land in it. */
#include "flow/cpu/stages.h"

void BM_PER_ISA(bm_flow_claim)(const bm_flow_job *job, const bm_flow_step *step,
                               const bm_flow_tile *tile)
{
    (void)job;
    const bm_node_grid grid = step->level.nodes[tile->frame];
    const int row_step = BM_NODE_ITEMS * (int)(grid.items.stride / (ptrdiff_t)sizeof(int32_t));
    int32_t *cells = BM_LATEST_ROW(&grid, 0, BM_NODE_CLAIM);
    for (int row = tile->top; row < tile->bottom; row++) {
        for (int column = 0; column < grid.columns; column += NODE_LANES) {
            vector_lanes vectors;
            node_lanes claims, places;
            load_vectors(&vectors, &grid, BM_LATEST_ROW(&grid, row, BM_NODE_X) + column);
            copy_lanes(claims.at, BM_NODE_ROW(&grid, row, BM_NODE_COST) + column);
            /* A lane without a claim offers the first cell none. */
            FOR_LANES (i, NODE_LANES) {
                const bm_vector v = vector_in(&vectors, i),
                                cell = bm_landing(column + (int)i, row, v);
                const int lands = bm_in_grid(&grid, cell) & (column + (int)i < grid.columns);
                claims.at[i] = bm_choose(lands, bm_claim(v, claims.at[i]), BM_NO_CLAIM);
                places.at[i] = bm_choose(lands, cell.y, 0) * row_step + bm_choose(lands, cell.x, 0);
            }
            BM_UNROLL
            for (int i = 0; i < NODE_LANES; i++)
                cells[places.at[i]] = bm_min(cells[places.at[i]], claims.at[i]);
        }
    }
}
