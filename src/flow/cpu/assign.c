/* ASSIGN: score(p, v) = the sum over 3x3 taps q of weight(p, q) * min(SAD of q's texture word,
 * limit).
 *
 * A cell and its apron are staged as 16x16 bytes, row after row, so that a tap is the same array
 * read from another start. Each 16-bit lane is a pixel, and weighs two taps at a time; a group is a
 * row of the cell. */
#include "flow/cpu/stages.h"

enum {
    SIDE = BM_ASSIGN_CELL + 2 * BM_ASSIGN_APRON,
    FIRST = BM_ASSIGN_APRON * SIDE + BM_ASSIGN_APRON,   /* the cell's first pixel */
    UNREAD_ROWS = BM_ASSIGN_APRON - BM_SUPPORT_SPACING, /* above and below the taps */
    TAP_PAIRS = (BM_TAPS + 1) / 2
};

typedef struct staged {
    _Alignas(vec) uint8_t bytes[SIDE * SIDE];
} staged;

typedef struct cell {
    staged luma, costs[BM_MOST_CANDIDATES];
    bm_vector candidates[BM_MOST_CANDIDATES];
    int count;
} cell;

PRIMITIVE vec load_tap(const uint8_t *pixels, int tap)
{
    const bm_vector offset = bm_tap_offset(tap);
    return tap < BM_TAPS
               ? load(pixels + (ptrdiff_t)(offset.y * SIDE + offset.x) * BM_SUPPORT_SPACING)
               : zeros();
}

/* For VEC_GROUPS rows of the cell from `row` on. The last tap has no partner, and gets 0. */
PRIMITIVE vec load_tap_pair(const staged *from, int pair, int row)
{
    const uint8_t *pixels = from->bytes + FIRST + (ptrdiff_t)row * SIDE;
    return zip_low_8(load_tap(pixels, 2 * pair), load_tap(pixels, 2 * pair + 1));
}

/* bm_support_weight; the mean does its shift. */
PRIMITIVE void weigh_taps(vec weights[TAP_PAIRS], const staged *luma, int row)
{
    vec own = load(luma->bytes + FIRST + (ptrdiff_t)row * SIDE);
    own = zip_low_8(own, own);
    BM_UNROLL
    for (int pair = 0; pair < TAP_PAIRS; pair++) {
        const vec unlike = vabsdiff4(load_tap_pair(luma, pair, row), own);
        weights[pair] = vavrg4(subs_u8(splat_8(2 * BM_FULL_SUPPORT - 1), unlike), splat_8(1));
    }
}

/* The costs of LANES_32 pixels, from the `first` of the staged ones on. */
PRIMITIVE vec pixel_costs(const uint8_t *a, const uint8_t *b, ptrdiff_t stride, int first,
                          corner_weights weights)
{
    if (first < UNREAD_ROWS * SIDE || first >= SIDE * (SIDE - UNREAD_ROWS))
        return zeros();
    const ptrdiff_t offset = first / SIDE * stride + (ptrdiff_t)(first % SIDE) * 4;
    b += offset;
    const vec sampled =
        bilinear_u8(load(b), load(b + 4), load(b + stride), load(b + stride + 4), weights);
    return dp2a_s16(dot_pairs_u8(vabsdiff4_small(load(a + offset), sampled), splat_8(1)),
                    splat_16(1));
}

static void stage_costs(staged *to, const bmatch_plane texture[2], bm_area area, bm_vector v)
{
    const bm_position at = bm_displace(&texture[1], area, v);
    const corner_weights weights = weigh_corners(at.right, at.down);
    const uint8_t *a = (const uint8_t *)(BM_ROW(const uint32_t, &texture[0], area.y) + area.x);
    const uint8_t *b = (const uint8_t *)(BM_ROW(const uint32_t, &texture[1], at.y) + at.x);
    const ptrdiff_t stride = texture[0].stride;
    /* Aside, as the compiler would load each row of B again after a store that might change it. */
    vec costs[SIDE * SIDE / LANES_16];
    BM_UNROLL_UP_TO(16)
    for (int i = 0; i < SIDE * SIDE; i += LANES_16)
        costs[i / LANES_16] = pack_s16(pixel_costs(a, b, stride, i, weights),
                                       pixel_costs(a, b, stride, i + LANES_32, weights));
    BM_UNROLL_UP_TO(8)
    for (ptrdiff_t i = 0; i < SIDE * SIDE / VEC_BYTES; i++)
        store(to->bytes + i * VEC_BYTES,
              min_u8(pack_u8(costs[2 * i], costs[2 * i + 1]), splat_8(BM_MOST_PIXEL_COST)));
}

