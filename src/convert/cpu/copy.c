/* COPY. */
#include "convert/cpu/stages.h"

void BM_PER_ISA(bm_convert_copy)(const bm_conversion *conversion, int y)
{
    const bmatch_plane *to = &conversion->to;
    memcpy(BM_ROW(void, to, y), BM_ROW(const void, &conversion->from, y),
           (size_t)to->width * (size_t)bm_pixel_size(to->format));
}
