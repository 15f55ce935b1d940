/* SOBEL, with a thread for each run of pixels. */
#include "motion/cuda/padded.h"

BM_DEVICE int sobel_pixel(const uint8_t *own, ptrdiff_t stride)
{
    auto across = [](const uint8_t *at) { return at[1] - at[-1]; };
    return bm_sobel_byte(across(own - stride) + 2 * across(own) + across(own + stride));
}

BM_KERNEL(motion_sobel, BM_PLANE_THREADS, bm_gpu_step, given)
{
    const bmatch_plane &luma = given.job.levels[0].luma[block_z()];
    const bmatch_plane &to = given.job.features[block_z()];
    const padded_place at = find_place(to, given.job.levels[0].luma_pad, BM_FILTER_RUN);
    const uint8_t *row = BM_ROW(const uint8_t, &luma, at.source_y);
    if (at.inside)
        store_run<BM_FILTER_RUN>(to, at, [&](int x) { return sobel_pixel(row + x, luma.stride); });
}
