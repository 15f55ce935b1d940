/* PATCHES: patch_rules.h, whose loops the compiler vectorises. */
#include "motion/cpu/stages.h"
#include "motion/patch_rules.h"

void BM_PER_ISA(bm_motion_patches)(const bm_motion_job *job, const bm_motion_step *step,
                                   const bm_motion_tile *tile)
{
    (void)step;
    bm_patch_memory memory;
    bm_prepare_patches(&memory);
    for (int row = tile->top; row < tile->bottom; row++)
        for (int column = tile->left; column < tile->right; column++)
            job->patches[row * job->lattice.x + column] =
                bm_measure_patch(job, &memory, column, row);
}
