/* FOLLOW: follow_rules.h makes the decisions, and window.h measures the costs. */
#include "motion/cpu/window.h"

#define BM_MEASURING PRIMITIVE
#include "motion/follow_rules.h"

void BM_PER_ISA(bm_motion_follow)(const bm_motion_job *job, const bm_motion_step *step,
                                  const bm_motion_tile *tile)
{
    bm_window window;
    clear_window(&window);
    for (int row = tile->top; row < tile->bottom; row++) {
        for (int column = tile->left; column < tile->right; column++) {
            bm_vector v;
            if (!bm_may_follow(job, column, row, &v))
                continue;
            const bm_area area = bm_block_area(job, column, row);
            bm_window_open(&window, job->levels[step->level].luma, area, job->cost);
            bm_block block;
            uint32_t cost;
            if (!bm_follows(job, &window, column, row, v, &block, &cost))
                continue;
            if (job->prefilter != BM_LUMA) {
                bm_window_open(&window, job->features, area, job->cost);
                cost = bm_window_cost(&window, v);
            }
            bm_write_block(job, column, row, block, cost);
        }
    }
}
