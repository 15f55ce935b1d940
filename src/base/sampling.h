/* Sampling a window between pixels, for host and device code alike. Vectors count sixteenths of a
 * pixel, and are taken at the nearest eighth. */
#ifndef BM_BASE_SAMPLING_H
#define BM_BASE_SAMPLING_H

#include "base/geometry.h"
#include "bmatch.h"

/* The corners are top left, top right, bottom left, bottom right; the position is in eighths. */
BM_SHARED int bm_bilinear(int a, int b, int c, int d, int right, int down)
{
    return ((a * (8 - right) + b * right) * (8 - down) + (c * (8 - right) + d * right) * down +
            32) >>
           6;
}

/* A displaced window's top left pixel, and the eighths of a pixel beyond it. */
typedef struct bm_position {
    int x, y, right, down;
} bm_position;

BM_SHARED bm_vector bm_eighths(bm_vector v) { return bm_vector_of((v.x + 1) >> 1, (v.y + 1) >> 1); }

/* A window wholly outside the plane sees only its edge, so it is moved to just outside. Hence
 * the padding depends on the window and not on the radius. */
BM_SHARED bm_position bm_displace(const bmatch_plane *plane, bm_area area, bm_vector v)
{
    bm_vector e = bm_eighths(v);
    bm_position position = {bm_clamp(area.x + (e.x >> 3), -area.width, plane->width - 1),
                            bm_clamp(area.y + (e.y >> 3), -area.height, plane->height - 1), e.x & 7,
                            e.y & 7};
    return position;
}

#endif
