/* Motion as Middlebury's colours, or as arrows in those hues. */
#include <math.h>
#include <stdio.h>

#include "base/plane.h"
#include "io/luma.h"
#include "io/preview.h"
#include "io/preview/canvas.h"

#define WHITE ((io_rgb){255, 255, 255})
#define BLACK ((io_rgb){0, 0, 0})

/* How much darker a vector past the scale is; how pale an arrow is; how dim the frame under it. */
#define EXCESS_DARKENING 0.25F
#define ARROW_PALENESS 0.3F
#define FRAME_BRIGHTNESS 0.55F

/* In dots. An arrow of the scale's length spans the distance between arrows. */
enum { LEGEND_HEIGHT = 44, MARGIN = 8, WHEEL_RADIUS = 18, MIN_ARROW_PITCH = 16 };
enum { MAX_ARROWS_ACROSS = 120, MAX_ARROW_PITCHES = 3 };

/* The wheel of Baker et al., "A Database and Evaluation Methodology for Optical Flow": from red,
 * which is rightward, clockwise on the screen, with more steps where the eye sees more. */
static const struct {
    io_rgb colour;
    float step;
} hues[] = {{{255, 0, 0}, 0},  {{255, 255, 0}, 15}, {{0, 255, 0}, 21}, {{0, 255, 255}, 25},
            {{0, 0, 255}, 36}, {{255, 0, 255}, 49}, {{255, 0, 0}, 55}};

enum { LAST_STEP = 54 };

static float length_of(io_point vector) { return sqrtf(vector.x * vector.x + vector.y * vector.y); }

static io_rgb hue_of(io_point vector)
{
    float turn = atan2f(vector.y, vector.x) / (2 * (float)M_PI);
    float step = (turn < 0 ? turn + 1 : turn) * LAST_STEP;
    int i = 0;
    while (step > hues[i + 1].step)
        i++;
    return io_mix(hues[i].colour, hues[i + 1].colour,
                  (step - hues[i].step) / (hues[i + 1].step - hues[i].step));
}

static io_rgb wheel_colour(io_point vector, float scale)
{
    float share = length_of(vector) / scale;
    if (!isfinite(share))
        return IO_UNKNOWN_COLOUR;
    return share <= 1 ? io_mix(WHITE, hue_of(vector), share)
                      : io_mix(hue_of(vector), BLACK, EXCESS_DARKENING);
}

static io_point vector_at(const bmatch_plane *vectors, int x, int y)
{
    const float *vector = BM_ROW(float, vectors, y) + 2 * x;
    return (io_point){vector[0], vector[1]};
}

/* Returns the left edge of the room beside it. */
static int draw_wheel(const io_canvas *legend)
{
    int radius = WHEEL_RADIUS * legend->zoom, margin = MARGIN * legend->zoom;
    for (int y = -radius - 1; y <= radius; y++)
        for (int x = -radius - 1; x <= radius; x++) {
            io_point vector = {(float)x + 0.5F, (float)y + 0.5F};
            float length = length_of(vector);
            io_blend_pixel(legend, margin + radius + x, legend->height / 2 + y,
                           wheel_colour(vector, fmaxf((float)radius, length)),
                           (float)radius + 0.5F - length);
        }
    return 2 * (margin + radius);
}

static void draw_length(const io_canvas *legend, int x, const char *before, float length)
{
    char text[64];
    snprintf(text, sizeof text, "%s%g px", before, length);
    io_draw_text(legend, x, (legend->height - (IO_FONT_HEIGHT - 2) * legend->zoom) / 2, text);
}

bool io_preview_wheel(const bmatch_plane *flow, float scale, io_picture *picture, io_error *error)
{
    io_canvas field, legend;
    if (!io_begin_preview(picture, flow->width, flow->height, LEGEND_HEIGHT, &field, &legend,
                          error))
        return false;
    for (int y = 0; y < flow->height; y++) {
        /* Neighbours mostly share their vector, and an arc tangent is slow. */
        io_point last = {NAN, NAN};
        io_rgb colour = IO_UNKNOWN_COLOUR;
        for (int x = 0; x < flow->width; x++) {
            io_point vector = vector_at(flow, x, y);
            if (vector.x != last.x || vector.y != last.y)
                colour = wheel_colour(vector, scale);
            last = vector;
            io_put_pixel(&field, x, y, colour);
        }
    }
    draw_length(&legend, draw_wheel(&legend), "at the rim, ", scale);
    return true;
}

