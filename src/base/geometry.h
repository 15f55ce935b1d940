/* Intervals, vectors and rectangles, for host and device code alike. */
#ifndef BM_BASE_GEOMETRY_H
#define BM_BASE_GEOMETRY_H

#include "base/arithmetic.h"

typedef struct bm_range {
    int min, max; /* inclusive */
} bm_range;

typedef struct bm_vector {
    int x, y;
} bm_vector;

typedef struct bm_area {
    int x, y, width, height;
} bm_area;

BM_SHARED int bm_range_length(bm_range range) { return range.max - range.min + 1; }

BM_SHARED bm_vector bm_vector_of(int x, int y)
{
    bm_vector vector = {x, y};
    return vector;
}

/* To the nearest multiple of `unit`, a power of two. */
BM_SHARED bm_vector bm_snap(bm_vector v, int unit)
{
    return bm_vector_of((v.x + unit / 2) & -unit, (v.y + unit / 2) & -unit);
}

BM_SHARED bm_vector bm_confine(bm_vector v, int limit)
{
    return bm_vector_of(bm_clamp(v.x, -limit, limit), bm_clamp(v.y, -limit, limit));
}

/* |dx| + |dy| */
BM_SHARED int bm_distance(bm_vector a, bm_vector b)
{
    return bm_abs(a.x - b.x) + bm_abs(a.y - b.y);
}

#endif
