/* LUMA, with a thread for each run of pixels. */
#include "motion/cuda/padded.h"

BM_KERNEL(motion_luma, BM_PLANE_THREADS, bm_gpu_step, given)
{
    const bmatch_plane &from = given.job.frames[block_z()];
    const bmatch_plane &to = given.job.levels[0].luma[block_z()];
    const padded_place at = find_place(to, given.job.levels[0].luma_pad, BM_LUMA_RUN);
    const uint8_t *bytes = BM_ROW(const uint8_t, &from, at.source_y);
    const uint16_t *samples = BM_ROW(const uint16_t, &from, at.source_y);
    if (!at.inside)
        return;
    if (from.format == BMATCH_U16)
        store_run<BM_LUMA_RUN>(
            to, at, [&](int x) { return bm_narrow_sample(samples[x], given.job.depth); });
    else if (at.x < 0 || at.x + BM_LUMA_RUN > to.width || (uintptr_t)bytes % BM_LUMA_RUN)
        store_run<BM_LUMA_RUN>(to, at, [&](int x) { return bytes[x]; });
    else
        store_words(BM_ROW(uint8_t, &to, at.y) + at.x, load_words<BM_LUMA_RUN / 4>(bytes + at.x));
}
