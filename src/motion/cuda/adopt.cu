/* ADOPT, with a warp for each region. */
#include "motion/cuda/window.h"
#include "motion/mover_rules.h"

BM_KERNEL(motion_adopt, WARP *BM_WINDOW_WARPS, bm_gpu_step, given)
{
    const bm_motion_job *job = &given.job;
    if (block_column() * BM_REGION >= job->width)
        return;
    bm_candidates movers;
    bm_list_movers(&movers, &job->movers, block_column(), block_y());
    const bm_area blocks = bm_region_blocks(job, block_column(), block_y());
    for (int y = blocks.y; movers.count && y < blocks.y + blocks.height; y++) {
        for (int x = blocks.x; x < blocks.x + blocks.width; x++) {
            bm_window window;
            const bm_node node = bm_adopt_mover(job, &window, &movers, x, y);
            sync_warp(); /* every lane has read the old node */
            if (thread_x() == 0)
                job->whole.nodes[(ptrdiff_t)y * job->whole.columns + x] = node;
        }
    }
}
