/* SPREAD_ROWS: the recursion of rules.h along BM_SPREAD_LINES rows of cells at once.
 *
 * Lanes are rows, 32 bits each, so the inputs are transposed into a stack of steps, one per column,
 * and the totals are transposed back. Lanes below the last row repeat it. */
#include "facets/cpu/stages.h"

typedef struct row_lanes {
    int32_t at[BM_ROW_MOMENTS][BM_SPREAD_LINES];
} row_lanes;

typedef struct step {
    int32_t weight[BM_SPREAD_LINES], value[BM_SPREAD_LINES], edge[BM_SPREAD_LINES];
    row_lanes moments; /* forward, and then the total */
} step;

PRIMITIVE bm_moments lane_of(const row_lanes *lanes, ptrdiff_t i)
{
    return bm_moments_in_row(lanes->at[BM_ROW_WEIGHT][i], lanes->at[BM_ROW_X][i],
                             lanes->at[BM_ROW_D][i], lanes->at[BM_ROW_XX][i],
                             lanes->at[BM_ROW_XD][i]);
}

PRIMITIVE void set_lane(row_lanes *lanes, ptrdiff_t i, bm_moments moments)
{
    lanes->at[BM_ROW_WEIGHT][i] = moments.weight;
    lanes->at[BM_ROW_X][i] = moments.x;
    lanes->at[BM_ROW_D][i] = moments.d;
    lanes->at[BM_ROW_XX][i] = moments.xx;
    lanes->at[BM_ROW_XD][i] = moments.xd;
}

PRIMITIVE bm_moments own_moments(const step *cell, ptrdiff_t i)
{
    return bm_moments_of_cell(cell->weight[i], cell->value[i]);
}

static void sweep_forward(step *steps, int count)
{
    FOR_LANES (i, BM_SPREAD_LINES)
        set_lane(&steps->moments, i, own_moments(steps, i));
    for (step *cell = steps + 1; cell < steps + count; cell++) {
        FOR_LANES (i, BM_SPREAD_LINES) {
            bm_moments arriving = bm_carried(lane_of(&cell[-1].moments, i), cell[-1].edge[i], 1, 0);
            set_lane(&cell->moments, i, bm_merged(own_moments(cell, i), arriving));
        }
    }
}

static void sweep_backward(step *steps, int count)
{
    row_lanes backward;
    FOR_LANES (i, BM_SPREAD_LINES)
        set_lane(&backward, i, own_moments(&steps[count - 1], i));
    for (int x = count - 2; x >= 0; x--) {
        step *cell = &steps[x];
        FOR_LANES (i, BM_SPREAD_LINES) {
            bm_moments arriving = bm_carried(lane_of(&backward, i), cell->edge[i], -1, 0);
            set_lane(&cell->moments, i, bm_merged(lane_of(&cell->moments, i), arriving));
            set_lane(&backward, i, bm_merged(own_moments(cell, i), arriving));
        }
    }
}

void BM_PER_ISA(bm_facets_spread_rows)(const bm_facet_fit *fit, int tile, void *scratch)
{
    static_assert(sizeof(step) <= BM_SPREAD_STEP_BYTES, "a step fits its scratch");
    step *steps = scratch;
    int across = fit->columns;
    int top = tile * BM_SPREAD_LINES;
    int rows = bm_min(BM_SPREAD_LINES, fit->rows - top);
    for (int i = 0; i < BM_SPREAD_LINES; i++) {
        int y = top + bm_min(i, rows - 1);
        const int16_t *weights = BM_ROW(int16_t, &fit->weights, y);
        const int16_t *values = BM_ROW(int16_t, &fit->values, y);
        const int16_t *edges = BM_ROW(int16_t, &fit->row_edges, y);
        for (int x = 0; x < across; x++) {
            steps[x].weight[i] = weights[x];
            steps[x].value[i] = values[x];
            steps[x].edge[i] = edges[x];
        }
    }
    sweep_forward(steps, across);
    sweep_backward(steps, across);
    /* The columns are spread in whole groups, whose spare lanes repeat the last. */
    for (int first = 0; first < across; first += BM_SPREAD_LINES) {
        for (int x = bm_max(across, first); x < first + BM_SPREAD_LINES; x++)
            steps[x].moments = steps[across - 1].moments;
        for (int i = 0; i < rows; i++) {
            for (int item = 0; item < BM_ROW_MOMENTS; item++) {
                int32_t *to = BM_MOMENT_ROW(fit, top + i, item) + first;
                BM_UNROLL
                for (int x = 0; x < BM_SPREAD_LINES; x++)
                    to[x] = steps[first + x].moments.at[item][i];
            }
        }
    }
}
