/* PYRAMID, with a thread for each run of pixels. */
#include "motion/cuda/padded.h"

BM_DEVICE int halved_pixel(const bmatch_plane &finer, int x, int y)
{
    int sum = 32;
    BM_UNROLL
    for (int i = -1; i <= 2; i++) {
        const uint8_t *from = BM_ROW(const uint8_t, &finer, 2 * y + i) + 2 * x;
        sum += (from[-1] + 3 * (from[0] + from[1]) + from[2]) * (i == 0 || i == 1 ? 3 : 1);
    }
    return sum >> 6;
}

BM_KERNEL(motion_pyramid, BM_PLANE_THREADS, bm_gpu_step, given)
{
    const bm_motion_level &level = given.job.levels[given.step.level];
    const bmatch_plane &finer = given.job.levels[given.step.level - 1].luma[block_z()];
    const bmatch_plane &to = level.luma[block_z()];
    const padded_place at = find_place(to, level.luma_pad, BM_FILTER_RUN);
    if (at.inside)
        store_run<BM_FILTER_RUN>(to, at,
                                 [&](int x) { return halved_pixel(finer, x, at.source_y); });
}
