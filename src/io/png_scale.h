/* How a 16-bit PNG holds disparities: d = value / scale + offset, and value 0 is unknown. */
#ifndef BM_IO_PNG_SCALE_H
#define BM_IO_PNG_SCALE_H

#include <stdbool.h>
#include <stdint.h>

#include "bmatch.h"

typedef struct io_png_scale {
    double scale, offset;
} io_png_scale;

#define IO_KITTI_SCALE ((io_png_scale){256, 0})
/* Of both components of a KITTI flow, where 0 is a value like any other. */
#define IO_FLOW_SCALE ((io_png_scale){64, -512})

/* The least and greatest known value of a map; min > max where none is known. */
typedef struct io_span {
    float min, max;
} io_span;

enum { IO_SCALE_TEXT_SIZE = 96 };

/* "S" or "S:OFFSET", with S > 0. */
bool io_parse_png_scale(const char *text, io_png_scale *scale);

/* As io_parse_png_scale takes it: "128", "128:-64". Returns `text`. */
const char *io_png_scale_text(io_png_scale scale, char text[IO_SCALE_TEXT_SIZE]);

/* "d = value / 128 - 64". Returns `text`. */
const char *io_png_scale_formula(io_png_scale scale, char text[IO_SCALE_TEXT_SIZE]);

/* Of an F32 plane. */
io_span io_span_of(const bmatch_plane *map);

/* With offset 0, disparities from -1 to 0 fit: they are stored as 1. */
static inline bool io_png_scale_fits(io_png_scale scale, io_span span)
{
    return span.min >= (scale.offset == 0 ? -1 : scale.offset) &&
           (span.max - scale.offset) * scale.scale < UINT16_MAX + 1;
}

/* KITTI's where it fits; else a power of two, as fine as fits, and a whole offset. */
io_png_scale io_png_scale_for(io_span span);

#endif
