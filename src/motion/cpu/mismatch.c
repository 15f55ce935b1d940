/* MISMATCH: mover_rules.h makes the decisions, and window.h measures the costs. */
#include "motion/cpu/window.h"

#define BM_MEASURING PRIMITIVE
#include "motion/mover_rules.h"

void BM_PER_ISA(bm_motion_mismatch)(const bm_motion_job *job, const bm_motion_step *step,
                                    const bm_motion_tile *tile)
{
    (void)step;
    const bm_motion_job own = *job; /* a copy, which the stores below cannot be aliasing */
    bm_window window;
    clear_window(&window);
    for (int row = tile->top; row < tile->bottom; row++)
        for (int column = 0; column < own.movers.columns; column++)
            own.cells[bm_cell_index(&own, column, row)] =
                bm_cell_mismatches(&own, &window, column, row);
}
