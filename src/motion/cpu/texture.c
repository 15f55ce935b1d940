/* TEXTURE: byte = (clamp(I(p + tap) - I(p), -10, 10) + 10) * 4, at most 80.
 *
 * Lanes are bytes, a pixel each, in a vector per tap; saturating subtractions stand for the signed
 * difference. Zipping then puts a pixel's four bytes into one word. */
#include "motion/cpu/stages.h"

PRIMITIVE vec texture_bytes(const uint8_t *own, ptrdiff_t stride, int byte)
{
    const vec clip = splat_8(BM_MOTION_TEXTURE_CLIP);
    bm_vector offset = bm_texture_offset(byte);
    vec other = load(own + offset.y * stride + offset.x);
    vec above = min_u8(subs_u8(other, load(own)), clip);
    vec biased = subs_u8(add_8(above, clip), subs_u8(load(own), other));
    return shl_16(biased, BM_TEXTURE_GAIN_BITS); /* too small to reach the next byte */
}

/* Stores the 16-bit lanes of a and b in turn, as far as the row goes. */
PRIMITIVE void store_words(uint32_t *row, int x, int width, vec a, vec b)
{
    vec low = zip_low_16(a, b);
    vec high = zip_high_16(a, b);
    if (x < width)
        store(row + x, zip_low_groups(low, high));
    if (x + LANES_32 < width)
        store(row + x + LANES_32, zip_high_groups(low, high));
}

static void texture_row(uint32_t *to, const uint8_t *from, ptrdiff_t stride, int width)
{
    for (int x = 0; x < width; x += VEC_BYTES) {
        vec low[2];
        vec high[2];
        BM_UNROLL
        for (int i = 0; i < 2; i++) {
            vec first = texture_bytes(from + x, stride, 2 * i);
            vec second = texture_bytes(from + x, stride, 2 * i + 1);
            low[i] = zip_low_groups(zip_low_8(first, second), zip_high_8(first, second));
            high[i] = zip_high_groups(zip_low_8(first, second), zip_high_8(first, second));
        }
        store_words(to, x, width, low[0], low[1]);
        store_words(to, x + LANES_16, width, high[0], high[1]);
    }
}

void BM_PER_ISA(bm_motion_texture)(const bm_motion_job *job, const bm_motion_step *step,
                                   const bm_motion_tile *tile)
{
    const bm_motion_level *level = &job->levels[step->level];
    for (int frame = 0; frame < 2; frame++) {
        const bmatch_plane *from = &level->luma[frame];
        const bmatch_plane *to = &level->texture[frame];
        for (int y = tile->top; y < tile->bottom; y++)
            texture_row(BM_ROW(uint32_t, to, y), BM_ROW(uint8_t, from, y), from->stride, to->width);
        bm_pad_rows(to, tile->top, tile->bottom, level->texture_pad, level->texture_pad);
    }
}
