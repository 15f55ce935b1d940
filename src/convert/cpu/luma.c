/* LUMA: bm_luma_of each pixel. For bytes, a pixel is a 32-bit lane, whose even and odd bytes are
 * weighed in pairs:
 *
 *     bytes   R G B A        even   R B  times  RED_WEIGHT, BLUE_WEIGHT
 *                            odd    G A  times  GREEN_WEIGHT, 0
 *
 * The weights are under 2^15, so they are signed 16-bit lanes, and the sum is under 2^23. */
#include "convert/cpu/stages.h"

enum { DEEP_RUN = 32, PREFETCH_BYTES = 2048 };

PRIMITIVE vec splat_pair(int even, int odd) { return zip_low_16(splat_16(even), splat_16(odd)); }

PRIMITIVE vec luma_of_pixels(const uint8_t *from, int channels, vec even_weights)
{
    const vec pixels = channels == 3 ? load_triples(from) : load(from);
    const vec sum = add_32(dp2a_s16(even_u8(pixels), even_weights),
                           dp2a_s16(odd_u8(pixels), splat_pair(BM_GREEN_WEIGHT, 0)));
    return shr_u32(add_32(sum, splat_32(1 << (BM_WEIGHT_BITS - 1))), BM_WEIGHT_BITS);
}

/* Returns how many pixels it has done. Two are left for what load_triples reads ahead. */
PRIMITIVE int convert_bytes(const uint8_t *from, int channels, bool blue_first, int width,
                            uint8_t *to)
{
    const vec weights = blue_first ? splat_pair(BM_BLUE_WEIGHT, BM_RED_WEIGHT)
                                   : splat_pair(BM_RED_WEIGHT, BM_BLUE_WEIGHT);
    int x = 0;
    for (; x + VEC_BYTES + 2 <= width; x += VEC_BYTES) {
        vec lumas[4];
        /* The CPU's own prefetching stops at each page. */
        for (int at = 0; at < VEC_BYTES * channels; at += BM_ALIGNMENT)
            __builtin_prefetch(from + x * channels + PREFETCH_BYTES + at);
        BM_UNROLL
        for (int i = 0; i < 4; i++)
            lumas[i] = luma_of_pixels(from + (x + i * LANES_32) * channels, channels, weights);
        store(to + x, pack_u8(pack_s16(lumas[0], lumas[1]), pack_s16(lumas[2], lumas[3])));
    }
    return x;
}

PRIMITIVE int convert_words(const uint16_t *restrict from, int format, int width,
                            uint16_t *restrict to)
{
    int x = 0;
    for (; x + DEEP_RUN < width; x += DEEP_RUN)
        FOR_LANES (i, DEEP_RUN)
            to[x + i] = (uint16_t)bm_luma_of_pixel(from, format, x + i);
    return x;
}

static int convert_most(const void *from, int format, int width, void *to)
{
    switch (format) {
    case BMATCH_RGB:
    case BMATCH_BGR: return convert_bytes(from, 3, bm_blue_comes_first(format), width, to);
    case BMATCH_RGBA:
    case BMATCH_BGRA: return convert_bytes(from, 4, bm_blue_comes_first(format), width, to);
    case BMATCH_RGB16: return convert_words(from, BMATCH_RGB16, width, to);
    case BMATCH_BGR16: return convert_words(from, BMATCH_BGR16, width, to);
    case BMATCH_RGBA16: return convert_words(from, BMATCH_RGBA16, width, to);
    default: return convert_words(from, BMATCH_BGRA16, width, to);
    }
}

void BM_PER_ISA(bm_convert_luma)(const bm_conversion *conversion, int y)
{
    const void *from = BM_ROW(const void, &conversion->from, y);
    void *to = BM_ROW(void, &conversion->to, y);
    const int format = conversion->from.format, width = conversion->to.width;
    for (int x = convert_most(from, format, width, to); x < width; x++)
        bm_put_sample(to, bm_sample_size(format), x, bm_luma_of_pixel(from, format, x));
}
