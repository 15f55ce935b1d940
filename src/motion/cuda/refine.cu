/* REFINE: block_rules.h makes the decisions, and window.h measures the costs. */
#include "motion/cuda/window.h"

BM_KERNEL(motion_refine, WARP *BM_WINDOW_WARPS, bm_gpu_step, given)
{
    const bm_motion_job *job = &given.job;
    if (block_column() >= job->whole.columns)
        return;
    bm_window window = open_window(job, job->features);
    bm_local_search search = bm_refine_block(job, &window, block_column(), block_y());
    window = open_window(job, job->levels[0].luma);
    bm_block_sums sums = bm_window_sums(&window, search.best);
    bm_block block = bm_rate_block(search.best, window.area, sums);
    if (block.verdict == BM_BLOCK_LOST)
        block.resembles = bm_resembles(block, window.area, bm_window_sums(&window, search.best));
    if (thread_x() == 0)
        bm_write_block(job, block_column(), block_y(), block, search.cost);
}
