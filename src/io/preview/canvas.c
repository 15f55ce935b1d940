#include "io/preview/canvas.h"

#include <math.h>

#include "base/arithmetic.h"

/* In dots: the least that a legend needs, and the width from which it is enlarged. */
enum { MIN_WIDTH = 256, WIDTH_PER_ZOOM = 560 };

bool io_begin_preview(io_picture *picture, int width, int height, int legend_dots,
                      io_canvas *result, io_canvas *legend, io_error *error)
{
    int zoom = bm_max(1, (width + WIDTH_PER_ZOOM / 3) / WIDTH_PER_ZOOM);
    if (!io_resize_picture(picture, bm_round_up(bm_max(width, MIN_WIDTH), 2),
                           bm_round_up(height + legend_dots * zoom, 2), error))
        return false;
    io_canvas whole = {picture->rgb, 3 * (ptrdiff_t)picture->width, picture->width, picture->height,
                       zoom};
    io_fill(&whole, width, 0, whole.width - width, height, IO_LEGEND_COLOUR);
    io_fill(&whole, 0, height, whole.width, whole.height - height, IO_LEGEND_COLOUR);
    *result = (io_canvas){whole.rgb, whole.stride, width, height, zoom};
    *legend = whole;
    legend->rgb += height * whole.stride;
    legend->height -= height;
    return true;
}

void io_blend_pixel(const io_canvas *canvas, int x, int y, io_rgb colour, float opacity)
{
    if (opacity <= 0 || x < 0 || y < 0 || x >= canvas->width || y >= canvas->height)
        return;
    const uint8_t *old = canvas->rgb + y * canvas->stride + 3 * x;
    io_put_pixel(canvas, x, y,
                 opacity >= 1 ? colour : io_mix((io_rgb){old[0], old[1], old[2]}, colour, opacity));
}

void io_fill(const io_canvas *canvas, int x, int y, int width, int height, io_rgb colour)
{
    int right = bm_min(x + width, canvas->width), bottom = bm_min(y + height, canvas->height);
    for (int row = bm_max(y, 0); row < bottom; row++)
        for (int column = bm_max(x, 0); column < right; column++)
            io_put_pixel(canvas, column, row, colour);
}

void io_draw_line(const io_canvas *canvas, io_point from, io_point to, float thickness,
                  io_rgb colour)
{
    float reach = (thickness + 1) / 2;
    io_point along = {to.x - from.x, to.y - from.y};
    float inverse_square = 1 / fmaxf(along.x * along.x + along.y * along.y, 1e-6F);
    int left = (int)(fminf(from.x, to.x) - reach), right = (int)(fmaxf(from.x, to.x) + reach);
    int top = (int)(fminf(from.y, to.y) - reach), bottom = (int)(fmaxf(from.y, to.y) + reach);
    for (int y = top; y <= bottom; y++)
        for (int x = left; x <= right; x++) {
            io_point centre = {(float)x + 0.5F - from.x, (float)y + 0.5F - from.y};
            float share = (centre.x * along.x + centre.y * along.y) * inverse_square;
            share = share < 0 ? 0 : share > 1 ? 1 : share;
            io_point away = {centre.x - share * along.x, centre.y - share * along.y};
            float square = away.x * away.x + away.y * away.y;
            if (square < reach * reach)
                io_blend_pixel(canvas, x, y, colour, reach - sqrtf(square));
        }
}
