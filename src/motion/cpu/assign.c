/* ASSIGN: score(p, v) = the sum over 25 taps q of weight(p, q) * min(SAD of q's texture word, 80).
 *
 * A cell and its apron are staged as 16x16 bytes, row after row, so that a tap is the same array
 * read from another start. Each 16-bit lane is a pixel, and weighs two taps at a time. flow_rules.h
 * asserts that a score fits. */
#include "motion/cpu/stages.h"
#include "motion/flow_rules.h"

enum {
    SIDE = BM_FLOW_CELL + 2 * BM_FLOW_CELL_APRON,
    FIRST = BM_FLOW_CELL_APRON * SIDE + BM_FLOW_CELL_APRON, /* the cell's first pixel */
    TAP_PAIRS = (BM_SUPPORT_TAPS + 1) / 2
};

typedef struct staged {
    _Alignas(vec) uint8_t bytes[SIDE * SIDE];
} staged;

/* For VEC_GROUPS rows of the cell from `row` on. The last tap has no partner, and gets 0. */
PRIMITIVE vec load_tap_pair(const staged *from, int pair, int row)
{
    const uint8_t *pixels = from->bytes + FIRST + row * SIDE;
    const bm_vector first = bm_tap_offset(2 * pair), second = bm_tap_offset(2 * pair + 1);
    return zip_low_8(load(pixels + first.y * SIDE + first.x),
                     2 * pair + 1 < BM_SUPPORT_TAPS ? load(pixels + second.y * SIDE + second.x)
                                                    : zeros());
}

/* bm_tap_weight. */
PRIMITIVE void weigh_taps(vec weights[TAP_PAIRS], const staged *luma, int row)
{
    _Static_assert(BM_WEIGHT_SHIFT == 1, "the mean does the shift");
    vec own = load(luma->bytes + FIRST + row * SIDE);
    own = zip_low_8(own, own);
    BM_UNROLL
    for (int pair = 0; pair < TAP_PAIRS; pair++) {
        vec unlike = vabsdiff4(load_tap_pair(luma, pair, row), own);
        weights[pair] = vavrg4(subs_u8(splat_8(2 * BM_FULL_WEIGHT - 1), unlike), splat_8(1));
    }
}

/* The costs of LANES_32 pixels, from the `first` of the staged ones on. */
PRIMITIVE vec pixel_costs(const uint8_t *a, const uint8_t *b, ptrdiff_t stride, int first,
                          corner_weights weights)
{
    if (first < SIDE || first >= SIDE * (SIDE - 1))
        return zeros(); /* no tap reaches so far */
    ptrdiff_t offset = first / SIDE * stride + first % SIDE * 4;
    b += offset;
    vec sampled =
        bilinear_u8(load(b), load(b + 4), load(b + stride), load(b + stride + 4), weights);
    return vabsdiff4_add(load(a + offset), sampled, zeros());
}

static void stage_costs(staged *to, const bmatch_plane texture[2], bm_area area, bm_vector v)
{
    const bm_position at = bm_displace(&texture[1], area, v);
    const corner_weights weights = weigh_corners(at.right, at.down);
    const uint8_t *a = pixel_at(&texture[0], area.x, area.y);
    const uint8_t *b = pixel_at(&texture[1], at.x, at.y);
    const ptrdiff_t stride = texture[0].stride;
    /* Aside, as the compiler would load each row of B again after a store that might change it. */
    vec costs[SIDE * SIDE / LANES_16];
    BM_UNROLL_UP_TO(16)
    for (int i = 0; i < SIDE * SIDE; i += LANES_16)
        costs[i / LANES_16] = pack_s16(pixel_costs(a, b, stride, i, weights),
                                       pixel_costs(a, b, stride, i + LANES_32, weights));
    BM_UNROLL_UP_TO(8)
    for (int i = 0; i < SIDE * SIDE / VEC_BYTES; i++)
        store(to->bytes + i * VEC_BYTES,
              min_u8(pack_u8(costs[2 * i], costs[2 * i + 1]), splat_8(BM_PIXEL_COST_LIMIT)));
}

