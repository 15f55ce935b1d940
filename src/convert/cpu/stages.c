#include "convert/cpu/stages.h"

const bm_convert_kernel_table BM_PER_ISA(bm_convert_kernels) = {{
    [BM_CONVERT_COPY] = BM_PER_ISA(bm_convert_copy),
    [BM_CONVERT_LUMA] = BM_PER_ISA(bm_convert_luma),
    [BM_CONVERT_REMAP] = BM_PER_ISA(bm_convert_remap),
    [BM_CONVERT_REMAP_MASK] = BM_PER_ISA(bm_convert_remap_mask),
    [BM_CONVERT_DEPTH] = BM_PER_ISA(bm_convert_depth),
    [BM_CONVERT_POINTS] = BM_PER_ISA(bm_convert_points),
}};
