/* FAST_SEARCH: block_rules.h makes the decisions, and window.h measures the costs. */
#include "motion/cpu/window.h"

#define BM_MEASURING PRIMITIVE
#include "motion/block_rules.h"

void BM_PER_ISA(bm_motion_fast_search)(const bm_motion_job *job, const bm_motion_step *step,
                                       const bm_motion_tile *tile)
{
    bm_window window;
    clear_window(&window);
    for (int row = tile->top; row < tile->bottom; row++) {
        bm_node *nodes = job->whole.nodes + (ptrdiff_t)row * job->whole.columns;
        for (int column = tile->left; column < tile->right; column++) {
            bm_window_open(&window, job->features, bm_block_area(job, column, row), job->cost);
            fetch_next_row(&window, column);
            nodes[column] = bm_search_block(job, step, &window, window.area);
        }
    }
}
