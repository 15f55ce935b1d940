/* FILL: the facets become the nodes' priors and slopes, and the vectors of those not matched. */
#include "flow/check_rules.h"
#include "flow/cpu/stages.h"

/* Part 0 is dx, and part 1 dy. */
static void fill_lanes(const bm_node_grid *grid, const bm_facet_fit *fit, int part, int column,
                       int row)
{
    const int16_t *values = BM_FACET_ROW(fit, row, BM_FACET_VALUE) + column;
    const int16_t *across = BM_FACET_ROW(fit, row, BM_FACET_SLOPE_X) + column;
    const int16_t *down = BM_FACET_ROW(fit, row, BM_FACET_SLOPE_Y) + column;
    const int32_t *states = BM_NODE_ROW(grid, row, BM_NODE_STATE) + column;
    int32_t *own = BM_LATEST_ROW(grid, row, BM_NODE_X + part) + column;
    node_lanes priors, slopes[2], filled;
    FOR_LANES (i, NODE_LANES) {
        priors.at[i] = values[i];
        slopes[0].at[i] = bm_node_slope(across[i]);
        slopes[1].at[i] = bm_node_slope(down[i]);
        filled.at[i] = bm_choose(states[i] == BMATCH_PIXEL_MATCHED, own[i], values[i]);
    }
    copy_lanes(own, filled.at);
    copy_lanes(BM_NODE_ROW(grid, row, BM_NODE_PRIOR_X + part) + column, priors.at);
    for (int i = 0; i < 2; i++)
        copy_lanes(BM_NODE_ROW(grid, row, BM_NODE_SLOPE_XX + 2 * part + i) + column, slopes[i].at);
}

static void fill_blank_lanes(const bm_node_grid *grid, int part, int column, int row)
{
    const int32_t *states = BM_NODE_ROW(grid, row, BM_NODE_STATE) + column;
    const int32_t *priors = BM_NODE_ROW(grid, row, BM_NODE_PRIOR_X + part) + column;
    int32_t *own = BM_LATEST_ROW(grid, row, BM_NODE_X + part) + column;
    node_lanes filled;
    FOR_LANES (i, NODE_LANES)
        filled.at[i] = bm_choose(states[i] == BM_BLANK_NODE, priors[i], own[i]);
    copy_lanes(own, filled.at);
}

void BM_PER_ISA(bm_flow_fill)(const bm_flow_job *job, const bm_flow_step *step,
                              const bm_flow_tile *tile)
{
    (void)job;
    const bm_node_grid grid = step->level.nodes[tile->frame];
    for (int row = tile->top; row < tile->bottom; row++) {
        for (int part = 0; part < 2; part++) {
            for (int column = 0; column < grid.columns; column += NODE_LANES) {
                if (grid.level > 0)
                    fill_lanes(&grid, &step->fits[2 * tile->frame + part], part, column, row);
                else
                    fill_blank_lanes(&grid, part, column, row);
            }
        }
    }
}
