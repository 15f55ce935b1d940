/* PREDICT, with a thread for each pixel. */
#include "gpu/device.h"
#include "motion/cuda/launch.h"
#include "motion/rules.h"

BM_KERNEL(motion_predict, BM_PLANE_THREADS, bm_gpu_step, given)
{
    const bm_motion_job *job = &given.job;
    const int x = grid_x();
    const int y = grid_y();
    if (x >= job->width || y >= job->height)
        return;
    int sample = bm_predict_sample(job, x, y, bm_block_vector(job, x, y));
    if (job->predicted.format == BMATCH_U8)
        BM_ROW(uint8_t, &job->predicted, y)[x] = (uint8_t)sample;
    else
        BM_ROW(uint16_t, &job->predicted, y)[x] = (uint16_t)sample;
}
