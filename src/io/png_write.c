/* PNG out, for speed before size: one cheap filter for all rows, and the fastest compression. */
#include <errno.h>
#include <png.h>

#include "io/png_strips.h"

typedef struct writer {
    io_output *output;
    const io_rows *rows;
    io_error *error;
    png_structp png;
    png_infop info;
    io_strips strips;
} writer;

static void on_error(png_structp png, png_const_charp message)
{
    const writer *self = png_get_error_ptr(png);
    if (errno == ENOMEM) /* libpng's words for that vary */
        io_fail_memory(self->error, io_output_name(self->output));
    else
        io_set_error(self->error, io_output_name(self->output), "cannot encode a PNG: %s", message);
    png_longjmp(png, 1);
}

static void write_bytes(png_structp png, png_bytep bytes, size_t size)
{
    const writer *self = png_get_io_ptr(png);
    if (!io_write(self->output, bytes, size, self->error))
        png_longjmp(png, 1);
}

static void flush_nothing(png_structp png) { (void)png; }

/* A chunk for each strip. The first also has the stream's head, and the last its tail. */
static void write_pixels(writer *self)
{
    const io_strips *strips = &self->strips;
    uint8_t head[IO_ZLIB_HEAD_SIZE], tail[IO_ZLIB_TAIL_SIZE];
    io_put_zlib_head(head);
    io_put_zlib_tail(tail, strips->pieces, strips->count);
    for (int i = 0; i < strips->count; i++) {
        size_t head_size = i == 0 ? sizeof head : 0;
        size_t tail_size = i + 1 == strips->count ? sizeof tail : 0;
        size_t size = strips->pieces[i].deflated_size;
        png_write_chunk_start(self->png, (png_const_bytep) "IDAT",
                              (png_uint_32)(head_size + size + tail_size));
        png_write_chunk_data(self->png, head, head_size);
        png_write_chunk_data(self->png, strips->deflated[i], size);
        png_write_chunk_data(self->png, tail, tail_size);
        png_write_chunk_end(self->png);
    }
    png_write_chunk(self->png, (png_const_bytep) "IEND", NULL, 0);
}

static void write_header(writer *self, const char *note)
{
    const io_rows *rows = self->rows;
    png_set_write_fn(self->png, self, write_bytes, flush_nothing);
    png_set_IHDR(self->png, self->info, (png_uint_32)rows->plane->width,
                 (png_uint_32)rows->plane->height, 8 * rows->sample_size,
                 rows->channels == 1 ? PNG_COLOR_TYPE_GRAY : PNG_COLOR_TYPE_RGB, PNG_INTERLACE_NONE,
                 PNG_COMPRESSION_TYPE_BASE, PNG_FILTER_TYPE_BASE);
    png_text text = {PNG_TEXT_COMPRESSION_NONE, IO_PNG_KEYWORD, .text = (png_charp)note};
    if (note)
        png_set_text(self->png, self->info, &text, 1);
    png_write_info(self->png, self->info);
}

static bool write_png(writer *self, const char *note)
{
    if (setjmp(png_jmpbuf(self->png)))
        return false;
    write_header(self, note);
    write_pixels(self);
    return true;
}

bool io_encode_png(io_output *output, const io_rows *rows, const char *note, io_error *error)
{
    writer self = {.output = output, .rows = rows, .error = error};
    errno = 0;
    /* A warning is an error here: it could mean that the text chunk is missing. */
    self.png = png_create_write_struct(PNG_LIBPNG_VER_STRING, &self, on_error, on_error);
    self.info = png_create_info_struct(self.png);
    bool written = self.info && io_compress_strips(rows, &self.strips)
                       ? write_png(&self, note)
                       : io_fail_memory(error, io_output_name(output));
    png_destroy_write_struct(&self.png, &self.info);
    io_free_strips(&self.strips);
    return written;
}