static void stage_cell(cell *cell, const bm_flow_level *level, int x, int y)
{
    const bm_area area = {x - BM_ASSIGN_APRON, y - BM_ASSIGN_APRON, SIDE, SIDE};
    const bmatch_plane *luma = &level->luma[0];
    for (int row = 0; row < SIDE; row += VEC_GROUPS)
        store(cell->luma.bytes + (ptrdiff_t)row * SIDE,
              load_groups(BM_ROW(const uint8_t, luma, area.y + row) + area.x, luma->stride));
    for (int i = 0; i < cell->count; i++)
        stage_costs(&cell->costs[i], level->texture, area, cell->candidates[i]);
}

/* bm_settle on `parts`, which come as the pixels' own nodes, but in a node's units. */
PRIMITIVE void settle(vec parts[2], const cell *cell, int row)
{
    vec weights[TAP_PAIRS];
    weigh_taps(weights, &cell->luma, row);
    vec least = splat_16(INT16_MAX), x = zeros(), y = zeros();
    for (int i = 0; i < cell->count; i++) {
        vec score = zeros();
        BM_UNROLL
        for (int pair = 0; pair < TAP_PAIRS; pair++)
            score = add_16(score,
                           dot_pairs_u8(load_tap_pair(&cell->costs[i], pair, row), weights[pair]));
        const mask_16 better = less_s16(score, least);
        x = select_16(better, splat_16(cell->candidates[i].x), x);
        y = select_16(better, splat_16(cell->candidates[i].y), y);
        least = min_s16(score, least);
    }
    const vec distance = adds_s16(gap_s16(x, parts[0]), gap_s16(y, parts[1]));
    const mask_16 apart = less_s16(splat_16(BM_SETTLE_TOLERANCE), distance);
    parts[0] = select_16(apart, x, parts[0]);
    parts[1] = select_16(apart, y, parts[1]);
}

static void assign_cell(const bm_flow_level *level, const bm_node_grid *grid, const bm_field *to,
                        int column, int row)
{
    const int x = column * BM_ASSIGN_CELL, y = row * BM_ASSIGN_CELL;
    cell cell;
    cell.count = bm_list_candidates(cell.candidates, grid, column, row);
    if (cell.count > 1)
        stage_cell(&cell, level, x, y);
    for (int first = 0; first < BM_ASSIGN_CELL; first += VEC_GROUPS) {
        const bm_vector left = bm_node_vector(grid, 2 * column, 2 * row + first / BM_NODE_SPACING);
        const bm_vector right =
            bm_node_vector(grid, 2 * column + 1, 2 * row + first / BM_NODE_SPACING);
        vec parts[2] = {zip_low_64(splat_16(left.x), splat_16(right.x)),
                        zip_low_64(splat_16(left.y), splat_16(right.y))};
        if (cell.count > 1)
            settle(parts, &cell, first);
        BM_UNROLL
        for (int i = 0; i < 2; i++)
            store_groups(BM_ROW(int16_t, &to->parts[i], y + first) + x, to->parts[i].stride,
                         shl_16(parts[i], BM_FIELD_BITS - BM_NODE_BITS));
    }
}

/* Too many rows are read side by side for the processor to see where they go. */
PRIMITIVE void fetch_ahead(const bm_flow_level *level, const bm_node_grid *grid, int column,
                           int row)
{
    const bm_area area = {column * BM_ASSIGN_CELL, row * BM_ASSIGN_CELL + BM_SUPPORT_SPACING,
                          BM_ASSIGN_CELL, BM_ASSIGN_CELL};
    const bm_position at =
        bm_displace(&level->texture[1], area, bm_node_vector(grid, 2 * column, 2 * row));
    BM_UNROLL
    for (int y = 0; y < BM_ASSIGN_CELL; y++) {
        __builtin_prefetch(BM_ROW(const uint32_t, &level->texture[0], area.y + y) + area.x);
        __builtin_prefetch(BM_ROW(const uint32_t, &level->texture[1], at.y + y) + at.x);
    }
}

void BM_PER_ISA(bm_flow_assign)(const bm_flow_job *job, const bm_flow_step *step,
                                const bm_flow_tile *tile)
{
    (void)job;
    const bm_flow_level *level = &step->level;
    const bm_node_grid grid = level->nodes[0];
    const bm_field to = step->to;
    for (int row = tile->top; row < tile->bottom; row++) {
        for (int column = 0; column * BM_ASSIGN_CELL < level->width; column++) {
            if (column % 2 == 0)
                fetch_ahead(level, &grid, column + 6, row);
            assign_cell(level, &grid, &to, column, row);
        }
        for (int y = row * BM_ASSIGN_CELL; y < bm_min((row + 1) * BM_ASSIGN_CELL, level->height);
             y++)
            pad_field(&to, y);
    }
}
