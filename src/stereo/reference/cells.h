/* What the float path's stages on cells share. They mirror the fixed-point rules. */
#ifndef BM_STEREO_REFERENCE_CELLS_H
#define BM_STEREO_REFERENCE_CELLS_H

#include "facets/reference/arithmetic.h"
#include "stereo/reference/level.h"

/* A cell, or the nearest in the level. */
static inline float_cell *cell_at(const float_level *level, int x, int y)
{
    return level->cells + (ptrdiff_t)bm_clamp(y, 0, level->cells_down - 1) * level->cells_across +
           bm_clamp(x, 0, level->cells_across - 1);
}

/* Of the map, in a pixel. */
static inline double map_units(const float_level *level)
{
    return 1 << level->plan->matched.fraction_bits;
}

static inline double in_map_units(const float_level *level, float disparity)
{
    return ((double)disparity - level->plan->matched.range.min) * map_units(level);
}

static inline double greatest_value(const float_level *level)
{
    return in_map_units(level, (float)level->plan->matched.range.max);
}

/* Of x, rounded down. */
static inline double log_scale(double x)
{
    x = floor(x);
    return 8 * fmin(x, 4) + 2 * fmin(x, 16) + floor(fmin(x, 64) / 2) + floor(fmin(x, 256) / 8);
}

/* Of a difference in the map's units, as sixteenths of a pixel. */
static inline double distance_scale(const float_level *level, double difference)
{
    return log_scale(16 * fabs(difference) / map_units(level));
}

#endif
