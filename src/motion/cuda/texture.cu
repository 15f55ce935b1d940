/* TEXTURE, with a thread for each word. */
#include "motion/cuda/padded.h"

BM_KERNEL(motion_texture, BM_PLANE_THREADS, bm_gpu_step, given)
{
    const bm_motion_level &level = given.job.levels[given.step.level];
    const bmatch_plane &luma = level.luma[block_z()];
    const bmatch_plane &to = level.texture[block_z()];
    const padded_place at = find_place(to, level.texture_pad, 1);
    if (!at.inside)
        return;
    const uint8_t *own =
        BM_ROW(const uint8_t, &luma, at.source_y) + bm_clamp(at.x, 0, to.width - 1);
    uint32_t word = 0;
    BM_UNROLL
    for (int byte = 0; byte < 4; byte++) {
        bm_vector offset = bm_texture_offset(byte);
        word |= (uint32_t)bm_texture_byte(*own, own[offset.y * luma.stride + offset.x]) << 8 * byte;
    }
    BM_ROW(uint32_t, &to, at.y)[at.x] = word;
}
