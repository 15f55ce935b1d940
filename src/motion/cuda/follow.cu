/* FOLLOW: follow_rules.h makes the decisions, and window.h measures the costs. */
#include "motion/cuda/window.h"

#include "motion/follow_rules.h"

BM_KERNEL(motion_follow, WARP *BM_WINDOW_WARPS, bm_gpu_step, given)
{
    const bm_motion_job *job = &given.job;
    bm_vector v;
    if (block_column() >= job->whole.columns || !bm_may_follow(job, block_column(), block_y(), &v))
        return;
    bm_window window = open_window(job, job->levels[0].luma);
    bm_block block;
    uint32_t cost;
    if (!bm_follows(job, &window, block_column(), block_y(), v, &block, &cost))
        return;
    if (job->prefilter != BM_LUMA) {
        window = open_window(job, job->features);
        cost = bm_window_cost(&window, v);
    }
    sync_warp(); /* every lane has read the block */
    if (thread_x() == 0)
        bm_write_block(job, block_column(), block_y(), block, cost);
}
