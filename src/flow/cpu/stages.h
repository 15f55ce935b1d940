/* The flow's kernels of the instruction set being compiled, and what they all share. */
#ifndef BM_FLOW_CPU_STAGES_H
#define BM_FLOW_CPU_STAGES_H

#include "flow/cpu/kernels.h"
#include "simd/orders.h"
#include "simd/windows.h"

bm_flow_kernel BM_PER_ISA(bm_flow_texture);
bm_flow_kernel BM_PER_ISA(bm_flow_enlarge);
bm_flow_kernel BM_PER_ISA(bm_flow_nodes);
bm_flow_kernel BM_PER_ISA(bm_flow_claim);
bm_flow_kernel BM_PER_ISA(bm_flow_check);
bm_flow_kernel BM_PER_ISA(bm_flow_fill);
bm_flow_kernel BM_PER_ISA(bm_flow_assign);
bm_flow_kernel BM_PER_ISA(bm_flow_smooth);
bm_flow_kernel BM_PER_ISA(bm_flow_median);
bm_flow_kernel BM_PER_ISA(bm_flow_warp);
bm_flow_kernel BM_PER_ISA(bm_flow_difference);
bm_flow_kernel BM_PER_ISA(bm_flow_relax);
bm_flow_kernel BM_PER_ISA(bm_flow_finish);
bm_flow_kernel BM_PER_ISA(bm_flow_status);

/* Nodes go through the shared rules so many at a time, a lane each. */
enum { NODE_LANES = 16 };

typedef struct node_lanes {
    _Alignas(vec) int32_t at[NODE_LANES];
} node_lanes;

typedef struct vector_lanes {
    node_lanes x, y;
} vector_lanes;

PRIMITIVE bm_vector vector_in(const vector_lanes *lanes, ptrdiff_t i)
{
    return bm_vector_of(lanes->x.at[i], lanes->y.at[i]);
}

PRIMITIVE void set_vector(vector_lanes *lanes, ptrdiff_t i, bm_vector v)
{
    lanes->x.at[i] = v.x;
    lanes->y.at[i] = v.y;
}

PRIMITIVE void copy_lanes(int32_t *to, const int32_t *from)
{
    BM_UNROLL
    for (int i = 0; i < NODE_LANES; i += LANES_32)
        store(to + i, load(from + i));
}

PRIMITIVE void store_lanes(node_lanes *to, const node_lanes *from) { copy_lanes(to->at, from->at); }

PRIMITIVE bm_slopes slopes_in(const node_lanes slopes[4], ptrdiff_t i)
{
    return (bm_slopes){slopes[0].at[i], slopes[1].at[i], slopes[2].at[i], slopes[3].at[i]};
}

/* A bit per lane. */
PRIMITIVE unsigned lanes_above_zero(const node_lanes *lanes)
{
    uint64_t bits = 0;
    BM_UNROLL
    for (int i = 0; i < NODE_LANES; i += LANES_32)
        bits |= mask_bits_32(less_s32(zeros(), load(lanes->at + i))) << i;
    return (unsigned)bits;
}

/* `x` is in a grid's row of dx, which that of dy follows. */
PRIMITIVE void load_vectors(vector_lanes *to, const bm_node_grid *grid, const int32_t *x)
{
    copy_lanes(to->x.at, x);
    copy_lanes(to->y.at, x + grid->items.stride / (ptrdiff_t)sizeof *x);
}

PRIMITIVE void store_vectors(const bm_node_grid *grid, int32_t *x, const vector_lanes *from)
{
    copy_lanes(x, from->x.at);
    copy_lanes(x + grid->items.stride / (ptrdiff_t)sizeof *x, from->y.at);
}

/* Repeats the end nodes of `count` items from `first` on, so that any lane and its neighbours are
 * valid. */
PRIMITIVE void pad_nodes(const bm_node_grid *grid, int row, int first, int count)
{
    for (int item = first; item < first + count; item++) {
        int32_t *nodes = BM_NODE_ROW(grid, row, item);
        const vec left = splat_32((uint32_t)nodes[0]);
        const vec right = splat_32((uint32_t)nodes[grid->columns - 1]);
        for (int i = 0; i < NODE_LANES; i += LANES_32)
            store(nodes - NODE_LANES + i, left);
        for (int i = 0; i < BM_NODE_PAD; i += LANES_32)
            store(nodes + grid->columns + i, right);
    }
}

/* Repeats the edges of row y of a plane of the field: sideways, and up or down from an end row. */
PRIMITIVE void pad_field_row(const bmatch_plane *plane, int y)
{
    static_assert((int)BM_FIELD_PAD <= LANES_16, "one vector fills the padding");
    int16_t *row = BM_ROW(int16_t, plane, y);
    store(row - LANES_16, splat_16(row[0]));
    store(row + plane->width, splat_16(row[plane->width - 1]));
    if (y == 0 || y == plane->height - 1)
        bm_pad_rows(plane, y, y + 1, BM_FIELD_PAD, BM_FIELD_PAD);
}

PRIMITIVE void pad_field(const bm_field *field, int y)
{
    pad_field_row(&field->parts[0], y);
    pad_field_row(&field->parts[1], y);
}

typedef struct field_row {
    int16_t *parts[2];
} field_row;

PRIMITIVE field_row row_of_field(const bm_field *field, int y)
{
    return (field_row){
        {BM_ROW(int16_t, &field->parts[0], y), BM_ROW(int16_t, &field->parts[1], y)}};
}

/* x, x + 1 and so on, in 16-bit lanes. */
PRIMITIVE vec columns_from(int x) { return add_16(lane_numbers_16(), splat_16(x)); }

/* Adds the 16-bit lanes of `offset` that are at most `tolerance` in size. With this bias, one
 * signed comparison tests both ends. */
PRIMITIVE vec add_if_within(vec sum, vec offset, int tolerance)
{
    const vec biased = add_16(offset, splat_16(INT16_MIN + tolerance));
    return add_where_16(less_s16(biased, splat_16(INT16_MIN + 2 * tolerance + 1)), sum, offset);
}

/* |a - b| of 16-bit lanes, at most INT16_MAX. */
PRIMITIVE vec gap_s16(vec a, vec b) { return subs_s16(max_s16(a, b), min_s16(a, b)); }

PRIMITIVE vec clamp_s16(vec a, int limit)
{
    return min_s16(max_s16(a, splat_16(-limit)), splat_16(limit));
}

#endif
