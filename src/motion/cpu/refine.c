/* REFINE: block_rules.h makes the decisions, and window.h measures the costs. */
#include "motion/cpu/window.h"

#define BM_MEASURING PRIMITIVE
#include "motion/block_rules.h"

void BM_PER_ISA(bm_motion_refine)(const bm_motion_job *job, const bm_motion_step *step,
                                  const bm_motion_tile *tile)
{
    bm_window window;
    clear_window(&window);
    for (int row = tile->top; row < tile->bottom; row++) {
        for (int column = tile->left; column < tile->right; column++) {
            bm_area area = bm_block_area(job, column, row);
            bm_window_open(&window, job->features, area, job->cost);
            fetch_next_row(&window, column);
            bm_local_search search = bm_refine_block(job, &window, column, row);
            if (job->prefilter != BM_LUMA)
                bm_window_open(&window, job->levels[step->level].luma, area, job->cost);
            bm_block block = bm_rate_block(search.best, area, bm_window_sums(&window, search.best));
            if (block.verdict == BM_BLOCK_LOST) /* rare, and needs one more sum */
                block.resembles = bm_resembles(block, area, bm_window_sums(&window, search.best));
            bm_write_block(job, column, row, block, search.cost);
        }
    }
}
