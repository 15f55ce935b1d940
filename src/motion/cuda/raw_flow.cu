/* RAW_FLOW, with a thread for each pixel. */
#include "gpu/device.h"
#include "motion/cuda/launch.h"
#include "motion/rules.h"

BM_KERNEL(motion_raw_flow, BM_PLANE_THREADS, bm_gpu_step, given)
{
    const bm_motion_job *job = &given.job;
    if (grid_x() >= job->width || grid_y() >= job->height)
        return;
    const bm_vector v = bm_block_vector(job, grid_x(), grid_y());
    float *to = BM_ROW(float, &job->flow, grid_y()) + 2 * grid_x();
    to[0] = (float)v.x / BM_PIXEL;
    to[1] = (float)v.y / BM_PIXEL;
}
