/* FAST_SEARCH: block_rules.h makes the decisions, and window.h measures the costs. */
#include "motion/cuda/window.h"

BM_KERNEL(motion_fast_search, WARP *BM_WINDOW_WARPS, bm_gpu_step, given)
{
    const bm_motion_job *job = &given.job;
    if (block_column() >= job->whole.columns)
        return;
    bm_window window = open_window(job, job->features);
    bm_node node = bm_search_block(job, &given.step, &window, window.area);
    if (thread_x() == 0)
        job->whole.nodes[(ptrdiff_t)block_y() * job->whole.columns + block_column()] = node;
}
