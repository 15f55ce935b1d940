#include "kernels/motion_stages.h"

const bm_motion_kernel_table BM_PER_ISA(bm_motion_kernels) = {
    BM_PER_ISA(bm_motion_widen_range),
    {
        [BM_STAGE_LOAD] = BM_PER_ISA(bm_motion_load),
        [BM_STAGE_SHRINK] = BM_PER_ISA(bm_motion_shrink),
        [BM_STAGE_TEXTURE] = BM_PER_ISA(bm_motion_texture),
        [BM_STAGE_SOBEL] = BM_PER_ISA(bm_motion_sobel),
        [BM_STAGE_FULL] = BM_PER_ISA(bm_motion_full),
        [BM_STAGE_NODES] = BM_PER_ISA(bm_motion_nodes),
        [BM_STAGE_BLOCKS] = BM_PER_ISA(bm_motion_blocks),
        [BM_STAGE_FINISH] = BM_PER_ISA(bm_motion_finish),
        [BM_STAGE_PREDICT] = BM_PER_ISA(bm_motion_predict),
        [BM_STAGE_ASSIGN] = BM_PER_ISA(bm_motion_assign),
        [BM_STAGE_FLOW] = BM_PER_ISA(bm_motion_flow),
    },
};
