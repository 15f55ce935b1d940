/* PATCHES: patch_rules.h, with a thread block of one warp for each patch. */
#include "motion/cuda/launch.h"
#include "motion/cuda/team.h"

#include "motion/patch_rules.h"

BM_KERNEL(motion_patches, WARP, bm_gpu_step, given)
{
    BM_BLOCK_SHARED bm_patch_memory memory;
    bm_prepare_patches(&memory);
    const bm_patch patch = bm_measure_patch(&given.job, &memory, block_x(), block_y());
    if (thread_x() == 0)
        given.job.patches[block_y() * given.job.lattice.x + block_x()] = patch;
}
