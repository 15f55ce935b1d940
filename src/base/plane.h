/* Rows, checks and padded storage of planes. */
#ifndef BM_BASE_PLANE_H
#define BM_BASE_PLANE_H

#include <stdbool.h>

#include "base/arithmetic.h"
#include "base/memory.h"
#include "bmatch.h"

/* Row y as an array of `type`. In a padded plane y and the index may be negative. */
#define BM_ROW(type, plane, y)                                                                     \
    ((type *)(void *)((char *)(plane)->data + (ptrdiff_t)(y) * (plane)->stride))

BM_SHARED_INLINE bool bm_is_colour(int format)
{
    return format >= BMATCH_RGB && format <= BMATCH_BGRA16;
}

/* For the formats of images. */
BM_SHARED_INLINE int bm_luma_format(int format)
{
    return !bm_is_colour(format) ? format : format < BMATCH_RGB16 ? BMATCH_U8 : BMATCH_U16;
}

BM_SHARED_INLINE int bm_sample_size(int format)
{
    return bm_luma_format(format) == BMATCH_U8 ? 1 : bm_luma_format(format) == BMATCH_U16 ? 2 : 4;
}

BM_SHARED_INLINE int bm_channels(int format)
{
    const bool alpha = format == BMATCH_RGBA || format == BMATCH_BGRA || format == BMATCH_RGBA16 ||
                       format == BMATCH_BGRA16;
    return format < BMATCH_F32X2 ? 1 : format == BMATCH_F32X2 ? 2 : 3 + alpha;
}

BM_SHARED_INLINE int bm_pixel_size(int format)
{
    return bm_channels(format) * bm_sample_size(format);
}

/* In the checks, names are for the message: "the left view". An image is U8, U16 or colour. */
bmatch_status bm_check_size(bmatch_context *context, const char *name, int width, int height);
bmatch_status bm_check_image(bmatch_context *context, const bmatch_plane *image, const char *name);

/* Two images of one size. */
bmatch_status bm_check_pair(bmatch_context *context, const bmatch_plane *a, const bmatch_plane *b,
                            const char *const names[2]);

bmatch_status bm_check_plane(bmatch_context *context, const bmatch_plane *plane, const char *name,
                             int format, int width, int height);

/* A plane with at least pad_x pixels left and right of it and pad_y rows above and below. Every
 * row starts aligned, and a whole vector may be read or written from any of its pixels. */
bmatch_plane bm_take_plane(bm_layout *layout, int format, int width, int height, int pad_x,
                           int pad_y);

/* Repeats the edge pixels of rows first to end - 1 into the padding, and upward or downward too
 * where those rows include the top or the bottom one. */
void bm_pad_rows(const bmatch_plane *plane, int first, int end, int pad_x, int pad_y);

#endif
