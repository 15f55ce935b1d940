/* PYRAMID: (the sum of (1 3 3 1) x (1 3 3 1) times 4x4 finer pixels + 32) >> 6.
 *
 * Lanes are 16 bits, each an output pixel, which weighs two neighbouring bytes at a time. A sum is
 * at most 64 * 255 + 32. */
#include "motion/cpu/stages.h"

PRIMITIVE vec filter_across(const uint8_t *from, int weight)
{
    return add_16(weigh_pairs_u8(load(from - 1), weight, 3 * weight),
                  weigh_pairs_u8(load(from + 1), 3 * weight, weight));
}

PRIMITIVE vec halved_16(const uint8_t *from, ptrdiff_t stride)
{
    vec sum = add_16(add_16(filter_across(from - stride, 1), filter_across(from, 3)),
                     add_16(filter_across(from + stride, 3), filter_across(from + 2 * stride, 1)));
    return shr_u16(add_16(sum, splat_16(32)), 6);
}

void BM_PER_ISA(bm_motion_pyramid)(const bm_motion_job *job, const bm_motion_step *step,
                                   const bm_motion_tile *tile)
{
    const bm_motion_level *level = &job->levels[step->level];
    for (int frame = 0; frame < 2; frame++) {
        const bmatch_plane finer = level[-1].luma[frame];
        const bmatch_plane to = level->luma[frame];
        for (int y = tile->top; y < tile->bottom; y++) {
            const uint8_t *from = BM_ROW(const uint8_t, &finer, 2 * y);
            for (int x = 0; x < to.width; x += VEC_BYTES)
                store(BM_ROW(uint8_t, &to, y) + x,
                      pack_u8(halved_16(from + 2 * x, finer.stride),
                              halved_16(from + 2 * x + VEC_BYTES, finer.stride)));
        }
        bm_pad_rows(&to, tile->top, tile->bottom, level->luma_pad, level->luma_pad);
    }
}
