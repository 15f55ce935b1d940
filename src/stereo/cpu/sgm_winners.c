/* Winner takes all: the label of least total = min(C + added, 255), the second best total that is
 * not a neighbour's, and the sub-pixel step.
 *
 * Lanes are pixels, a byte each; one pass over the labels keeps the running best, so the sum
 * saturates and all else only selects. A label is held as two bytes in two vectors. */
#include "stereo/cpu/sgm_sweep.h"

enum { NO_NEIGHBOUR = 255 };
static_assert(BM_MAX_SGM_COST + 1 <= NO_NEIGHBOUR, "no window cost looks like it");

typedef struct winners {
    vec total, label_low, label_high;
    vec second;            /* the least total that is not the winner's or a neighbour's */
    vec below, own, above; /* window costs */
} winners;

PRIMITIVE void scan_run(winners *best, const bm_tile *tile, int first, int end,
                        const uint8_t *costs, const uint8_t *added, bool long_range)
{
    vec previous_cost = splat_8(NO_NEIGHBOUR);
    vec best_before_previous = best->total;
    mask_8 previous_lost = equal_8(zeros(), zeros());
    for (int k = first; k < end; k++) {
        vec cost = load(costs + (ptrdiff_t)k * BM_LINE);
        vec total = adds_u8(cost, load(added + (ptrdiff_t)k * BM_LINE));
        mask_8 lost = at_most_u8(best->total, total);
        vec second = select_8(previous_lost, min_u8(best->second, total), best->second);
        best->second = select_8(lost, second, best_before_previous);
        best_before_previous = best->total;
        best->total = min_u8(best->total, total);
        best->label_low = select_8(lost, best->label_low, splat_32(tile->label_bytes[k]));
        if (long_range)
            best->label_high = select_8(lost, best->label_high, splat_8(tile->labels[k] >> 8));
        best->above = select_8(previous_lost, best->above, cost);
        best->own = select_8(lost, best->own, cost);
        best->below = select_8(lost, best->below, previous_cost);
        previous_cost = cost;
        previous_lost = lost;
    }
    best->above = select_8(previous_lost, best->above, splat_8(NO_NEIGHBOUR));
}

PRIMITIVE winners scan_labels(const bm_tile *tile, const uint8_t *costs, const uint8_t *added,
                              bool long_range)
{
    /* Where every total is 255, the first label stays. */
    vec most = splat_8(255);
    winners best = {.total = most,
                    .label_low = splat_8(tile->labels[0]),
                    .label_high = splat_8(tile->labels[0] >> 8),
                    .second = most,
                    .below = most,
                    .own = load(costs),
                    .above = most};
    for (int run = 0; run < tile->run_count; run++)
        scan_run(&best, tile, run ? tile->run_ends[run - 1] : 0, tile->run_ends[run], costs, added,
                 long_range);
    return best;
}

PRIMITIVE vec widen(vec bytes, int half)
{
    return half ? widen_high_u8(bytes) : widen_low_u8(bytes);
}

/* Returns 255 in each lane whose winner lies in the range, and 0 in the others. */
PRIMITIVE vec write_values(const bm_tile *tile, const winners *best, int lift, int16_t *values)
{
    const bm_stereo_level *level = tile->level;
    vec steeper = max_u8(best->below, best->above);
    vec slope = max_u8(subs_u8(steeper, best->own), splat_8(tile->tuning.least_slope));
    vec below = select_8(equal_8(steeper, splat_8(NO_NEIGHBOUR)), best->above, best->below);
    vec in_range[2];
    BM_UNROLL
    for (int half = 0; half < 2; half++) {
        vec label = or_bits(widen(best->label_low, half), shl_16(widen(best->label_high, half), 8));
        vec lifted = add_16(label, splat_16(lift));
        vec index = clamp_s16(lifted, 0, bm_range_length(level->matched.range) - 1);
        vec asymmetry = sub_16(widen(below, half), widen(best->above, half));
        vec value = level->settings.raw
                        ? shl_16(index, level->matched.fraction_bits)
                        : refined_values(level, index, asymmetry, widen(slope, half));
        store(values + half * LANES_16, clamp_s16(value, 0, bm_greatest_value(&level->matched)));
        in_range[half] = select_16(equal_16(index, lifted), splat_16(255), zeros());
    }
    return pack_u8(in_range[0], in_range[1]);
}

void select_winners(const bm_tile *tile, int row, const uint8_t *costs, const uint8_t *added)
{
    const bm_stereo_level *level = tile->level;
    bm_winner_line *line = &tile->winners[row];
    for (int lane = 0; lane < BM_LINE; lane += VEC_BYTES) {
        winners best = tile->labels[0] >> 8 != tile->labels[tile->label_count - 1] >> 8
                           ? scan_labels(tile, costs + lane, added + lane, true)
                           : scan_labels(tile, costs + lane, added + lane, false);
        vec in_range = write_values(tile, &best, bm_lift(tile->shear, row), line->values + lane);
        vec margin = and_bits(sub_8(best.second, best.total), in_range);
        store(line->costs + lane, best.own);
        store(line->margins + lane,
              select_8(at_most_u8(shr_u8(best.second, BM_SGM_UNIQUENESS_SHIFT), margin), margin,
                       zeros()));
    }
    int y = tile->y + row;
    __builtin_prefetch(BM_ROW(int16_t, &level->matched.values, y) + tile->x + BM_SGM_TILE / 2 - 1,
                       1, 2);
    __builtin_prefetch(BM_ROW(int16_t, &level->matched.values, y) + tile->x + BM_SGM_TILE - 1, 1,
                       2);
    __builtin_prefetch(BM_ROW(uint8_t, &level->cost, y) + tile->x + BM_SGM_TILE - 1, 1, 2);
    __builtin_prefetch(BM_ROW(uint8_t, &level->margin, y) + tile->x + BM_SGM_TILE - 1, 1, 2);
}

/* The lanes past the tile belong to the next; the last tile's fall into the padding. */
void write_winners(const bm_tile *tile)
{
    const bm_stereo_level *level = tile->level;
    for (int row = 0; row < tile->height; row++) {
        const bm_winner_line *line = &tile->winners[row];
        int y = tile->y + row;
        memcpy(BM_ROW(int16_t, &level->matched.values, y) + tile->x, line->values,
               BM_SGM_TILE * sizeof *line->values);
        memcpy(BM_ROW(uint8_t, &level->cost, y) + tile->x, line->costs, BM_SGM_TILE);
        memcpy(BM_ROW(uint8_t, &level->margin, y) + tile->x, line->margins, BM_SGM_TILE);
    }
}
