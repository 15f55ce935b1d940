/* CAMERA: camera_rules.h, in one thread block, so that the host need not wait for the patches. */
#include "motion/cuda/launch.h"
#include "motion/cuda/team.h"

#include "motion/camera_rules.h"

BM_KERNEL(motion_camera, BM_CAMERA_THREADS, bm_gpu_step, given)
{
    BM_BLOCK_SHARED bm_fit_memory memory;
    const bm_camera camera = bm_fit_camera(&given.job, &memory);
    if (thread_x() == 0)
        *given.job.camera = camera;
}
