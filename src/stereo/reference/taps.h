/* What the float path's filters share. */
#ifndef BM_STEREO_REFERENCE_TAPS_H
#define BM_STEREO_REFERENCE_TAPS_H

#include "stereo/reference/level.h"

static inline void gather(const float_level *level, const float *plane, int x, int y, int spacing,
                          float taps[9])
{
    for (int i = 0; i < 9; i++)
        taps[i] = plane[pixel(level, x + (i % 3 - 1) * spacing, y + (i / 3 - 1) * spacing)];
}

/* The least value that has at least half the weight at or below it. */
static inline float weighted_median(const float *values, const float *weights, int count)
{
    float median = INFINITY;
    for (int i = 0; i < count; i++) {
        float balance = 0;
        for (int j = 0; j < count; j++)
            balance += values[j] <= values[i] ? weights[j] : -weights[j];
        median = balance >= 0 && values[i] < median ? values[i] : median;
    }
    return median;
}

static const float equal_weights[9] = {1, 1, 1, 1, 1, 1, 1, 1, 1};

typedef float pixel_filter(const float_level *level, int x, int y);

static inline void filter_map(const float_level *level, float *to, pixel_filter *filter)
{
    for (int y = 0; y < level->height; y++)
        for (int x = 0; x < level->width; x++)
            to[pixel(level, x, y)] = filter(level, x, y);
}

#endif
