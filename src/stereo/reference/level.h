/* One level of the float path. Values are whole numbers, or disparities in 1/32 at the finest,
 * which float holds exactly; sums that it would round are in double. */
#ifndef BM_STEREO_REFERENCE_LEVEL_H
#define BM_STEREO_REFERENCE_LEVEL_H

#include <math.h>

#include "stereo/rules.h"

typedef struct float_level {
    const bm_stereo_level *plan;
    const struct float_level *coarser; /* NULL on the top level */
    int width, height, threads;
    int planes; /* of features */

    /* As in bm_stereo_level, but each in memory of its own, and in pixels. */
    float *luma[2], *usable[2], *guide;
    float *features[2]; /* `planes` to a pixel */
    float *votes;       /* by probe cell, NaN for none; NULL without a probe */
    float *matched, *cost, *margin, *state;
    float *checked, *kept; /* NaN where rejected */
    float *filled, *weighted, *median;
    float *row; /* a value per column, for the left-right check */

    float *scratch; /* per thread */
    size_t scratch_size;
} float_level;

static inline float float_clamp(float value, float low, float high)
{
    return value < low ? low : value > high ? high : value;
}

/* The index of a pixel, or of the nearest in the image. */
static inline size_t pixel(const float_level *level, int x, int y)
{
    return (size_t)bm_clamp(y, 0, level->height - 1) * (size_t)level->width +
           (size_t)bm_clamp(x, 0, level->width - 1);
}

/* The distance of two whole numbers on a circle of 256. */
static inline float around_256(float a, float b)
{
    int difference = (int)(a - b) & 255;
    return (float)bm_min(difference, 256 - difference);
}

/* The SAD or SSD of the features of two pixels. */
static inline float feature_distance(const float_level *level, size_t own, size_t other)
{
    float sum = 0;
    for (size_t i = 0; i < (size_t)level->planes; i++) {
        float difference = level->features[0][own * (size_t)level->planes + i] -
                           level->features[1][other * (size_t)level->planes + i];
        sum += level->plan->settings.cost == BM_SSD ? difference * difference : fabsf(difference);
    }
    return sum;
}

/* The sub-pixel step, in pixels, toward the tip of a V. */
static inline float subpixel_step(const float_level *level, double asymmetry, double slope)
{
    slope = fmax(slope, level->plan->finest ? 4 : 12);
    double step =
        fmin(floor(16 * fabs(asymmetry) / slope + 0.5), level->plan->finest ? 24 : 16) / 32;
    double units = 1 << level->plan->matched.fraction_bits;
    return (float)copysign(floor(step * units) / units, asymmetry);
}

/* `finer` is NULL for the finest level. */
void bm_reference_describe(const float_level *level, const float_level *finer);
void bm_reference_probe(const float_level *level);
size_t bm_reference_sgm_scratch(const bm_stereo_level *plan);
void bm_reference_sgm(float_level *level);
void bm_reference_block(float_level *level);
void bm_reference_left_right_check(const float_level *level);
void bm_reference_speckle(const float_level *level);
void bm_reference_fill(const float_level *level);
void bm_reference_weighted_median(const float_level *level);
void bm_reference_median(const float_level *level);
void bm_reference_finish(const float_level *level, float *disparities);

#endif
