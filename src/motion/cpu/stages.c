#include "motion/cpu/stages.h"

const bm_motion_kernel_table BM_PER_ISA(bm_motion_kernels) = {
    BM_PER_ISA(bm_motion_sample_range),
    {
        [BM_MOTION_LUMA] = BM_PER_ISA(bm_motion_luma),
        [BM_MOTION_PYRAMID] = BM_PER_ISA(bm_motion_pyramid),
        [BM_MOTION_TEXTURE] = BM_PER_ISA(bm_motion_texture),
        [BM_MOTION_SOBEL] = BM_PER_ISA(bm_motion_sobel),
        [BM_MOTION_FULL_SEARCH] = BM_PER_ISA(bm_motion_full_search),
        [BM_MOTION_SEEDS] = BM_PER_ISA(bm_motion_seeds),
        [BM_MOTION_EXPOSURE] = BM_PER_ISA(bm_motion_exposure),
        [BM_MOTION_FAST_SEARCH] = BM_PER_ISA(bm_motion_fast_search),
        [BM_MOTION_MISMATCH] = BM_PER_ISA(bm_motion_mismatch),
        [BM_MOTION_SHORTLIST] = BM_PER_ISA(bm_motion_shortlist),
        [BM_MOTION_FAR_SEARCH] = BM_PER_ISA(bm_motion_far_search),
        [BM_MOTION_ADOPT] = BM_PER_ISA(bm_motion_adopt),
        [BM_MOTION_REFINE] = BM_PER_ISA(bm_motion_refine),
        [BM_MOTION_PATCHES] = BM_PER_ISA(bm_motion_patches),
        [BM_MOTION_CAMERA] = BM_PER_ISA(bm_motion_camera),
        [BM_MOTION_FOLLOW] = BM_PER_ISA(bm_motion_follow),
        [BM_MOTION_PREDICT] = BM_PER_ISA(bm_motion_predict),
        [BM_MOTION_RAW_FLOW] = BM_PER_ISA(bm_motion_raw_flow),
    },
};
