/* Lets the Python tests call src/io.
 *
 * probe luma|rgb|mask|result FILE...
 *     prints, per file, a line "WIDTH HEIGHT FORMAT HAS-RGB" and the pixels, or "error MESSAGE".
 * probe CONTENT FILE WIDTH HEIGHT [OPTION]
 *     writes the pixels on standard input.
 * probe order
 *     prints the byte order of those pixels, which under an emulator need not be Python's. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/plane.h"
#include "io/image.h"
#include "io/input.h"
#include "io/preview.h"
#include "io/result.h"
#include "io/writers.h"

static bool is(const char *word, const char *other) { return strcmp(word, other) == 0; }

static void print_pixels(const bmatch_plane *plane, const uint8_t *rgb)
{
    printf("%d %d %d %d\n", plane->width, plane->height, plane->format, rgb != NULL);
    fwrite(plane->data, (size_t)plane->stride, (size_t)plane->height, stdout);
    if (rgb)
        fwrite(rgb, 3 * (size_t)plane->width, (size_t)plane->height, stdout);
}

/* One image serves all the files, as in a batch. */
static void read_file(const char *mode, const char *path, io_image *image)
{
    io_error error;
    bmatch_plane plane = {0};
    bool is_image = !is(mode, "result");
    bool read =
        is(mode, "result") ? io_read_result(path, &plane, &error)
        : is(mode, "mask")
            ? io_read_mask(path, image, &error)
            : io_read_image(path, is(mode, "rgb") ? IO_WITH_RGB : IO_LUMA_ONLY, image, &error);
    if (read)
        print_pixels(is_image ? &image->luma : &plane, is_image ? image->rgb : NULL);
    else
        printf("error %s\n", error.text);
    io_free_result(&plane);
}

/* The frame under the arrows is mid-grey, and `option` is the block's size. */
static bool draw_arrows(const bmatch_plane *vectors, const char *option, io_picture *picture,
                        io_error *error)
{
    int block = (int)strtol(option, NULL, 10);
    io_image frame = {0};
    bool drawn = io_resize_image(&frame, vectors->width * block, vectors->height * block, BMATCH_U8,
                                 IO_LUMA_ONLY, "frame", error);
    if (drawn) {
        memset(frame.luma.data, 128, frame.luma_capacity);
        io_arrows arrows = {&frame.luma, NULL, vectors, block, io_choose_motion_scale(vectors)};
        drawn = io_preview_arrows(&arrows, picture, error);
    }
    io_free_image(&frame);
    return drawn;
}

/* `option` is "LOW:HIGH", or empty. */
static bool draw_disparity(const bmatch_plane *map, const char *option, io_picture *picture,
                           io_error *error)
{
    io_colour_scale scale = io_choose_colour_scale(map);
    if (*option) {
        char *end;
        scale.low = strtof(option, &end);
        scale.high = strtof(end + 1, NULL);
    }
    printf("%g %g\n", scale.low, scale.high);
    return io_preview_disparity(map, scale, picture, error);
}

static bool write_preview(const char *style, io_output *output, io_format format,
                          const bmatch_plane *plane, const char *option, io_error *error)
{
    io_picture picture = {0};
    bool drawn = is(style, "preview") ? draw_disparity(plane, option, &picture, error)
                 : is(style, "arrows")
                     ? draw_arrows(plane, option, &picture, error)
                     : io_preview_wheel(plane, io_choose_motion_scale(plane), &picture, error);
    bool written = drawn && io_write_picture(output, format, &picture, error);
    io_free_picture(&picture);
    return written;
}

/* For results, `option` is "half", "fit", "strays" or a PNG scale. */
static bool write_content(const char *content, io_output *output, const bmatch_plane *plane,
                          const char *option, io_error *error)
{
    io_encoding encoding = {io_format_of_path(io_output_name(output)), .half = is(option, "half")};
    if (is(option, "fit"))
        encoding.png_scale = io_png_scale_for(io_span_of(plane));
    int64_t strays;
    encoding.strays = is(option, "strays") ? &strays : NULL;
    io_parse_png_scale(option, &encoding.png_scale);
    if (is(content, "disparity"))
        return io_write_disparity(output, &encoding, plane, error);
    if (is(content, "flow"))
        return io_write_flow(output, &encoding, plane, error);
    if (is(content, "grey8") || is(content, "grey16"))
        return io_write_grey(output, encoding.format, plane, error);
    if (is(content, "cloud")) /* a row of three floats per point; their bytes are the colours too */
        return io_write_cloud(output, plane->data, plane->data, (size_t)plane->height, error);
    if (!is(content, "depth"))
        return write_preview(content, output, encoding.format, plane, option, error);
    int64_t too_far;
    bool written = io_write_depth(output, &encoding, plane, &too_far, error);
    printf("%lld\n", (long long)too_far);
    return written;
}

static int format_for(const char *content)
{
    if (is(content, "flow") || is(content, "wheel") || is(content, "arrows"))
        return BMATCH_F32X2;
    return is(content, "grey8") ? BMATCH_U8 : is(content, "grey16") ? BMATCH_U16 : BMATCH_F32;
}

/* The rows may be longer than the width, to test strides. */
static bool write_file(char **arguments, io_error *error)
{
    io_input input;
    if (!io_load_input("-", 1 << 30, &input, error))
        return false;
    int width = (int)strtol(arguments[2], NULL, 10), height = (int)strtol(arguments[3], NULL, 10);
    bmatch_plane plane = {(void *)input.bytes,
                          (ptrdiff_t)input.size / height,
                          width,
                          height,
                          format_for(arguments[0]),
                          BMATCH_HOST};
    io_output *output = io_open_output(arguments[1], error);
    bool written =
        output &&
        write_content(arguments[0], output, &plane, arguments[4] ? arguments[4] : "", error) &&
        io_commit_outputs(&output, 1, error);
    io_discard_output(output);
    io_free_input(&input);
    return written;
}

int main(int count, char **arguments)
{
    const char *mode = count > 1 ? arguments[1] : "";
    if (is(mode, "luma") || is(mode, "rgb") || is(mode, "mask") || is(mode, "result")) {
        io_image image = {0};
        for (int i = 2; i < count; i++)
            read_file(mode, arguments[i], &image);
        io_free_image(&image);
        return 0;
    }
    if (is(mode, "order"))
        return putchar(*(const uint8_t *)&(uint16_t){1} ? '<' : '>') == EOF;
    io_error error = {.text = "too few arguments"};
    if (count >= 5 && write_file(arguments + 1, &error))
        return 0;
    fprintf(stderr, "%s\n", error.text);
    return 1;
}
