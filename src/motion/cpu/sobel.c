/* SOBEL: clamp((1 2 1) down the column to the right, less that to the left, -31, 31) + 31.
 *
 * Lanes are 16 bits, a pixel each. A gradient is at most 4 * 255 in size. */
#include "motion/cpu/stages.h"

PRIMITIVE vec difference_across(const uint8_t *from)
{
    return sub_16(load_u8_as_16(from + 1), load_u8_as_16(from - 1));
}

/* Biased, and clipped above; packing clips it below. */
PRIMITIVE vec gradient_16(const uint8_t *from, ptrdiff_t stride)
{
    vec outer = add_16(difference_across(from - stride), difference_across(from + stride));
    vec gradient = add_16(outer, shl_16(difference_across(from), 1));
    return add_16(min_s16(gradient, splat_16(BM_MOTION_SOBEL_CLIP)),
                  splat_16(BM_MOTION_SOBEL_CLIP));
}

void BM_PER_ISA(bm_motion_sobel)(const bm_motion_job *job, const bm_motion_step *step,
                                 const bm_motion_tile *tile)
{
    const bm_motion_level *level = &job->levels[step->level];
    for (int frame = 0; frame < 2; frame++) {
        const bmatch_plane luma = level->luma[frame];
        const bmatch_plane to = job->features[frame];
        for (int y = tile->top; y < tile->bottom; y++) {
            const uint8_t *from = BM_ROW(const uint8_t, &luma, y);
            for (int x = 0; x < to.width; x += VEC_BYTES)
                store(BM_ROW(uint8_t, &to, y) + x,
                      pack_u8(gradient_16(from + x, luma.stride),
                              gradient_16(from + x + LANES_16, luma.stride)));
        }
        bm_pad_rows(&to, tile->top, tile->bottom, level->luma_pad, level->luma_pad);
    }
}
