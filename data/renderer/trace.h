/* Rays through a shot: what a pixel looks like, and where its point lies in another shot. */
#ifndef BM_RENDERER_TRACE_H
#define BM_RENDERER_TRACE_H

#include <stdbool.h>
#include <stdint.h>

#include "scene.h"

/* Averages a grid of rays over the pixel. */
void render_pixel(const shot *shot, int x, int y, uint8_t rgb[3]);

typedef struct displacement {
    double dx, dy;
    bool visible; /* in the other shot: neither hidden nor out of frame */
} displacement;

/* Follows the surface point at the centre of a pixel of `from`. */
displacement follow_pixel(const shot *from, const shot *to, int x, int y);

#endif
