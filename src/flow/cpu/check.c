/* CHECK: the rules of check_rules.h, a node per lane. */
#include "flow/check_rules.h"
#include "flow/cpu/stages.h"

/* What the grids hold where the nodes land. */
typedef struct arrivals {
    node_lanes claims;
    vector_lanes returned;
} arrivals;

/* Both frames' grids have one stride; `other` may have no rows. */
static void look_up(arrivals *restrict to, const bm_node_grid *restrict grid,
                    const bm_node_grid *restrict other, const vector_lanes *restrict vectors,
                    int column, int row)
{
    const int step = (int)(grid->items.stride / (ptrdiff_t)sizeof(int32_t));
    node_lanes places;
    FOR_LANES (i, NODE_LANES) {
        const bm_vector v = vector_in(vectors, i);
        const bm_vector cell = bm_nearest_cell(grid, bm_landing(column + (int)i, row, v));
        places.at[i] = cell.y * BM_NODE_ITEMS * step + cell.x;
        set_vector(&to->returned, i, bm_vector_of(-v.x, -v.y));
    }
    const int32_t *claims = BM_LATEST_ROW(grid, 0, BM_NODE_CLAIM);
    for (int i = 0; i < NODE_LANES; i++)
        to->claims.at[i] = claims[places.at[i]];
    if (!other->rows)
        return;
    const int32_t *returned = BM_LATEST_ROW(other, 0, BM_NODE_X);
    for (int i = 0; i < NODE_LANES; i++)
        set_vector(&to->returned, i,
                   bm_vector_of(returned[places.at[i]], returned[places.at[i] + step]));
}

static void find_blank(node_lanes *restrict blank, const bm_node_grid *grid,
                       const bmatch_plane *luma, int column, int row)
{
    const ptrdiff_t spacing = bm_contrast_spacing(grid->level);
    const uint8_t *own = BM_ROW(const uint8_t, luma, row) + column;
    vec least = splat_8(255), greatest = zeros();
    BM_UNROLL
    for (int tap = 0; tap < BM_TAPS; tap++) {
        const vec pixels =
            load(own + (bm_tap_offset(tap).y * luma->stride + bm_tap_offset(tap).x) * spacing);
        least = min_u8(least, pixels);
        greatest = max_u8(greatest, pixels);
    }
    uint8_t contrasts[VEC_BYTES];
    store(contrasts, sub_8(greatest, least));
    const int32_t *costs = BM_NODE_ROW(grid, row, BM_NODE_COST) + column;
    const int32_t *activities = BM_NODE_ROW(grid, row, BM_NODE_ACTIVITY) + column;
    FOR_LANES (i, NODE_LANES)
        blank->at[i] = bm_is_blank(costs[i], activities[i], contrasts[i]);
}

/* The fits take 16 bits. */
PRIMITIVE void store_cells(const bmatch_plane *plane, int column, int row, const node_lanes *lanes)
{
    int16_t cells[NODE_LANES];
    FOR_LANES (i, NODE_LANES)
        cells[i] = (int16_t)lanes->at[i];
    memcpy(BM_ROW(int16_t, plane, row) + column, cells, sizeof cells);
}

typedef struct checked {
    vector_lanes vectors;
    node_lanes states;
} checked;

static void write_weights(const bm_facet_fit *fit, const bm_node_grid *grid,
                          const checked *restrict nodes, int column, int row)
{
    vector_lanes left, right, up, down;
    node_lanes weights;
    load_vectors(&left, grid, BM_LATEST_ROW(grid, row, BM_NODE_X) + column - 1);
    load_vectors(&right, grid, BM_LATEST_ROW(grid, row, BM_NODE_X) + column + 1);
    load_vectors(&up, grid, BM_LATEST_ROW(grid, bm_max(row - 1, 0), BM_NODE_X) + column);
    load_vectors(&down, grid,
                 BM_LATEST_ROW(grid, bm_min(row + 1, grid->rows - 1), BM_NODE_X) + column);
    FOR_LANES (i, NODE_LANES) {
        const bm_vector v = vector_in(&nodes->vectors, i);
        const int roughness = bm_bend(vector_in(&left, i), v, vector_in(&right, i)) +
                              bm_bend(vector_in(&up, i), v, vector_in(&down, i));
        weights.at[i] = bm_node_weight(nodes->states.at[i], roughness);
    }
    store_cells(&fit->weights, column, row, &weights);
}

static void write_values(const bm_facet_fit fits[2], const checked *restrict nodes, bm_vector drift,
                         int column, int row)
{
    vector_lanes values;
    FOR_LANES (i, NODE_LANES) {
        const int matched = nodes->states.at[i] == BMATCH_PIXEL_MATCHED;
        values.x.at[i] = bm_choose(matched, nodes->vectors.x.at[i], drift.x);
        values.y.at[i] = bm_choose(matched, nodes->vectors.y.at[i], drift.y);
    }
    store_cells(&fits[0].values, column, row, &values.x);
    store_cells(&fits[1].values, column, row, &values.y);
}

static void write_edges(const bm_facet_fit *fit, const bmatch_plane *luma, int column, int row)
{
    const uint8_t *own = BM_ROW(const uint8_t, luma, row) + column, *below = own + luma->stride;
    node_lanes across, down;
    FOR_LANES (i, NODE_LANES) {
        across.at[i] = bm_node_edge(own[i], own[i + 1]);
        down.at[i] = bm_node_edge(own[i], below[i]);
    }
    store_cells(&fit->row_edges, column, row, &across);
    store_cells(&fit->column_edges, column, row, &down);
}

void BM_PER_ISA(bm_flow_check)(const bm_flow_job *job, const bm_flow_step *step,
                               const bm_flow_tile *tile)
{
    const bm_node_grid grid = step->level.nodes[tile->frame],
                       other = step->level.nodes[!tile->frame];
    const bm_facet_fit *fits = &step->fits[(ptrdiff_t)2 * tile->frame];
    const bmatch_plane *luma = &step->level.node_luma[tile->frame];
    const bm_vector drift = bm_camera_vote(*job->camera, tile->frame, &step->level);
    for (int row = tile->top; row < tile->bottom; row++) {
        for (int column = 0; column < grid.columns; column += NODE_LANES) {
            checked nodes;
            arrivals found;
            load_vectors(&nodes.vectors, &grid, BM_LATEST_ROW(&grid, row, BM_NODE_X) + column);
            node_lanes blank;
            find_blank(&blank, &grid, luma, column, row);
            look_up(&found, &grid, &other, &nodes.vectors, column, row);
            FOR_LANES (i, NODE_LANES) {
                const bm_vector v = vector_in(&nodes.vectors, i);
                const bm_arrival arrival = {bm_in_grid(&grid, bm_landing(column + (int)i, row, v)),
                                            found.claims.at[i], vector_in(&found.returned, i)};
                nodes.states.at[i] = bm_node_state(v, blank.at[i], arrival, grid.level);
            }
            copy_lanes(BM_NODE_ROW(&grid, row, BM_NODE_STATE) + column, nodes.states.at);
            if (grid.level > 0) {
                write_weights(fits, &grid, &nodes, column, row);
                write_values(fits, &nodes, drift, column, row);
                write_edges(fits, luma, column, row);
            }
        }
    }
}
