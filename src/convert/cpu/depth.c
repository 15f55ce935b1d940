/* DEPTH: bm_depth_of each disparity, a lane each. */
#include "convert/cpu/stages.h"

PRIMITIVE void convert_row(bm_reprojection view, const float *restrict disparities, int width,
                           float *restrict depths)
{
    int x = 0;
    for (; x + LANES_32 <= width; x += LANES_32)
        FOR_LANES (i, LANES_32)
            depths[x + i] = bm_depth_of(&view, disparities[x + i]);
    for (; x < width; x++)
        depths[x] = bm_depth_of(&view, disparities[x]);
}

void BM_PER_ISA(bm_convert_depth)(const bm_conversion *conversion, int y)
{
    convert_row(conversion->reprojection, BM_ROW(const float, &conversion->from, y),
                conversion->to.width, BM_ROW(float, &conversion->to, y));
}
