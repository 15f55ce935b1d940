/* Drawing on a preview. Whatever falls outside the canvas is left out. */
#ifndef BM_IO_PREVIEW_CANVAS_H
#define BM_IO_PREVIEW_CANVAS_H

#include "io/picture.h"

typedef struct io_rgb {
    uint8_t r, g, b;
} io_rgb;

#define IO_UNKNOWN_COLOUR ((io_rgb){0, 0, 0})
#define IO_LEGEND_COLOUR ((io_rgb){38, 40, 46})
#define IO_TEXT_COLOUR ((io_rgb){228, 230, 235})

/* A part of a picture. */
typedef struct io_canvas {
    uint8_t *rgb; /* its top left pixel */
    ptrdiff_t stride;
    int width, height;
    int zoom; /* pixels per dot: a legend is laid out in dots, to be legible at any size */
} io_canvas;

/* Sizes the picture for a result and a legend of this many dots' height, and clears the legend. */
bool io_begin_preview(io_picture *picture, int width, int height, int legend_dots,
                      io_canvas *result, io_canvas *legend, io_error *error);

static inline void io_put_pixel(const io_canvas *canvas, int x, int y, io_rgb colour)
{
    uint8_t *pixel = canvas->rgb + y * canvas->stride + 3 * x;
    pixel[0] = colour.r;
    pixel[1] = colour.g;
    pixel[2] = colour.b;
}

/* `share` is from 0 to 1. */
static inline io_rgb io_mix(io_rgb from, io_rgb to, float share)
{
    return (io_rgb){(uint8_t)((float)from.r + share * (float)(to.r - from.r) + 0.5F),
                    (uint8_t)((float)from.g + share * (float)(to.g - from.g) + 0.5F),
                    (uint8_t)((float)from.b + share * (float)(to.b - from.b) + 0.5F)};
}

/* In pixels. `opacity` may lie outside 0 to 1. */
void io_blend_pixel(const io_canvas *canvas, int x, int y, io_rgb colour, float opacity);
void io_fill(const io_canvas *canvas, int x, int y, int width, int height, io_rgb colour);

typedef struct io_point {
    float x, y;
} io_point;

/* In pixels: smooth, with round ends. */
void io_draw_line(const io_canvas *canvas, io_point from, io_point to, float thickness,
                  io_rgb colour);

/* A character's cell, in dots. */
enum { IO_FONT_WIDTH = 6, IO_FONT_HEIGHT = 9 };

/* (x, y) is the top left, in pixels. The font has digits and the letters that legends use. */
void io_draw_text(const io_canvas *canvas, int x, int y, const char *text);

/* In pixels. */
int io_text_width(const io_canvas *canvas, const char *text);

#endif
