/* One level of the float path. Values are whole numbers, or disparities in 1/32 at the finest,
 * which float holds exactly; sums that it would round are in double. */
#ifndef BM_STEREO_REFERENCE_LEVEL_H
#define BM_STEREO_REFERENCE_LEVEL_H

#include <math.h>

#include "facets/reference/fit.h"
#include "stereo/pull_rules.h"
#include "stereo/sgm_rules.h"

/* Values are in the map's fixed point, above the least of its range. */
typedef struct float_cell {
    double view_activity[2];
    double value, span, luma, cost, certainty, occluded, activity; /* the cues */
    double weight, edge[2], pull, trust; /* the ratings; edge[1] is the one below */
} float_cell;

typedef struct float_level {
    const bm_stereo_level *plan;
    const struct float_level *coarser; /* NULL on the top level */
    int width, height, threads;
    int planes; /* of features */
    bm_tuning tuning;

    /* As in bm_stereo_level, but each in memory of its own, and in pixels. */
    float *luma[2], *usable[2], *guide;
    float *blurred;     /* the luma of the view that is being described */
    float *features[2]; /* `planes` to a pixel */
    float *votes;       /* by probe cell, NaN for none; NULL without a probe */
    float *matched, *cost, *margin, *state, *certainty;
    float *checked, *kept; /* NaN where rejected */
    float *filled, *weighted, *median, *result, *confidence;
    float *row; /* a value per column, for the left-right check */

    float_cell *cells;      /* NULL for the block method and a raw job */
    bm_float_facet *facets; /* one for each cell */
    int cells_across, cells_down;
    double noise;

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

/* The SAD or SSD of two pixels, each in the view given. */
static inline float feature_distance(const float_level *level, int own_view, size_t own,
                                     int other_view, size_t other)
{
    float sum = 0;
    for (size_t i = 0; i < (size_t)level->planes; i++) {
        float difference = level->features[own_view][own * (size_t)level->planes + i] -
                           level->features[other_view][other * (size_t)level->planes + i];
        sum += level->plan->settings.cost == BM_SSD ? difference * difference : fabsf(difference);
    }
    return sum;
}

/* What a feature distance costs in SGM. */
static inline float capped_cost(const float_level *level, float distance)
{
    if (level->plan->settings.cost == BM_SSD)
        distance = floorf(distance / 4 + 0.5F);
    else if (level->plan->settings.prefilter == BM_SOBEL)
        distance *= 2;
    return distance < BM_PIXEL_COST_CAP ? distance : BM_PIXEL_COST_CAP;
}

/* The sub-pixel step, in pixels, toward the tip of a V. */
static inline float subpixel_step(const float_level *level, double asymmetry, double slope)
{
    slope = fmax(slope, level->tuning.least_slope);
    double step =
        fmin(floor(16 * fabs(asymmetry) / slope + 0.5), level->plan->finest ? 24 : 16) / 32;
    double units = 1 << level->plan->matched.fraction_bits;
    return (float)copysign(floor(step * units) / units, asymmetry);
}

float bm_reference_halved_luma(const float_level *level, int view, int x, int y);
/* `finer` is NULL for level 0. */
void bm_reference_luma(const float_level *level, const float_level *finer);
void bm_reference_tune(float_level *level);
void bm_reference_describe(const float_level *level);
void bm_reference_activity(const float_level *level);
void bm_reference_probe(const float_level *level);
size_t bm_reference_sgm_scratch(const bm_stereo_level *plan);
void bm_reference_sgm(float_level *level);
void bm_reference_block(float_level *level);
void bm_reference_left_right_check(const float_level *level);
void bm_reference_speckle(const float_level *level);
void bm_reference_fill(const float_level *level);
void bm_reference_weighted_median(const float_level *level);
void bm_reference_median(const float_level *level);
void bm_reference_pool(float_level *level);
void bm_reference_rate(const float_level *level);
void bm_reference_facets(const float_level *level);
void bm_reference_pull(const float_level *level);
void bm_reference_upsample(const float_level *level);
void bm_reference_finish(const float_level *level, float *disparities);

#endif
