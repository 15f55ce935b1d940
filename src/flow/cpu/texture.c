/* TEXTURE: byte = 40 + (clamp(I(p + tap) - I(p), -clip, clip) * gain + 8 >> 4), from 0 to 80.
 *
 * Lanes are 16 bits, a pixel each. I is 4 times the luma, blurred on level 0, and is kept for five
 * rows. */
#include "flow/cpu/stages.h"

enum { ROWS = 2 * BM_TEXTURE_REACH + 1 };

PRIMITIVE vec blur_across(const uint8_t *from)
{
    const vec middle = load_u8_as_16(from);
    return add_16(add_16(load_u8_as_16(from - 1), load_u8_as_16(from + 1)), add_16(middle, middle));
}

/* From pixel -BM_TEXTURE_REACH on. */
static void read_row(int16_t *to, const bmatch_plane *luma, int y, bool blurs)
{
    const uint8_t *from = BM_ROW(const uint8_t, luma, y) - BM_TEXTURE_REACH;
    const ptrdiff_t stride = luma->stride;
    const int count = luma->width + 2 * BM_TEXTURE_REACH;
    for (int x = 0; x < count && !blurs; x += LANES_16)
        store(to + x, shl_16(load_u8_as_16(from + x), 2));
    for (int x = 0; x < count && blurs; x += LANES_16) {
        const vec sum =
            add_16(add_16(blur_across(from + x - stride), blur_across(from + x + stride)),
                   shl_16(blur_across(from + x), 1));
        store(to + x, shr_u16(add_16(sum, splat_16(2)), 2));
    }
}

/* `rows` starts BM_TEXTURE_REACH rows above. */
static void describe_row(uint32_t *to, int16_t *const rows[ROWS], int width, int clip)
{
    const vec gain = splat_16(bm_texture_gain(clip));
    const vec bias = splat_16(16 * BM_TEXTURE_MIDDLE + 8);
    const int16_t *own = rows[BM_TEXTURE_REACH] + BM_TEXTURE_REACH;
    const int16_t *taps[4];
    for (int i = 0; i < 4; i++) {
        const bm_vector offset = bm_texture_offset(i);
        taps[i] = rows[BM_TEXTURE_REACH + offset.y] + BM_TEXTURE_REACH + offset.x;
    }
    for (int x = 0; x < width; x += LANES_16) {
        vec bytes[4];
        BM_UNROLL
        for (int i = 0; i < 4; i++) {
            const vec clipped = clamp_s16(sub_16(load(taps[i] + x), load(own + x)), clip);
            bytes[i] = shr_u16(add_16(mul_16(clipped, gain), bias), 4);
        }
        store_zipped_16(to + x, join_u8(bytes[0], bytes[1]), join_u8(bytes[2], bytes[3]));
    }
}

void BM_PER_ISA(bm_flow_texture)(const bm_flow_job *job, const bm_flow_step *step,
                                 const bm_flow_tile *tile)
{
    (void)job;
    const bm_flow_level *level = &step->level;
    const bmatch_plane *luma = &level->luma[tile->frame], *to = &level->texture[tile->frame];
    int16_t *rows[ROWS];
    for (int i = 0; i < ROWS; i++)
        rows[i] = (int16_t *)tile->scratch + (ptrdiff_t)i * bm_flow_scratch_row(level->width);
    for (int y = tile->top - (ROWS - 1); y < tile->bottom; y++) {
        int16_t *oldest = rows[0];
        for (int i = 0; i < ROWS - 1; i++)
            rows[i] = rows[i + 1];
        rows[ROWS - 1] = oldest;
        read_row(oldest, luma, y + BM_TEXTURE_REACH, level->index == 0);
        if (y >= tile->top)
            describe_row(BM_ROW(uint32_t, to, y), rows, level->width,
                         bm_texture_clip(level->index));
    }
    bm_pad_rows(to, tile->top, tile->bottom, BM_FLOW_PAD, BM_FLOW_PAD);
}
