/* The motion kernels of the instruction set being compiled. */
#ifndef BM_MOTION_CPU_STAGES_H
#define BM_MOTION_CPU_STAGES_H

#include "motion/cpu/kernels.h"
#include "motion/rules.h"
#include "simd/orders.h"
#include "simd/windows.h"

void BM_PER_ISA(bm_motion_sample_range)(const bmatch_plane frames[2], bm_sample_survey *survey);
bm_motion_kernel BM_PER_ISA(bm_motion_luma);
bm_motion_kernel BM_PER_ISA(bm_motion_pyramid);
bm_motion_kernel BM_PER_ISA(bm_motion_texture);
bm_motion_kernel BM_PER_ISA(bm_motion_sobel);
bm_motion_kernel BM_PER_ISA(bm_motion_full_search);
bm_motion_kernel BM_PER_ISA(bm_motion_seeds);
bm_motion_kernel BM_PER_ISA(bm_motion_exposure);
bm_motion_kernel BM_PER_ISA(bm_motion_fast_search);
bm_motion_kernel BM_PER_ISA(bm_motion_mismatch);
bm_motion_kernel BM_PER_ISA(bm_motion_shortlist);
bm_motion_kernel BM_PER_ISA(bm_motion_far_search);
bm_motion_kernel BM_PER_ISA(bm_motion_adopt);
bm_motion_kernel BM_PER_ISA(bm_motion_refine);
bm_motion_kernel BM_PER_ISA(bm_motion_patches);
bm_motion_kernel BM_PER_ISA(bm_motion_camera);
bm_motion_kernel BM_PER_ISA(bm_motion_follow);
bm_motion_kernel BM_PER_ISA(bm_motion_predict);
bm_motion_kernel BM_PER_ISA(bm_motion_raw_flow);

PRIMITIVE const uint8_t *pixel_at(const bmatch_plane *plane, int x, int y)
{
    return BM_ROW(const uint8_t, plane, y) + x * bm_pixel_size(plane->format);
}

PRIMITIVE uint64_t low_bits(int count)
{
    return count < 64 ? (UINT64_C(1) << count) - 1 : UINT64_MAX;
}

/* All ones in the first `count` bytes, for any count. */
PRIMITIVE vec first_bytes(int count)
{
    static const uint64_t ramp[16] = {UINT64_MAX, UINT64_MAX, UINT64_MAX, UINT64_MAX,
                                      UINT64_MAX, UINT64_MAX, UINT64_MAX, UINT64_MAX};
    return load((const uint8_t *)ramp + 64 - bm_clamp(count, 0, VEC_BYTES));
}

/* All ones in the first `count` bytes of every group. */
PRIMITIVE vec first_bytes_of_groups(int count)
{
    uint8_t bytes[VEC_BYTES];
    store(bytes, first_bytes(count));
    return load_groups(bytes, 0);
}

#endif
