#include "io/png_scale.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/plane.h"

/* Far beyond any use, and within what a float holds to a fraction of a step. */
#define MIN_SCALE 1e-6
#define MAX_SCALE 1e9
#define MAX_OFFSET 1e6

bool io_parse_png_scale(const char *text, io_png_scale *scale)
{
    char *end;
    io_png_scale parsed = {strtod(text, &end), 0};
    if (end > text && *end == ':') {
        text = end + 1;
        parsed.offset = strtod(text, &end);
    }
    bool valid = end > text && *end == '\0' && parsed.scale >= MIN_SCALE &&
                 parsed.scale <= MAX_SCALE && fabs(parsed.offset) <= MAX_OFFSET;
    if (valid)
        *scale = parsed;
    return valid;
}

const char *io_png_scale_text(io_png_scale scale, char text[IO_SCALE_TEXT_SIZE])
{
    if (scale.offset == 0)
        snprintf(text, IO_SCALE_TEXT_SIZE, "%.15g", scale.scale);
    else
        snprintf(text, IO_SCALE_TEXT_SIZE, "%.15g:%.15g", scale.scale, scale.offset);
    return text;
}

const char *io_png_scale_formula(io_png_scale scale, char text[IO_SCALE_TEXT_SIZE])
{
    if (scale.offset == 0)
        snprintf(text, IO_SCALE_TEXT_SIZE, "d = value / %.15g", scale.scale);
    else
        snprintf(text, IO_SCALE_TEXT_SIZE, "d = value / %.15g %c %.15g", scale.scale,
                 scale.offset < 0 ? '-' : '+', fabs(scale.offset));
    return text;
}

/* Every comparison with NaN is false, and 0 * infinity is NaN. */
static void widen_spans(const float *restrict values, int count, float *restrict mins,
                        float *restrict maxes)
{
    for (int i = 0; i < count; i++) {
        float value = values[i] + 0 * values[i];
        mins[i] = value < mins[i] ? value : mins[i];
        maxes[i] = value > maxes[i] ? value : maxes[i];
    }
}

io_span io_span_of(const bmatch_plane *map)
{
    /* Compilers vectorise many running minima of floats, but not a single one. */
    enum { LANES = 128 };
    float mins[LANES], maxes[LANES];
    for (int i = 0; i < LANES; i++) {
        mins[i] = INFINITY;
        maxes[i] = -INFINITY;
    }
    for (int y = 0; y < map->height; y++)
        for (int x = 0; x < map->width; x += LANES)
            widen_spans(BM_ROW(float, map, y) + x, bm_min(LANES, map->width - x), mins, maxes);
    io_span span = {INFINITY, -INFINITY};
    for (int i = 0; i < LANES; i++)
        span = (io_span){fminf(span.min, mins[i]), fmaxf(span.max, maxes[i])};
    return span;
}

io_png_scale io_png_scale_for(io_span span)
{
    io_png_scale scale = IO_KITTI_SCALE;
    if (io_png_scale_fits(scale, span))
        return scale;
    if (span.min < 0) /* below the least, which would be stored as unknown */
        scale.offset = ceilf(span.min) - 1;
    while (!io_png_scale_fits(scale, span) && scale.scale / 2 >= MIN_SCALE)
        scale.scale /= 2;
    return scale;
}
