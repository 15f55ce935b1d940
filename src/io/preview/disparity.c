/* A disparity map in colours, above a labelled bar. */
#include <math.h>
#include <stdio.h>

#include "base/plane.h"
#include "io/preview.h"
#include "io/preview/canvas.h"
#include "io/preview/scales.h"

/* Even steps in Oklab: lightness rises from 0.27 to 0.96 while the hue turns from blue through
 * purple and orange to yellow. So nearer is lighter, also in grey print and to colour-blind eyes.
 */
static const io_rgb anchors[] = {{4, 33, 91},    {34, 36, 112},  {61, 38, 130},   {88, 38, 143},
                                 {118, 37, 150}, {145, 43, 147}, {171, 50, 140},  {196, 58, 129},
                                 {219, 69, 115}, {238, 85, 98},  {251, 107, 82},  {255, 134, 75},
                                 {255, 160, 80}, {255, 183, 91}, {255, 206, 102}, {255, 228, 103},
                                 {249, 251, 112}};

enum { SHADES_PER_ANCHOR = 32, SHADES = (BM_COUNT(anchors) - 1) * SHADES_PER_ANCHOR + 1 };

/* The legend, in dots. */
enum { LEGEND_HEIGHT = 32, MARGIN = 8, BAR_TOP = 6, BAR_HEIGHT = 9, TICK = 3, LABEL_PITCH = 44 };

typedef struct palette {
    io_rgb shades[SHADES];
} palette;

static void mix_palette(palette *colours)
{
    for (int i = 0; i < SHADES - 1; i++) {
        const io_rgb *anchor = &anchors[i / SHADES_PER_ANCHOR];
        colours->shades[i] =
            io_mix(anchor[0], anchor[1], (float)(i % SHADES_PER_ANCHOR) / SHADES_PER_ANCHOR);
    }
    colours->shades[SHADES - 1] = anchors[BM_COUNT(anchors) - 1];
}

/* `share` is 0 at the low end and 1 at the high one. */
static io_rgb shade_at(const palette *colours, float share)
{
    share = share > 0 ? share : 0;
    share = share < 1 ? share : 1;
    return colours->shades[(int)(share * (SHADES - 1) + 0.5F)];
}

static void draw_map(io_canvas canvas, const bmatch_plane *disparity, io_colour_scale scale,
                     const palette *colours)
{
    float inverse_length = 1 / (scale.high - scale.low);
    for (int y = 0; y < canvas.height; y++) {
        const float *row = BM_ROW(float, disparity, y);
        for (int x = 0; x < canvas.width; x++)
            io_put_pixel(&canvas, x, y,
                         isfinite(row[x]) ? shade_at(colours, (row[x] - scale.low) * inverse_length)
                                          : IO_UNKNOWN_COLOUR);
    }
}

static void draw_ticks(const io_canvas *legend, int left, int width, io_colour_scale scale)
{
    int zoom = legend->zoom, top = (BAR_TOP + BAR_HEIGHT) * zoom;
    double length = scale.high - scale.low;
    double step = io_round_step(length * LABEL_PITCH * zoom / width);
    double first = ceil(scale.low / step);
    for (int i = 0; i < width && (first + i) * step <= scale.high + step / 1000; i++) {
        double value = (first + i) * step;
        int x = left + (int)((value - scale.low) / length * (width - zoom) + 0.5);
        char label[32];
        snprintf(label, sizeof label, "%g", value);
        io_fill(legend, x, top, zoom, TICK * zoom, IO_TEXT_COLOUR);
        io_draw_text(legend, x + (zoom - io_text_width(legend, label)) / 2, top + (TICK + 2) * zoom,
                     label);
    }
}

/* Returns the left edge of what it drew. */
static int draw_unknown_key(const io_canvas *legend)
{
    int zoom = legend->zoom, side = BAR_HEIGHT * zoom, top = BAR_TOP * zoom;
    int text_width = io_text_width(legend, "unknown");
    int left = legend->width - MARGIN * zoom - text_width, key = left + (text_width - side) / 2;
    io_fill(legend, key, top, side, side, IO_TEXT_COLOUR);
    io_fill(legend, key + zoom, top + zoom, side - 2 * zoom, side - 2 * zoom, IO_UNKNOWN_COLOUR);
    io_draw_text(legend, left, top + side + (TICK + 2) * zoom, "unknown");
    return left;
}

static void draw_legend(const io_canvas *legend, io_colour_scale scale, const palette *colours)
{
    int zoom = legend->zoom, margin = MARGIN * zoom;
    io_draw_text(legend, margin, (BAR_TOP + 1) * zoom, "disparity");
    io_draw_text(legend, margin, (BAR_TOP + BAR_HEIGHT + TICK + 2) * zoom, "in px");
    int left = 2 * margin + io_text_width(legend, "disparity");
    int width = draw_unknown_key(legend) - 5 * margin / 2 - left;
    for (int x = 0; x < width; x++)
        io_fill(legend, left + x, BAR_TOP * zoom, 1, BAR_HEIGHT * zoom,
                shade_at(colours, (float)x / (float)(width - 1)));
    draw_ticks(legend, left, width, scale);
}

bool io_preview_disparity(const bmatch_plane *disparity, io_colour_scale scale, io_picture *picture,
                          io_error *error)
{
    io_canvas map, legend;
    if (!io_begin_preview(picture, disparity->width, disparity->height, LEGEND_HEIGHT, &map,
                          &legend, error))
        return false;
    if (scale.high <= scale.low)
        scale.high = scale.low + 1;
    palette colours;
    mix_palette(&colours);
    draw_map(map, disparity, scale, &colours);
    draw_legend(&legend, scale, &colours);
    return true;
}
