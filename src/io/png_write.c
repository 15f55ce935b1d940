/* PNG out, for speed before size: one cheap filter for all rows, and the fastest compression. */
#include <errno.h>
#include <png.h>
#include <stdlib.h>

#include "io/encoder.h"

#ifdef HAVE_LIBDEFLATE
#include <libdeflate.h>
#endif

enum { COMPRESSION_LEVEL = 1, MAX_CHUNK_SIZE = 1 << 20 };

typedef struct writer {
    io_output *output;
    const io_rows *rows;
    io_error *error;
    png_structp png;
    png_infop info;
    uint8_t *scratch;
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

static uint8_t *allocate_scratch(writer *self, size_t size)
{
    self->scratch = malloc(size);
    if (!self->scratch)
        png_error(self->png, "out of memory");
    return self->scratch;
}

#ifdef HAVE_LIBDEFLATE

static void subtract_row(uint8_t *restrict row, const uint8_t *restrict above, size_t size)
{
    for (size_t i = 0; i < size; i++)
        row[i] = (uint8_t)(row[i] - above[i]);
}

/* PNG's filter "Up". From the bottom, so that the row above is still unfiltered. */
static void filter_rows(const io_rows *rows, uint8_t *filtered, size_t stride)
{
    int last = rows->plane->height - 1;
    uint8_t *row = filtered + (size_t)last * stride;
    io_encode_row(rows, last, row + 1);
    for (int y = last; y > 0; y--, row -= stride) {
        row[0] = PNG_FILTER_VALUE_UP;
        io_encode_row(rows, y - 1, row - stride + 1);
        subtract_row(row + 1, row - stride + 1, stride - 1);
    }
    row[0] = PNG_FILTER_VALUE_NONE;
}

static void write_pixels(writer *self)
{
    size_t stride = 1 + io_encoded_size(self->rows);
    size_t size = stride * (size_t)self->rows->plane->height;
    size_t bound = libdeflate_zlib_compress_bound(NULL, size);
    uint8_t *filtered = allocate_scratch(self, size + bound), *deflated = filtered + size;
    filter_rows(self->rows, filtered, stride);
    struct libdeflate_compressor *compressor = libdeflate_alloc_compressor(COMPRESSION_LEVEL);
    if (!compressor)
        png_error(self->png, "out of memory");
    size = libdeflate_zlib_compress(compressor, filtered, size, deflated, bound);
    libdeflate_free_compressor(compressor);
    for (size_t at = 0; at < size; at += MAX_CHUNK_SIZE)
        png_write_chunk(self->png, (png_const_bytep) "IDAT", deflated + at,
                        size - at < MAX_CHUNK_SIZE ? size - at : MAX_CHUNK_SIZE);
    png_write_chunk(self->png, (png_const_bytep) "IEND", NULL, 0);
}

#else

enum { ZLIB_RUN_LENGTH_STRATEGY = 3 };

static void write_pixels(writer *self)
{
    png_set_filter(self->png, PNG_FILTER_TYPE_BASE, PNG_FILTER_UP);
    png_set_compression_level(self->png, COMPRESSION_LEVEL);
    png_set_compression_strategy(self->png, ZLIB_RUN_LENGTH_STRATEGY);
    uint8_t *row = allocate_scratch(self, io_encoded_size(self->rows));
    for (int y = 0; y < self->rows->plane->height; y++) {
        io_encode_row(self->rows, y, row);
        png_write_row(self->png, row);
    }
    png_write_end(self->png, NULL);
}

#endif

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
    bool written =
        self.info ? write_png(&self, note) : io_fail_memory(error, io_output_name(output));
    png_destroy_write_struct(&self.png, &self.info);
    free(self.scratch);
    return written;
}
