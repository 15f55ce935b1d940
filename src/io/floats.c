#include "io/floats.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/plane.h"
#include "io/preview/percentile.h"

typedef struct interval {
    double low, high;
} interval;

static interval find_extremes(const bmatch_plane floats[2])
{
    float low = INFINITY, high = -INFINITY;
    for (const bmatch_plane *plane = floats; plane < floats + 2; plane++) {
        for (int y = 0; y < plane->height; y++) {
            const float *row = BM_ROW(const float, plane, y);
            for (int x = 0; x < plane->width; x++) {
                low = row[x] < low ? row[x] : low;
                high = row[x] > high ? row[x] : high;
            }
        }
    }
    return (interval){low, high};
}

/* The 1st and 99th percentiles of the values between the extremes. Those are left out because a
 * fill value such as -9999, or saturation, may cover much of a raster. */
static bool find_bulk(const bmatch_plane floats[2], interval extremes, interval *bulk)
{
    size_t pixels = 0;
    for (int i = 0; i < 2; i++)
        pixels += (size_t)floats[i].width * (size_t)floats[i].height;
    float *values = malloc(pixels * sizeof *values);
    if (!values)
        return false;
    bmatch_plane inner = {.data = values, .height = 1, .format = BMATCH_F32};
    for (const bmatch_plane *plane = floats; plane < floats + 2; plane++) {
        for (int y = 0; y < plane->height; y++) {
            const float *row = BM_ROW(const float, plane, y);
            for (int x = 0; x < plane->width; x++)
                if (row[x] > extremes.low && row[x] < extremes.high)
                    values[inner.width++] = row[x];
        }
    }
    *bulk = (interval){io_percentile(&inner, 1), io_percentile(&inner, 99)};
    free(values);
    return true;
}

/* Outliers are clipped one width of the bulk away from it. The bulk so keeps at least a third of
 * the levels, which matters where motion matches 8 bits of them. */
static interval choose_range(interval extremes, interval bulk)
{
    double width = bulk.high - bulk.low;
    if (width == 0)
        return extremes;
    return (interval){fmax(extremes.low, bulk.low - width), fmin(extremes.high, bulk.high + width)};
}

/* Fills the pixels between `left` and `right` with a ramp. One of them may lie outside the row. */
static void bridge(uint16_t *row, int width, int left, int right)
{
    int64_t from = row[left < 0 ? right : left], to = row[right == width ? left : right];
    for (int x = left + 1; x < right; x++)
        row[x] = (uint16_t)(from + (to - from) * (x - left) / (right - left));
}

/* Returns how many pixels have data. Without any, the luma is left undefined. */
static int scale_row(const float *floats, int width, interval range, uint16_t *luma, uint8_t *mask)
{
    double gain = range.high > range.low ? UINT16_MAX / (range.high - range.low) : 0;
    int known = 0, last_known = -1;
    for (int x = 0; x < width; x++) {
        mask[x] = isnan(floats[x]) ? 0 : UINT8_MAX;
        if (!mask[x])
            continue;
        double level = (floats[x] - range.low) * gain;
        luma[x] = level <= 0 ? 0 : level >= UINT16_MAX ? UINT16_MAX : (uint16_t)level;
        if (last_known < x - 1)
            bridge(luma, width, last_known, x);
        last_known = x;
        known++;
    }
    if (known)
        bridge(luma, width, last_known, width);
    return known;
}

/* A row without data repeats the last one with some or, at the top, the first. */
static void scale_plane(const bmatch_plane *floats, interval range, io_scaled *scaled)
{
    const bmatch_plane *luma = &scaled->image.luma;
    size_t row_size = (size_t)luma->stride;
    bool any_data = false;
    scaled->has_gaps = false;
    for (int y = 0; y < floats->height; y++) {
        uint16_t *row = BM_ROW(uint16_t, luma, y);
        int known = scale_row(BM_ROW(const float, floats, y), floats->width, range, row,
                              BM_ROW(uint8_t, &scaled->mask.luma, y));
        if (!known && any_data)
            memcpy(row, BM_ROW(uint16_t, luma, y - 1), row_size);
        for (int above = 0; known && !any_data && above < y; above++)
            memcpy(BM_ROW(uint16_t, luma, above), row, row_size);
        any_data |= known > 0;
        scaled->has_gaps |= known < floats->width;
    }
    if (!any_data)
        memset(luma->data, 0, row_size * (size_t)luma->height);
}

bool io_scale_floats(const bmatch_plane floats[2], io_scaled scaled[2], const char *name,
                     io_error *error)
{
    interval extremes = find_extremes(floats), bulk;
    if (!find_bulk(floats, extremes, &bulk))
        return io_fail_memory(error, name);
    for (int i = 0; i < 2; i++) {
        int width = floats[i].width, height = floats[i].height;
        if (!io_resize_image(&scaled[i].image, width, height, BMATCH_U16, IO_LUMA_ONLY, name,
                             error) ||
            !io_resize_image(&scaled[i].mask, width, height, BMATCH_U8, IO_LUMA_ONLY, name, error))
            return false;
        scale_plane(&floats[i], choose_range(extremes, bulk), &scaled[i]);
    }
    return true;
}
