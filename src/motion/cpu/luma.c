/* LUMA: (sample - floor) >> shift, which the depth keeps within a byte. Lanes are 16 bits, a sample
 * each, and pack into bytes. */
#include "motion/cpu/stages.h"

static void narrow_row(uint8_t *to, const uint16_t *from, int width, bm_depth depth)
{
    const vec floor = splat_16(depth.floor);
    int x = 0;
    for (; x + VEC_BYTES <= width; x += VEC_BYTES)
        store(to + x, pack_u8(shr_u16(sub_16(load(from + x), floor), depth.shift),
                              shr_u16(sub_16(load(from + x + LANES_16), floor), depth.shift)));
    for (; x < width; x++)
        to[x] = (uint8_t)bm_narrow_sample(from[x], depth);
}

void BM_PER_ISA(bm_motion_luma)(const bm_motion_job *job, const bm_motion_step *step,
                                const bm_motion_tile *tile)
{
    const bm_motion_level *level = &job->levels[step->level];
    for (int frame = 0; frame < 2; frame++) {
        const bmatch_plane *from = &job->frames[frame];
        const bmatch_plane *to = &level->luma[frame];
        for (int y = tile->top; y < tile->bottom; y++) {
            if (from->format == BMATCH_U8)
                memcpy(BM_ROW(uint8_t, to, y), BM_ROW(uint8_t, from, y), (size_t)job->width);
            else
                narrow_row(BM_ROW(uint8_t, to, y), BM_ROW(uint16_t, from, y), job->width,
                           job->depth);
        }
        bm_pad_rows(to, tile->top, tile->bottom, level->luma_pad, level->luma_pad);
    }
}
