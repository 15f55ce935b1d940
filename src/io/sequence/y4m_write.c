#include <string.h>

#include "base/plane.h"
#include "io/bytes.h"
#include "io/sequence/y4m.h"

/* Appends the header and the frame's marker, and returns room for the planes, or NULL. */
static uint8_t *begin_frame(const io_y4m_header *shape, const char *colour_space, size_t size,
                            io_text *header, io_text *frame)
{
    io_append_format(header, IO_Y4M_MAGIC " W%d H%d F%d:%d Ip A1:1 C%s XCOLORRANGE=%s\n",
                     shape->width, shape->height, shape->style.frames, shape->style.seconds,
                     colour_space, shape->style.full_range ? "FULL" : "LIMITED");
    io_append_string(frame, "FRAME\n");
    return (uint8_t *)io_extend_text(frame, size);
}

static void store_little_endian(const uint16_t *samples, size_t count, uint8_t *bytes)
{
    for (size_t i = 0; i < count; i++)
        io_put16(bytes + 2 * i, samples[i], IO_LITTLE_ENDIAN);
}

void io_encode_y4m_grey(const bmatch_plane *grey, io_video_style style, io_text *header,
                        io_text *frame)
{
    bool deep = grey->format == BMATCH_U16;
    size_t row_size = (size_t)grey->width << deep;
    io_y4m_header shape = {.width = grey->width, .height = grey->height, .style = style};
    uint8_t *out = begin_frame(&shape, deep ? "mono16" : "mono", row_size * (size_t)grey->height,
                               header, frame);
    for (int y = 0; out && y < grey->height; y++, out += row_size) {
        const void *row = BM_ROW(const char, grey, y);
        if (deep)
            store_little_endian(row, (size_t)grey->width, out);
        else
            memcpy(out, row, row_size);
    }
}

/* BT.601 with limited range, in 256ths. */
static void convert_luma(const uint8_t *rgb, size_t count, uint8_t *luma)
{
    for (size_t i = 0; i < count; i++, rgb += 3)
        luma[i] = (uint8_t)(16 + ((66 * rgb[0] + 129 * rgb[1] + 25 * rgb[2] + 128) >> 8));
}

/* From the sums of two by two pixels. */
static void convert_chroma_row(const uint8_t *upper, size_t width, uint8_t *cb, uint8_t *cr)
{
    enum { CENTRE = (128 << 10) + 512 };
    const uint8_t *lower = upper + 3 * width;
    for (size_t x = 0; x < width / 2; x++, upper += 6, lower += 6) {
        int red = upper[0] + upper[3] + lower[0] + lower[3];
        int green = upper[1] + upper[4] + lower[1] + lower[4];
        int blue = upper[2] + upper[5] + lower[2] + lower[5];
        cb[x] = (uint8_t)((CENTRE - 38 * red - 74 * green + 112 * blue) >> 10);
        cr[x] = (uint8_t)((CENTRE + 112 * red - 94 * green - 18 * blue) >> 10);
    }
}

void io_encode_y4m_picture(const io_picture *picture, io_video_style style, io_text *header,
                           io_text *frame)
{
    size_t width = (size_t)picture->width, pixels = width * (size_t)picture->height;
    io_y4m_header shape = {.width = picture->width, .height = picture->height, .style = style};
    shape.style.full_range = false;
    uint8_t *luma = begin_frame(&shape, "420jpeg", pixels + pixels / 2, header, frame);
    if (!luma)
        return;
    convert_luma(picture->rgb, pixels, luma);
    uint8_t *cb = luma + pixels, *cr = cb + pixels / 4;
    for (size_t y = 0; y < (size_t)picture->height / 2; y++)
        convert_chroma_row(picture->rgb + 6 * y * width, width, cb + y * (width / 2),
                           cr + y * (width / 2));
}
