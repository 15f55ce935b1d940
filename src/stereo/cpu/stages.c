#include "stereo/cpu/stages.h"

const bm_stereo_kernel_table BM_PER_ISA(bm_stereo_kernels) = {
    .stages =
        {
            [BM_STEREO_DESCRIBE] = BM_PER_ISA(bm_stereo_describe),
            [BM_STEREO_ACTIVITY] = BM_PER_ISA(bm_stereo_activity),
            [BM_STEREO_PROBE] = BM_PER_ISA(bm_stereo_probe),
            [BM_STEREO_SGM] = BM_PER_ISA(bm_stereo_sgm),
            [BM_STEREO_BLOCK] = BM_PER_ISA(bm_stereo_block),
            [BM_STEREO_LEFT_RIGHT_CHECK] = BM_PER_ISA(bm_stereo_left_right_check),
            [BM_STEREO_SPECKLE] = BM_PER_ISA(bm_stereo_speckle),
            [BM_STEREO_FILL] = BM_PER_ISA(bm_stereo_fill),
            [BM_STEREO_WEIGHTED_MEDIAN] = BM_PER_ISA(bm_stereo_weighted_median),
            [BM_STEREO_MEDIAN] = BM_PER_ISA(bm_stereo_median),
            [BM_STEREO_POOL] = BM_PER_ISA(bm_stereo_pool),
            [BM_STEREO_RATE] = BM_PER_ISA(bm_stereo_rate),
            [BM_STEREO_PULL] = BM_PER_ISA(bm_stereo_pull),
            [BM_STEREO_UPSAMPLE] = BM_PER_ISA(bm_stereo_upsample),
            [BM_STEREO_FINISH] = BM_PER_ISA(bm_stereo_finish),
        },
    .setup_stages =
        {
            [BM_SETUP_EXPOSURE] = bm_setup_exposure,
            [BM_SETUP_DESCRIBE] = BM_PER_ISA(bm_setup_describe),
            [BM_SETUP_VARIETY] = bm_setup_variety,
            [BM_SETUP_LAPLACIAN] = bm_setup_laplacian,
            [BM_SETUP_LANDMARKS] = bm_setup_landmarks,
            [BM_SETUP_ALIGNMENT] = bm_setup_alignment,
            [BM_SETUP_PROBE] = BM_PER_ISA(bm_setup_probe),
            [BM_SETUP_NEAR] = BM_PER_ISA(bm_setup_near),
            [BM_SETUP_TALLY] = bm_setup_tally,
            [BM_SETUP_CONFIRM] = BM_PER_ISA(bm_setup_confirm),
        },
    .find_patch = BM_PER_ISA(bm_find_patch),
    .fit_patch = BM_PER_ISA(bm_fit_patch),
    .sum_rows = BM_PER_ISA(bm_sum_rows),
};
