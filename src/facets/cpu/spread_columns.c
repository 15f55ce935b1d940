/* SPREAD_COLUMNS: the recursion of rules.h down and up BM_SPREAD_LINES columns of cells at
 * once, and the facets from its totals. Lanes are columns, 32 bits each. */
#include "facets/cpu/stages.h"

typedef struct moment_lanes {
    int32_t weight[BM_SPREAD_LINES], x[BM_SPREAD_LINES], y[BM_SPREAD_LINES], d[BM_SPREAD_LINES];
    int32_t xx[BM_SPREAD_LINES], xy[BM_SPREAD_LINES], yy[BM_SPREAD_LINES], xd[BM_SPREAD_LINES],
        yd[BM_SPREAD_LINES];
} moment_lanes;

/* A row of the columns. */
typedef struct step {
    int32_t own[BM_ROW_MOMENTS][BM_SPREAD_LINES];
    int32_t edge[BM_SPREAD_LINES], cell_weight[BM_SPREAD_LINES];
    moment_lanes moments; /* forward, and then the total */
} step;

PRIMITIVE bm_moments lane_of(const moment_lanes *lanes, ptrdiff_t i)
{
    return (bm_moments){lanes->weight[i], lanes->x[i],  lanes->y[i],  lanes->d[i], lanes->xx[i],
                        lanes->xy[i],     lanes->yy[i], lanes->xd[i], lanes->yd[i]};
}

PRIMITIVE void set_lane(moment_lanes *lanes, ptrdiff_t i, bm_moments moments)
{
    lanes->weight[i] = moments.weight;
    lanes->x[i] = moments.x;
    lanes->y[i] = moments.y;
    lanes->d[i] = moments.d;
    lanes->xx[i] = moments.xx;
    lanes->xy[i] = moments.xy;
    lanes->yy[i] = moments.yy;
    lanes->xd[i] = moments.xd;
    lanes->yd[i] = moments.yd;
}

PRIMITIVE bm_moments own_moments(const step *row, ptrdiff_t i)
{
    return bm_moments_in_row(row->own[BM_ROW_WEIGHT][i], row->own[BM_ROW_X][i],
                             row->own[BM_ROW_D][i], row->own[BM_ROW_XX][i], row->own[BM_ROW_XD][i]);
}

static void load_step(step *restrict row, const bm_facet_fit *fit, int left, int y)
{
    for (int item = 0; item < BM_ROW_MOMENTS; item++)
        memcpy(row->own[item], BM_MOMENT_ROW(fit, y, item) + left, sizeof row->own[item]);
    const int16_t *edges = BM_ROW(int16_t, &fit->column_edges, y) + left;
    const int16_t *weights = BM_ROW(int16_t, &fit->weights, y) + left;
    FOR_LANES (i, BM_SPREAD_LINES) {
        row->edge[i] = edges[i];
        row->cell_weight[i] = weights[i];
    }
}

static void sweep_down(step *steps, int count)
{
    FOR_LANES (i, BM_SPREAD_LINES)
        set_lane(&steps->moments, i, own_moments(steps, i));
    for (step *row = steps + 1; row < steps + count; row++) {
        FOR_LANES (i, BM_SPREAD_LINES) {
            bm_moments arriving = bm_carried(lane_of(&row[-1].moments, i), row[-1].edge[i], 0, 1);
            set_lane(&row->moments, i, bm_merged(own_moments(row, i), arriving));
        }
    }
}

static void sweep_up(step *steps, int count)
{
    moment_lanes backward;
    FOR_LANES (i, BM_SPREAD_LINES)
        set_lane(&backward, i, own_moments(&steps[count - 1], i));
    for (int y = count - 2; y >= 0; y--) {
        step *row = &steps[y];
        FOR_LANES (i, BM_SPREAD_LINES) {
            bm_moments arriving = bm_carried(lane_of(&backward, i), row->edge[i], 0, -1);
            set_lane(&row->moments, i, bm_merged(lane_of(&row->moments, i), arriving));
            set_lane(&backward, i, bm_merged(own_moments(row, i), arriving));
        }
    }
}

static void write_facets(const bm_facet_fit *fit, const step *row, int left, int y)
{
    const bm_range limits = fit->limits;
    const int ridge = fit->ridge;
    int32_t items[BM_FACET_ITEMS][BM_SPREAD_LINES];
    FOR_LANES (i, BM_SPREAD_LINES) {
        bm_facet facet =
            bm_fit_facet(lane_of(&row->moments, i), row->cell_weight[i], limits, ridge);
        items[BM_FACET_VALUE][i] = facet.value;
        items[BM_FACET_SLOPE_X][i] = facet.slope_x;
        items[BM_FACET_SLOPE_Y][i] = facet.slope_y;
        items[BM_FACET_SUPPORT][i] = facet.support;
    }
    for (int item = 0; item < BM_FACET_ITEMS; item++) {
        int16_t *to = BM_FACET_ROW(fit, y, item) + left;
        FOR_LANES (i, BM_SPREAD_LINES)
            to[i] = (int16_t)items[item][i];
    }
}

void BM_PER_ISA(bm_facets_spread_columns)(const bm_facet_fit *fit, int tile, void *scratch)
{
    static_assert(sizeof(step) <= BM_SPREAD_STEP_BYTES, "a step fits its scratch");
    step *steps = scratch;
    int down = fit->rows;
    int left = tile * BM_SPREAD_LINES;
    for (int y = 0; y < down; y++)
        load_step(&steps[y], fit, left, y);
    sweep_down(steps, down);
    sweep_up(steps, down);
    for (int y = 0; y < down; y++)
        write_facets(fit, &steps[y], left, y);
}
