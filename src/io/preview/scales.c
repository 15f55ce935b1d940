/* Choosing a preview's scale, from a sample of the result. */
#include "io/preview/scales.h"

#include <math.h>
#include <stdlib.h>

#include "base/plane.h"
#include "io/preview.h"

/* The share that may lie beyond each end of a colour scale, and beyond a motion scale. */
#define STRAY_DISPARITIES 0.004
#define STRAY_VECTORS 0.01

enum { GRID = 96, STEPS_PER_SCALE = 40 };

typedef struct sample {
    float values[GRID * GRID]; /* rising */
    int count;
} sample;

static int compare_floats(const void *a, const void *b)
{
    float first = *(const float *)a, second = *(const float *)b;
    return (first > second) - (first < second);
}

/* The known values, or the vectors' lengths, on a grid. */
static void take_sample(const bmatch_plane *plane, sample *taken)
{
    int x_step = bm_divide_up(plane->width, GRID), y_step = bm_divide_up(plane->height, GRID);
    taken->count = 0;
    for (int y = y_step / 2; y < plane->height; y += y_step)
        for (int x = x_step / 2; x < plane->width; x += x_step) {
            const float *row = BM_ROW(float, plane, y);
            float value = plane->format == BMATCH_F32
                              ? row[x]
                              : sqrtf(row[2 * x] * row[2 * x] + row[2 * x + 1] * row[2 * x + 1]);
            if (isfinite(value))
                taken->values[taken->count++] = value;
        }
    qsort(taken->values, (size_t)taken->count, sizeof(float), compare_floats);
}

/* 0 for an empty sample. */
static double quantile(const sample *taken, double share)
{
    return taken->count > 0 ? taken->values[lround(share * (taken->count - 1))] : 0;
}

double io_round_step(double value)
{
    double decade = 1;
    while (decade < value)
        decade *= 10;
    return decade / 10 >= value  ? decade / 10
           : decade / 5 >= value ? decade / 5
           : decade / 2 >= value ? decade / 2
                                 : decade;
}

io_colour_scale io_choose_colour_scale(const bmatch_plane *disparity)
{
    sample taken;
    take_sample(disparity, &taken);
    double low = quantile(&taken, STRAY_DISPARITIES);
    double high = quantile(&taken, 1 - STRAY_DISPARITIES);
    double step = fmax(1, io_round_step((high - low) / STEPS_PER_SCALE));
    low = floor(low / step) * step;
    high = ceil(high / step) * step;
    if (high == low) /* a flat scene takes the middle colour */
        return (io_colour_scale){(float)low - 1, (float)high + 1};
    return (io_colour_scale){(float)low, (float)high};
}

float io_choose_motion_scale(const bmatch_plane *vectors)
{
    sample taken;
    take_sample(vectors, &taken);
    double length = fmax(1, quantile(&taken, 1 - STRAY_VECTORS));
    double step = fmax(1, io_round_step(length / 10));
    return (float)(ceil(length / step) * step);
}
