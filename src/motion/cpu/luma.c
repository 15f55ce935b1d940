/* LUMA: (sample - floor) >> shift, saturated to a byte. Lanes are 16 bits, a sample each, and pack
 * into bytes. */
#include "motion/cpu/stages.h"

PRIMITIVE vec narrow_16(const uint16_t *from, bm_depth depth)
{
    return min_u16(shr_u16(subs_u16(load(from), splat_16(depth.floor)), depth.shift),
                   splat_16(UINT8_MAX));
}

static void narrow_row(uint8_t *to, const uint16_t *from, int width, bm_depth depth)
{
    int x = 0;
    for (; x + VEC_BYTES <= width; x += VEC_BYTES)
        store(to + x, pack_u8(narrow_16(from + x, depth), narrow_16(from + x + LANES_16, depth)));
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
