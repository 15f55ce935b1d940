/* Rows of a view's 16-bit luma, as they are or aligned. Lanes are 16 bits, a pixel each. */
#ifndef BM_STEREO_CPU_LUMA_ROWS_H
#define BM_STEREO_CPU_LUMA_ROWS_H

#include "stereo/cpu/stages.h"

/* Pixel by pixel, where a vector would pass the end of the caller's row or must be reversed. */
static inline vec gathered_luma(const bm_luma_source *source, int x, int y)
{
    uint16_t lanes[LANES_16] = {0};
    for (int i = 0; i < bm_min(LANES_16, source->image.width - x); i++)
        lanes[i] = (uint16_t)bm_source_luma(source, x + i, y);
    return load(lanes);
}

/* The first two are not mirrored, have no mask, and are read only within their rows. */
enum source_kind { BYTES, WORDS, ANY };

PRIMITIVE vec source_luma(const bm_luma_source *source, int x, int y, enum source_kind kind)
{
    const bmatch_plane *image = &source->image;
    if (kind == ANY && (source->mirrored || x + LANES_16 > image->width))
        return gathered_luma(source, x, y);
    vec luma = kind == BYTES || (kind == ANY && image->format == BMATCH_U8)
                   ? shl_16(load_u8_as_16(BM_ROW(const uint8_t, image, y) + x), 8)
                   : load(BM_ROW(const uint16_t, image, y) + x);
    if (kind != ANY || !source->mask.data)
        return luma;
    vec mask = load_u8_as_16(BM_ROW(const uint8_t, &source->mask, y) + x);
    return select_16(equal_16(mask, zeros()), zeros(), max_u16(luma, splat_16(1)));
}

/* `mixed`, or 0 where either of its ingredients is masked. */
PRIMITIVE vec keep_masked(vec mixed, vec a, vec b)
{
    return select_16(equal_16(min_u16(a, b), zeros()), zeros(), mixed);
}

/* `from`, moved toward `to` by weight / 65536 of the way, and rounded toward `from`. */
PRIMITIVE vec toward(vec from, vec to, vec weight)
{
    return sub_16(add_16(from, mulhi_u16(subs_u16(to, from), weight)),
                  mulhi_u16(subs_u16(from, to), weight));
}

/* Linear between two rows. */
PRIMITIVE vec aligned_luma(const bm_luma_source *source, int x, int y, int offset,
                           enum source_kind kind)
{
    int last = source->image.height - 1;
    int fraction = offset & ((1 << BM_OFFSET_BITS) - 1);
    y += offset >> BM_OFFSET_BITS;
    vec upper = source_luma(source, x, bm_clamp(y, 0, last), kind);
    vec lower = source_luma(source, x, bm_clamp(y + (fraction != 0), 0, last), kind);
    vec mixed = toward(upper, lower, splat_16(fraction << (16 - BM_OFFSET_BITS)));
    return kind == ANY && source->masked ? keep_masked(mixed, upper, lower) : mixed;
}

/* The last vector starts early where it would pass the row's end. So aligned rows go from right to
 * left, and each pixel ends with the offset of its own segment. */
PRIMITIVE void load_pixels(const bm_luma_source *source, int y, uint16_t *row,
                           enum source_kind kind)
{
    int width = source->image.width;
    int last = kind != ANY ? width - LANES_16 : width;
    if (!source->aligned) {
        for (int x = 0; x < width; x += LANES_16)
            store(row + bm_min(x, last), source_luma(source, bm_min(x, last), y, kind));
        return;
    }
    for (int x = (width - 1) & -LANES_16, offset = 0; x >= 0; x -= LANES_16) {
        if (x + LANES_16 >= width || (x + LANES_16) % BM_ALIGNMENT_SEGMENT == 0)
            offset = bm_row_offset(source, x, y);
        store(row + bm_min(x, last), aligned_luma(source, bm_min(x, last), y, offset, kind));
    }
}

static inline void load_row(const bm_luma_source *shared_source, int y, uint16_t *row)
{
    const bm_luma_source source = *shared_source; /* a copy, which the stores cannot alias */
    int width = source.image.width;
    const char *ahead = CLAMPED_ROW(char, &source.image, y + 4);
    for (int at = 0; at < width * bm_pixel_size(source.image.format); at += BM_ALIGNMENT)
        __builtin_prefetch(ahead + at, 0, 2);
    bool plain = !source.mirrored && !source.masked && width >= LANES_16;
    if (plain && source.image.format == BMATCH_U8)
        load_pixels(&source, y, row, BYTES);
    else if (plain)
        load_pixels(&source, y, row, WORDS);
    else
        load_pixels(&source, y, row, ANY);
    pad_row_16(row, width);
}

/* The guide, not yet packed into bytes. */
PRIMITIVE vec guide_of(vec luma, int gain)
{
    return and_bits(mulhi_u16(luma, splat_16(gain)), splat_16(255));
}

#endif
