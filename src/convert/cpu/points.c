/* POINTS: bm_point_of each pixel, a lane each. */
#include "convert/cpu/stages.h"

PRIMITIVE void put_point(float *points, ptrdiff_t x, bm_point point)
{
    points[3 * x] = point.x;
    points[3 * x + 1] = point.y;
    points[3 * x + 2] = point.z;
}

PRIMITIVE void convert_row(bm_reprojection view, const float *restrict disparities,
                           const uint8_t *restrict states, int width, int y, float *restrict points)
{
    int x = 0;
    for (; x + VEC_BYTES <= width; x += VEC_BYTES)
        FOR_LANES (i, VEC_BYTES)
            put_point(points, x + i,
                      bm_point_of(&view, x + (int)i, y, disparities[x + i], states[x + i]));
    for (; x < width; x++)
        put_point(points, x, bm_point_of(&view, x, y, disparities[x], states[x]));
}

void BM_PER_ISA(bm_convert_points)(const bm_conversion *conversion, int y)
{
    convert_row(conversion->reprojection, BM_ROW(const float, &conversion->from, y),
                BM_ROW(const uint8_t, &conversion->states, y), conversion->to.width, y,
                BM_ROW(float, &conversion->to, y));
}
