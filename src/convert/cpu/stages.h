/* What the conversions' kernels share. */
#ifndef BM_CONVERT_CPU_STAGES_H
#define BM_CONVERT_CPU_STAGES_H

#include "convert/cpu/kernels.h"
#include "convert/rules.h"
#include "simd/gathers.h"

bm_convert_kernel BM_PER_ISA(bm_convert_copy), BM_PER_ISA(bm_convert_luma),
    BM_PER_ISA(bm_convert_remap), BM_PER_ISA(bm_convert_remap_mask), BM_PER_ISA(bm_convert_depth),
    BM_PER_ISA(bm_convert_points);

#endif
