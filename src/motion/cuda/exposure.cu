/* EXPOSURE, in one thread block: a thread takes each sample, and the first warp fits the line. */
#include "gpu/device.h"
#include "motion/cuda/launch.h"

enum { BM_LANES = WARP };
BM_DEVICE int bm_lane() { return thread_x(); }
BM_DEVICE int bm_add_lanes(int value) { return (int)warp_add((uint32_t)value); }

#define BM_MEASURING BM_DEVICE
#include "motion/exposure_rules.h"

BM_KERNEL(motion_exposure, BM_PLANE_THREADS, bm_gpu_step, given)
{
    BM_BLOCK_SHARED bm_luma_sample samples[BM_LATTICE];
    for (int i = thread_x(); i < BM_LATTICE; i += BM_PLANE_THREADS)
        samples[i] = bm_sample_luma(&given.job, &given.step, i);
    sync_block();
    if (thread_x() >= WARP)
        return;
    const bm_lighting lighting = bm_fit_lighting(samples);
    if (thread_x() == 0)
        *given.job.lighting = lighting;
}