static uint8_t dimmed(int value) { return (uint8_t)(value * (int)(FRAME_BRIGHTNESS * 256) >> 8); }

static void draw_frame(io_canvas canvas, const io_arrows *arrows)
{
    const bmatch_plane *frame = arrows->frame;
    int shift = arrows->rgb ? 0 : io_excess_bits(frame);
    for (int y = 0; y < canvas.height; y++) {
        if (arrows->rgb) {
            const uint8_t *colours = arrows->rgb + 3 * (ptrdiff_t)y * canvas.width;
            for (int i = 0; i < 3 * canvas.width; i++)
                canvas.rgb[y * canvas.stride + i] = dimmed(colours[i]);
            continue;
        }
        for (int x = 0; x < canvas.width; x++) {
            uint8_t grey =
                dimmed(frame->format == BMATCH_U8 ? BM_ROW(uint8_t, frame, y)[x]
                                                  : BM_ROW(uint16_t, frame, y)[x] >> shift);
            io_put_pixel(&canvas, x, y, (io_rgb){grey, grey, grey});
        }
    }
}

/* A short arrow loses its head, down to a dot. */
static void draw_arrow(const io_canvas *canvas, io_point tail, io_point arrow, float pitch,
                       io_rgb colour)
{
    float length = length_of(arrow),
          thickness = fmaxf(1.1F, fminf(pitch / 16, 1.6F * (float)canvas->zoom));
    io_point tip = {tail.x + arrow.x, tail.y + arrow.y};
    io_draw_line(canvas, tail, tip, thickness, colour);
    if (length < 2 * thickness)
        return;
    float head = fminf(0.45F, 3.5F * thickness / length);
    for (int side = -1; side <= 1; side += 2) {
        float spread = 0.55F * (float)side;
        io_point barb = {tip.x - head * (arrow.x + spread * arrow.y),
                         tip.y - head * (arrow.y - spread * arrow.x)};
        io_draw_line(canvas, barb, tip, thickness, colour);
    }
}

/* The middle of a block, which may be a partial one. */
static float block_centre(int index, int block, int size)
{
    return (float)(index * block + bm_min((index + 1) * block, size)) / 2;
}

static void draw_vector(const io_canvas *canvas, const io_arrows *arrows, int x, int y, float pitch)
{
    io_point vector = vector_at(arrows->vectors, x, y);
    float length = length_of(vector);
    if (!isfinite(length))
        return;
    float gain = pitch / fmaxf(arrows->scale, length / MAX_ARROW_PITCHES);
    io_point tail = {block_centre(x, arrows->block, canvas->width),
                     block_centre(y, arrows->block, canvas->height)};
    draw_arrow(canvas, tail, (io_point){gain * vector.x, gain * vector.y}, pitch,
               length * gain < 1 ? IO_TEXT_COLOUR : io_mix(hue_of(vector), WHITE, ARROW_PALENESS));
}

bool io_preview_arrows(const io_arrows *arrows, io_picture *picture, io_error *error)
{
    io_canvas frame, legend;
    if (!io_begin_preview(picture, arrows->frame->width, arrows->frame->height, LEGEND_HEIGHT,
                          &frame, &legend, error))
        return false;
    draw_frame(frame, arrows);
    /* Small blocks share an arrow, which would not be legible otherwise. */
    int step =
        bm_divide_up(bm_max(MIN_ARROW_PITCH, frame.width / MAX_ARROWS_ACROSS), arrows->block);
    int pitch = step * arrows->block;
    for (int y = 0; y < arrows->vectors->height; y += step)
        for (int x = 0; x < arrows->vectors->width; x += step)
            draw_vector(&frame, arrows, x, y, (float)pitch);

    int left = draw_wheel(&legend);
    draw_arrow(&legend, (io_point){(float)left, (float)legend.height / 2},
               (io_point){(float)pitch, 0}, (float)pitch, IO_TEXT_COLOUR);
    draw_length(&legend, left + pitch + MARGIN * legend.zoom, "", arrows->scale);
    return true;
}
