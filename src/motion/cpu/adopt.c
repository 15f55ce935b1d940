/* ADOPT: mover_rules.h makes the decisions, and window.h measures the costs. */
#include "motion/cpu/window.h"

#define BM_MEASURING PRIMITIVE
#include "motion/mover_rules.h"

void BM_PER_ISA(bm_motion_adopt)(const bm_motion_job *job, const bm_motion_step *step,
                                 const bm_motion_tile *tile)
{
    (void)step;
    bm_window window;
    clear_window(&window);
    for (int row = tile->top; row < tile->bottom; row++) {
        for (int column = tile->left; column < tile->right; column++) {
            bm_candidates movers;
            bm_list_movers(&movers, &job->movers, column, row);
            const bm_area blocks = bm_region_blocks(job, column, row);
            for (int y = blocks.y; movers.count && y < blocks.y + blocks.height; y++)
                for (int x = blocks.x; x < blocks.x + blocks.width; x++)
                    job->whole.nodes[(ptrdiff_t)y * job->whole.columns + x] =
                        bm_adopt_mover(job, &window, &movers, x, y);
        }
    }
}
