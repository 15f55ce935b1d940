/* The stages FAST_SEARCH and REFINE. A warp takes a block: its lanes share the words of each cost,
 * and all make the same decisions. */
#include "motion/cuda/window.h"

BM_KERNEL(motion_fast_search, WARP *BM_WINDOW_WARPS, bm_gpu_step, given)
{
    const bm_motion_job *job = &given.job;
    if (block_column() >= job->whole.columns)
        return;
    bm_window window = open_window(job, job->features);
    const bool light_has_changed = bm_light_has_changed(&given.step.from);
    bm_node node = bm_search_block(job, &given.step, &window, window.area, light_has_changed);
    if (thread_x() == 0)
        job->whole.nodes[(ptrdiff_t)block_y() * job->whole.columns + block_column()] = node;
}
