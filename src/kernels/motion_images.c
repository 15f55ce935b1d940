/* The planes that motion is matched on: luma, its pyramid, and the prefilters. */
#include "kernels/motion_stages.h"

void BM_PER_ISA(bm_motion_widen_range)(const bmatch_plane *plane, bm_range *range)
{
    const vec ones = splat_16(0xffff);
    vec least = ones;
    vec most = zeros();
    for (int y = 0; y < plane->height; y++) {
        const uint16_t *row = BM_ROW(const uint16_t, plane, y);
        int x = 0;
        for (; x + LANES_16 <= plane->width; x += LANES_16) {
            least = min_u16(least, load(row + x));
            most = max_u16(most, load(row + x));
        }
        for (; x < plane->width; x++)
            *range = (bm_range){bm_min(range->min, row[x]), bm_max(range->max, row[x])};
    }
    range->min = bm_min(range->min, least_u16(least));
    range->max = bm_max(range->max, 0xffff - least_u16(xor_bits(most, ones)));
}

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

void BM_PER_ISA(bm_motion_load)(const bm_motion_job *job, const bm_motion_step *step,
                                const bm_motion_tile *tile)
{
    const bm_level *level = &job->levels[step->level];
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

PRIMITIVE vec shrink_across(const uint8_t *from, int weight)
{
    return add_16(weigh_pairs_u8(load(from - 1), weight, 3 * weight),
                  weigh_pairs_u8(load(from + 1), 3 * weight, weight));
}

PRIMITIVE vec shrink_16(const uint8_t *from, ptrdiff_t stride)
{
    vec sum = add_16(add_16(shrink_across(from - stride, 1), shrink_across(from, 3)),
                     add_16(shrink_across(from + stride, 3), shrink_across(from + 2 * stride, 1)));
    return shr_u16(add_16(sum, splat_16(32)), 6);
}

void BM_PER_ISA(bm_motion_shrink)(const bm_motion_job *job, const bm_motion_step *step,
                                  const bm_motion_tile *tile)
{
    const bm_level *level = &job->levels[step->level];
    for (int frame = 0; frame < 2; frame++) {
        const bmatch_plane finer = level[-1].luma[frame];
        const bmatch_plane to = level->luma[frame];
        for (int y = tile->top; y < tile->bottom; y++) {
            const uint8_t *from = BM_ROW(const uint8_t, &finer, 2 * y);
            for (int x = 0; x < to.width; x += VEC_BYTES)
                store(BM_ROW(uint8_t, &to, y) + x,
                      pack_u8(shrink_16(from + 2 * x, finer.stride),
                              shrink_16(from + 2 * x + VEC_BYTES, finer.stride)));
        }
        bm_pad_rows(&to, tile->top, tile->bottom, level->luma_pad, level->luma_pad);
    }
}

PRIMITIVE vec texture_bytes(const uint8_t *own, ptrdiff_t stride, int byte)
{
    const vec clip = splat_8(BM_TEXTURE_CLIP);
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
    const bm_level *level = &job->levels[step->level];
    for (int frame = 0; frame < 2; frame++) {
        const bmatch_plane *from = &level->luma[frame];
        const bmatch_plane *to = &level->texture[frame];
        for (int y = tile->top; y < tile->bottom; y++)
            texture_row(BM_ROW(uint32_t, to, y), BM_ROW(uint8_t, from, y), from->stride, to->width);
        bm_pad_rows(to, tile->top, tile->bottom, level->texture_pad, level->texture_pad);
    }
}

PRIMITIVE vec difference_across(const uint8_t *from)
{
    return sub_16(load_u8_as_16(from + 1), load_u8_as_16(from - 1));
}

/* Biased, and clipped above; packing clips it below. */
PRIMITIVE vec gradient_16(const uint8_t *from, ptrdiff_t stride)
{
    vec outer = add_16(difference_across(from - stride), difference_across(from + stride));
    vec gradient = add_16(outer, shl_16(difference_across(from), 1));
    return add_16(min_s16(gradient, splat_16(BM_GRADIENT_CLIP)), splat_16(BM_GRADIENT_CLIP));
}

void BM_PER_ISA(bm_motion_sobel)(const bm_motion_job *job, const bm_motion_step *step,
                                 const bm_motion_tile *tile)
{
    const bm_level *level = &job->levels[step->level];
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
