/* Grey images, 8-bit maps and pictures. */
#include "io/encoder.h"
#include "io/luma.h"
#include "io/writers.h"

static void copy_bytes(const io_rows *rows, const void *source, uint8_t *encoded)
{
    memcpy(encoded, source, io_encoded_size(rows));
}

static void encode_words(const io_rows *rows, const void *source, uint8_t *restrict encoded)
{
    io_byte_order order = *(const io_byte_order *)rows->state;
    for (ptrdiff_t x = 0, width = rows->plane->width; x < width; x++)
        io_put16(encoded + 2 * x, ((const uint16_t *)source)[x], order);
}

static void encode_top_bits(const io_rows *rows, const void *source, uint8_t *restrict encoded)
{
    int shift = *(const int *)rows->state;
    for (int x = 0, width = rows->plane->width; x < width; x++)
        encoded[x] = (uint8_t)(((const uint16_t *)source)[x] >> shift);
}

bool io_write_grey(io_output *output, io_format format, const bmatch_plane *grey, io_error *error)
{
    if (!io_format_holds(format, IO_GREY))
        return io_fail_format(output, IO_GREY, error);
    bool wide = grey->format == BMATCH_U16;
    if (format == IO_JPEG) {
        int shift = io_excess_bits(grey);
        return io_encode_jpeg(
            output, &(io_rows){wide ? encode_top_bits : copy_bytes, grey, 1, 1, &shift}, error);
    }
    io_byte_order order = format == IO_NPY ? IO_LITTLE_ENDIAN : IO_BIG_ENDIAN;
    io_rows rows = {wide ? encode_words : copy_bytes, grey, wide ? 2 : 1, 1, &order};
    return format == IO_PNG   ? io_encode_png(output, &rows, "image", error)
           : format == IO_PGM ? io_encode_pnm(output, &rows, error)
                              : io_encode_npy(output, &rows, wide ? "<u2" : "|u1", error);
}

static bool write_rgb(io_output *output, io_format format, const io_picture *picture,
                      const char *note, io_error *error)
{
    if (!io_format_holds(format, IO_PICTURE))
        return io_fail_format(output, IO_PICTURE, error);
    bmatch_plane plane = {.data = picture->rgb,
                          .stride = 3 * (ptrdiff_t)picture->width,
                          .width = picture->width,
                          .height = picture->height};
    io_rows rows = {copy_bytes, &plane, 1, 3, NULL};
    return format == IO_PNG    ? io_encode_png(output, &rows, note, error)
           : format == IO_JPEG ? io_encode_jpeg(output, &rows, error)
                               : io_encode_pnm(output, &rows, error);
}

bool io_write_colour(io_output *output, io_format format, const io_picture *image, io_error *error)
{
    return write_rgb(output, format, image, "image", error);
}

bool io_write_picture(io_output *output, io_format format, const io_picture *picture,
                      io_error *error)
{
    return write_rgb(output, format, picture, "preview", error);
}
