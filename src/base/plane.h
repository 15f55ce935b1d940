/* Rows, checks and padded storage of planes. */
#ifndef BM_BASE_PLANE_H
#define BM_BASE_PLANE_H

#include "base/arithmetic.h"
#include "base/memory.h"
#include "bmatch.h"

/* Row y as an array of `type`. In a padded plane y and the index may be negative. */
#define BM_ROW(type, plane, y)                                                                     \
    ((type *)(void *)((char *)(plane)->data + (ptrdiff_t)(y) * (plane)->stride))

BM_SHARED int bm_pixel_size(int format)
{
    return format == BMATCH_U8 ? 1 : format == BMATCH_U16 ? 2 : format == BMATCH_F32X2 ? 8 : 4;
}

/* `names` are for the message: "the left view". Both planes must be U8 or U16, of one size. */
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