PRIMITIVE vec best_candidates(const vec weights[TAP_PAIRS], const staged *costs, int count, int row)
{
    vec least = splat_16(INT16_MAX), winners = zeros();
    for (int candidate = 0; candidate < count; candidate++) {
        vec score = zeros();
        BM_UNROLL
        for (int pair = 0; pair < TAP_PAIRS; pair++)
            score = add_16(
                score, dot_pairs_u8(load_tap_pair(&costs[candidate], pair, row), weights[pair]));
        winners = select_16(less_s16(score, least), splat_16(candidate), winners);
        least = min_s16(score, least);
    }
    return winners;
}

/* Gives each pixel's candidate, row after row. */
static void find_winners(uint16_t *winners, const bm_motion_level *level, int x, int y,
                         const bm_vector *candidates, int count)
{
    const bm_area area = {x - BM_FLOW_CELL_APRON, y - BM_FLOW_CELL_APRON, SIDE, SIDE};
    staged luma, costs[BM_MOST_CELL_CANDIDATES];
    for (int row = 0; row < SIDE; row += VEC_GROUPS)
        store(luma.bytes + row * SIDE,
              load_groups(pixel_at(&level->luma[0], area.x, area.y + row), level->luma[0].stride));
    for (int i = 0; i < count; i++)
        stage_costs(&costs[i], level->texture, area, candidates[i]);
    for (int row = 0; row < BM_FLOW_CELL; row += VEC_GROUPS) {
        vec weights[TAP_PAIRS];
        weigh_taps(weights, &luma, row);
        store(winners + row * BM_FLOW_CELL, best_candidates(weights, costs, count, row));
    }
}

PRIMITIVE uint32_t field_word(bm_vector v)
{
    int16_t pair[2] = {(int16_t)v.x, (int16_t)v.y};
    uint32_t word;
    memcpy(&word, pair, sizeof word);
    return word;
}

/* Writes the pixels of one node; `winners` starts at its first. */
static void settle_node(uint32_t *to, ptrdiff_t stride, bm_node node, const uint16_t *winners,
                        const bm_vector *candidates, int count)
{
    uint32_t words[BM_MOST_CELL_CANDIDATES] = {0};
    for (int i = 0; i < count; i++)
        words[i] = field_word(bm_settle_pixel(bm_vector_of(node.x, node.y), candidates[i]));
    for (int y = 0; y < BM_FLOW_SPACING; y++, to += stride, winners += BM_FLOW_CELL) {
        BM_UNROLL
        for (int x = 0; x < BM_FLOW_SPACING; x++)
            to[x] = words[count > 1 ? winners[x] : 0];
    }
}

static void assign_cell(const bm_motion_job *job, const bm_grid *grid, int column, int row)
{
    bm_vector candidates[BM_MOST_CELL_CANDIDATES];
    uint16_t winners[BM_FLOW_CELL * BM_FLOW_CELL];
    int count = bm_list_cell_candidates(candidates, grid, column, row);
    if (count > 1)
        find_winners(winners, &job->levels[0], column * BM_FLOW_CELL, row * BM_FLOW_CELL,
                     candidates, count);
    for (int i = 0; i < 4; i++) {
        int x = i % 2 * BM_FLOW_SPACING;
        int y = i / 2 * BM_FLOW_SPACING;
        settle_node(BM_ROW(uint32_t, &job->field, row * BM_FLOW_CELL + y) + column * BM_FLOW_CELL +
                        x,
                    job->field.stride / 4, bm_node_at(grid, 2 * column + i % 2, 2 * row + i / 2),
                    winners + y * BM_FLOW_CELL + x, candidates, count);
    }
}

void BM_PER_ISA(bm_motion_assign)(const bm_motion_job *job, const bm_motion_step *step,
                                  const bm_motion_tile *tile)
{
    for (int row = tile->top; row < tile->bottom; row++)
        for (int column = tile->left; column < tile->right; column++)
            assign_cell(job, &step->from, column, row);
    bm_pad_rows(&job->field, tile->top * BM_FLOW_CELL,
                bm_min(tile->bottom * BM_FLOW_CELL, job->height), BM_FIELD_PAD, BM_FIELD_PAD);
}
