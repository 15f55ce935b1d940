/* Planes and options for tests. */
#ifndef BM_TESTS_PLANES_H
#define BM_TESTS_PLANES_H

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#include "base/plane.h"
#include "check.h"

/* Zeroed. It ends with its last pixel, so that a sanitiser sees overruns. */
static inline bmatch_plane new_spaced_plane(int format, int width, int height, int gap)
{
    size_t size = (size_t)bm_pixel_size(format);
    size_t stride = (size_t)(width + gap) * size;
    void *data = calloc(1, stride * (size_t)height - (size_t)gap * size);
    if (!data)
        abort();
    return (bmatch_plane){data, (ptrdiff_t)stride, width, height, format, BMATCH_HOST};
}

static inline bmatch_plane new_plane(int format, int width, int height)
{
    return new_spaced_plane(format, width, height, 3);
}

static inline bmatch_plane new_packed_plane(int format, int width, int height)
{
    return new_spaced_plane(format, width, height, 0);
}

/* Of a grey or colour image. */
static inline int channel_at(const bmatch_plane *image, int x, int y, int channel)
{
    const int at = x * bm_channels(image->format) + channel;
    return bm_sample_size(image->format) == 1 ? BM_ROW(uint8_t, image, y)[at]
                                              : BM_ROW(uint16_t, image, y)[at];
}

static inline void set_text(bmatch_context *context, const char *name, const char *value)
{
    CHECK(bmatch_set_option(context, name, value) == BMATCH_OK, "%s", bmatch_message(context));
}

/* A negative value restores the default. */
static inline void set_number(bmatch_context *context, const char *name, int value)
{
    char text[16];
    snprintf(text, sizeof text, "%d", value);
    set_text(context, name, value < 0 ? NULL : text);
}

static inline uint64_t hash_bytes(uint64_t hash, const void *data, size_t size)
{
    for (size_t i = 0; i < size; i++)
        hash = (hash ^ ((const uint8_t *)data)[i]) * 0x100000001b3U + 1;
    return hash;
}

static inline uint64_t hash_plane(uint64_t hash, const bmatch_plane *plane)
{
    for (int y = 0; plane->data && y < plane->height; y++)
        hash = hash_bytes(hash, BM_ROW(char, plane, y),
                          (size_t)plane->width * (size_t)bm_pixel_size(plane->format));
    return hash;
}

#endif
