/* render-samples FOLDER: writes the sample pairs, their truth and the sample clip. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "io/writers.h"
#include "trace.h"

enum {
    STEREO_WIDTH = 512,
    STEREO_HEIGHT = 320,
    MOTION_WIDTH = 352,
    MOTION_HEIGHT = 224,
    CLIP_WIDTH = 176, /* of each view */
    CLIP_HEIGHT = 110,
    CLIP_FRAMES = 5,
    MAX_PIXELS = STEREO_WIDTH * STEREO_HEIGHT
};

static const char *folder;
static io_error error;

static void require(bool done)
{
    if (done)
        return;
    fprintf(stderr, "render-samples: %s\n", error.text);
    exit(EXIT_FAILURE);
}

static io_output *begin(const char *name)
{
    char path[4096];
    require(snprintf(path, sizeof path, "%s/%s", folder, name) < (int)sizeof path ||
            io_fail(&error, folder, "the name is too long"));
    io_output *output = io_open_output(path, &error);
    require(output != NULL);
    return output;
}

static void finish(io_output *output, bool written)
{
    if (!written)
        io_discard_output(output);
    require(written && io_commit_outputs(&output, 1, &error));
}

static void write_view(const char *name, const shot *shot)
{
    static uint8_t rgb[3 * MAX_PIXELS];
    for (int i = 0; i < shot->width * shot->height; i++)
        render_pixel(shot, i % shot->width, i / shot->width, &rgb[3 * i]);
    io_picture picture = {.rgb = rgb, .width = shot->width, .height = shot->height};
    io_output *output = begin(name);
    finish(output, io_write_colour(output, IO_PNG, &picture, &error));
}

/* `format` is BMATCH_F32 for disparities and BMATCH_F32X2 for a flow. */
static void write_truth(const char *name, const char *mask_name, int format, const shot *from,
                        const shot *to)
{
    static float values[2 * MAX_PIXELS];
    static uint8_t visible[MAX_PIXELS];
    const int width = from->width, height = from->height;
    const bool flow = format == BMATCH_F32X2;
    float *next = values;
    for (int i = 0; i < width * height; i++) {
        displacement moved = follow_pixel(from, to, i % width, i / width);
        *next++ = (float)(flow ? moved.dx : -moved.dx);
        if (flow)
            *next++ = (float)moved.dy;
        visible[i] = moved.visible ? 255 : 0;
    }
    const io_encoding png = {.format = IO_PNG};
    bmatch_plane truth = {values, width * (flow ? 8 : 4), width, height, format, BMATCH_HOST};
    bmatch_plane mask = {visible, width, width, height, BMATCH_U8, BMATCH_HOST};
    io_output *output = begin(name);
    finish(output, (flow ? io_write_flow : io_write_disparity)(output, &png, &truth, &error));
    output = begin(mask_name);
    finish(output, io_write_grey(output, IO_PNG, &mask, &error));
}

/* In Middlebury's form. */
static void write_calibration(const char *name, const shot *shot)
{
    char matrix[128], text[512];
    snprintf(matrix, sizeof matrix, "[%g 0 %g; 0 %g %g; 0 0 1]", shot->focal,
             (shot->width - 1) / 2.0, shot->focal, (shot->height - 1) / 2.0);
    snprintf(text, sizeof text, "cam0=%s\ncam1=%s\ndoffs=0\nbaseline=%g\nwidth=%d\nheight=%d\n",
             matrix, matrix, 1000 * BASELINE, shot->width, shot->height);
    io_output *output = begin(name);
    finish(output, io_write(output, text, strlen(text), &error));
}

/* Both views side by side, as BT.601 limited-range 4:2:0. */
static bool write_clip_frame(io_output *output, double time)
{
    enum { WIDTH = 2 * CLIP_WIDTH, PIXELS = WIDTH * CLIP_HEIGHT };
    static uint8_t frame[PIXELS * 3 / 2];
    static double chroma[PIXELS / 2];
    const shot eyes[2] = {set_up_shot(CLIP_WIDTH, CLIP_HEIGHT, time, 0),
                          set_up_shot(CLIP_WIDTH, CLIP_HEIGHT, time, 1)};
    memset(chroma, 0, sizeof chroma);
    for (int i = 0; i < PIXELS; i++) {
        int x = i % WIDTH, y = i / WIDTH, quad = y / 2 * (WIDTH / 2) + x / 2;
        uint8_t rgb[3];
        render_pixel(&eyes[x / CLIP_WIDTH], x % CLIP_WIDTH, y, rgb);
        double luma = 0.299 * rgb[0] + 0.587 * rgb[1] + 0.114 * rgb[2];
        frame[i] = (uint8_t)(16.5 + luma * 219 / 255);
        chroma[quad] += (rgb[2] - luma) / 1.772 / 4;
        chroma[PIXELS / 4 + quad] += (rgb[0] - luma) / 1.402 / 4;
    }
    for (int i = 0; i < PIXELS / 2; i++)
        frame[PIXELS + i] = (uint8_t)(128.5 + chroma[i] * 224 / 255);
    return io_write(output, "FRAME\n", 6, &error) && io_write(output, frame, sizeof frame, &error);
}

static void write_clip(const char *name)
{
    char header[64];
    snprintf(header, sizeof header, "YUV4MPEG2 W%d H%d F5:1 Ip A1:1 C420jpeg\n", 2 * CLIP_WIDTH,
             CLIP_HEIGHT);
    io_output *output = begin(name);
    bool written = io_write(output, header, strlen(header), &error);
    for (int frame = 0; written && frame < CLIP_FRAMES; frame++)
        written = write_clip_frame(output, 1.5 * frame - 3);
    finish(output, written);
}

int main(int argc, char **argv)
{
    if (argc != 2) {
        fputs("usage: render-samples FOLDER\n", stderr);
        return 2;
    }
    folder = argv[1];
    const shot left = set_up_shot(STEREO_WIDTH, STEREO_HEIGHT, 0, 0);
    const shot right = set_up_shot(STEREO_WIDTH, STEREO_HEIGHT, 0, 1);
    write_view("left.png", &left);
    write_view("right.png", &right);
    write_truth("true-disparity.png", "stereo-mask.png", BMATCH_F32, &left, &right);
    write_calibration("calib.txt", &left);

    const shot a = set_up_shot(MOTION_WIDTH, MOTION_HEIGHT, 0, 0);
    const shot b = set_up_shot(MOTION_WIDTH, MOTION_HEIGHT, 1, 0);
    write_view("a.png", &a);
    write_view("b.png", &b);
    write_truth("true-flow.png", "motion-mask.png", BMATCH_F32X2, &a, &b);
    write_clip("clip.y4m");
    return EXIT_SUCCESS;
}
