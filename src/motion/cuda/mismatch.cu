/* MISMATCH, with a warp for each cell. */
#include "motion/cuda/window.h"
#include "motion/mover_rules.h"

BM_KERNEL(motion_mismatch, WARP *BM_WINDOW_WARPS, bm_gpu_step, given)
{
    const bm_motion_job *job = &given.job;
    if (block_column() >= job->movers.columns)
        return;
    bm_window window;
    const bm_cell cell = bm_cell_mismatches(job, &window, block_column(), block_y());
    if (thread_x() == 0)
        job->cells[bm_cell_index(job, block_column(), block_y())] = cell;
}
