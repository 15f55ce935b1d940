/* STATUS: the rules of status_rules.h, a pixel per 32-bit lane. */
#include "flow/cpu/stages.h"
#include "flow/status_rules.h"
#include "simd/gathers.h"

enum { RUN = 64 };

/* The allowance of each pixel's node. */
typedef struct rated_run {
    int32_t most_miss[RUN], status[RUN];
} rated_run;

static void rate_run(rated_run *restrict run, const bm_node_grid *grid, int x, int row)
{
    const int32_t *costs = BM_NODE_ROW(grid, row, BM_NODE_COST);
    const int32_t *activities = BM_NODE_ROW(grid, row, BM_NODE_ACTIVITY);
    const int32_t *states = BM_NODE_ROW(grid, row, BM_NODE_STATE);
    for (int i = 0; i < RUN; i += BM_NODE_SPACING) {
        const int node = (x + i) >> (BM_NODE_SPACING_BITS + grid->level);
        const bm_allowance allowance =
            bm_node_allowance(costs[node], activities[node], states[node]);
        FOR_LANES (j, BM_NODE_SPACING) {
            run->most_miss[i + j] = allowance.most_miss;
            run->status[i + j] = allowance.status;
        }
    }
}

static void write_run(const bm_flow_job *job, const bm_node_grid *backward,
                      const rated_run *restrict run, int x, int y)
{
    const int width = job->width, height = job->height, count = bm_min(RUN, width - x);
    const int item_step = (int)(backward->items.stride / (ptrdiff_t)sizeof(int32_t));
    float flow[RUN][2] = {{0}};
    memcpy(flow, BM_ROW(const float, &job->flow, y) + (ptrdiff_t)2 * x,
           (size_t)count * sizeof *flow);
    int32_t vectors[2][RUN], places[RUN], returned[2][RUN];
    FOR_LANES (i, RUN) {
        const bm_vector v = {bm_from_flow(flow[i][0]), bm_from_flow(flow[i][1])};
        const bm_vector cell = bm_backward_cell(backward, bm_pixel_landing(x + (int)i, y, v));
        vectors[0][i] = v.x;
        vectors[1][i] = v.y;
        places[i] = (cell.y * BM_NODE_ITEMS * item_step + cell.x) * (int)sizeof(int32_t);
    }
    for (int part = 0; part < 2; part++)
        for (int i = 0; i < RUN; i += LANES_32)
            store(returned[part] + i,
                  gather_32(BM_LATEST_ROW(backward, 0, BM_NODE_X + part), places + i));
    uint8_t statuses[RUN];
    FOR_LANES (i, RUN) {
        const bm_vector v = {vectors[0][i], vectors[1][i]};
        statuses[i] =
            (uint8_t)bm_pixel_status((bm_allowance){run->most_miss[i], run->status[i]}, v,
                                     bm_pixel_landing(x + (int)i, y, v),
                                     bm_vector_of(returned[0][i], returned[1][i]), width, height);
    }
    memcpy(BM_ROW(uint8_t, &job->status, y) + x, statuses, (size_t)count);
}

void BM_PER_ISA(bm_flow_status)(const bm_flow_job *job, const bm_flow_step *step,
                                const bm_flow_tile *tile)
{
    const bm_node_grid backward = step->backward;
    const int side = BM_NODE_SPACING << step->level.index;
    for (int row = tile->top; row < tile->bottom; row++) {
        for (int x = 0; x < job->width; x += RUN) {
            rated_run run;
            rate_run(&run, &step->level.nodes[0], x, row);
            for (int y = row * side; y < bm_min((row + 1) * side, job->height); y++)
                write_run(job, &backward, &run, x, y);
        }
    }
}
