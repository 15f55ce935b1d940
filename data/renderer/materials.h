/* Procedural solid textures. Each gives the colour at a point in the body's own frame, in metres,
 * so that it moves with the body. */
#ifndef BM_RENDERER_MATERIALS_H
#define BM_RENDERER_MATERIALS_H

#include "geometry.h"

/* `size` holds the body's half extents, and `tint` is its main colour. */
typedef vec3 material(vec3 point, vec3 size, vec3 tint);

material planks, bricks, mosaic, continents, book, porcelain, marble, terrazzo, die, speckled;

#endif
