/* The parts of the SGM kernel: see sgm_tile.h. */
#ifndef BM_STEREO_CPU_SGM_SWEEP_H
#define BM_STEREO_CPU_SGM_SWEEP_H

#include "stereo/cpu/pixel_costs.h"
#include "stereo/cpu/sgm_tile.h"

#define choose_labels BM_PER_ISA(bm_choose_labels)
#define stage_other_view BM_PER_ISA(bm_stage_other_view)
#define stage_sweep BM_PER_ISA(bm_stage_sweep)
#define small_window_costs BM_PER_ISA(bm_small_window_costs)
#define large_window_costs BM_PER_ISA(bm_large_window_costs)
#define select_winners BM_PER_ISA(bm_select_winners)
#define write_winners BM_PER_ISA(bm_write_winners)
#define prefetch_next_tile BM_PER_ISA(bm_prefetch_next_tile)
#define transpose BM_PER_ISA(bm_transpose)

enum { LINE_VECS = BM_LINE / VEC_BYTES };

/* A stack of lines: line 0, and the bytes to the next. */
typedef struct line_stack {
    const uint8_t *first;
    ptrdiff_t step;
} line_stack;

PRIMITIVE const uint8_t *line_of(line_stack stack, int line)
{
    return stack.first + line * stack.step;
}

/* Line 0 is the first of the apron, and lane 0 the tile's first pixel across. Features and
 * `usable` start one lane earlier, and have lines -1 and `length`, for the window. */
typedef struct sweep {
    const bm_tile *tile;
    int axis;
    int length;            /* lines, with both aprons */
    bool all_usable;       /* no pixel is masked or leaves a view: `usable` is not read */
    bm_range lines_inside; /* the lines that lie in the image */
    line_stack features[2], usable[2], guide, prior;
    ptrdiff_t plane_step[2];
} sweep;

/* Sets the tile's shear, labels, runs and prior. */
void choose_labels(bm_tile *tile);

/* Sets the tile's `other`. */
void stage_other_view(bm_tile *tile);

/* Transposes what the sweep needs, and sets the tile's offsets. */
sweep stage_sweep(const bm_tile *tile, int axis);

/* Takes in the pixels of line + 1 and writes the 3x3 costs of `line`. Call it from line -2 on. */
void small_window_costs(const sweep *sweep, int line, uint8_t *costs);

/* Writes both cost volumes for any window, without the prior's penalty. */
void large_window_costs(const bm_tile *tile);

/* Picks the winners of row `row` of the tile, given what all paths add. */
void select_winners(const bm_tile *tile, int row, const uint8_t *costs, const uint8_t *added);

/* Copies all rows' winners into the level's planes. */
void write_winners(const bm_tile *tile);

/* Asks for what the tile to the right will read first of one of its rows, if its labels are alike.
 */
void prefetch_next_tile(const bm_tile *tile, int row);

/* Columns become rows. Whole vectors of rows are read, and whole 16s of columns written. */
void transpose(uint8_t *to, ptrdiff_t to_stride, const uint8_t *from, ptrdiff_t from_stride,
               int rows, int columns);

PRIMITIVE vec where_usable(vec costs, vec usable_a, vec usable_b)
{
    return select_8(both_usable(usable_a, usable_b), costs, splat_8(BM_NEUTRAL_COST));
}

/* `lowest_near` is the prior less its tolerance. */
PRIMITIVE vec with_prior_penalty(vec costs, vec label, vec lowest_near, vec penalty)
{
    mask_8 near = at_most_u8(sub_8(label, lowest_near), splat_8(2 * BM_PRIOR_TOLERANCE));
    return select_8(near, costs, add_8(costs, penalty));
}

#endif
