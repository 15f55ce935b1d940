/* REMAP_MASK: bm_remap_mask of each pixel's tap. */
#include "convert/cpu/stages.h"

void BM_PER_ISA(bm_convert_remap_mask)(const bm_conversion *conversion, int y)
{
    const bm_conversion own = *conversion; /* a copy, which the stores cannot alias */
    uint8_t *to = BM_ROW(uint8_t, &own.to, y);
    for (int x = 0; x < own.to.width; x++)
        to[x] = bm_remap_mask(&own.from, bm_tap_at(&own.map, x, y));
}
