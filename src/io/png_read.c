/* PNG in. libpng's own conversion to grey depends on gamma chunks, so only samples are asked for.
 */
#include <errno.h>
#include <png.h>
#include <stdlib.h>

#include "io/decoder.h"
#include "io/orientation.h"
#include "io/png_bands.h"
#include "io/png_chunks.h"

typedef struct reader {
    io_input input;
    size_t position;
    io_sink *sink;
    png_structp png;
    png_infop info;
    uint8_t *rows;
} reader;

static void on_error(png_structp png, png_const_charp message)
{
    const reader *self = png_get_error_ptr(png);
    if (errno == ENOMEM) /* libpng's words for that vary, and some blame the file */
        io_fail_memory(self->sink->error, self->input.name);
    else
        io_set_error(self->sink->error, self->input.name,
                     "cannot decode this PNG (%s); copy or save it again", message);
    png_longjmp(png, 1);
}

/* What libpng only warns of leaves the pixels right. */
static void on_warning(png_structp png, png_const_charp message)
{
    (void)png;
    (void)message;
}

static void read_bytes(png_structp png, png_bytep bytes, size_t size)
{
    reader *self = png_get_io_ptr(png);
    if (size > self->input.size - self->position) {
        io_fail_truncated(self->sink->error, self->input.name);
        png_longjmp(png, 1);
    }
    memcpy(bytes, self->input.bytes + self->position, size);
    self->position += size;
}

static void read_header(reader *self)
{
    png_structp png = self->png;
    png_set_read_fn(png, self, read_bytes);
    /* bmatch's own limits, with their own message, follow. */
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    /* No ancillary chunk is needed, and the compressed ones could take any time. */
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, NULL, -1);
    png_read_info(png, self->info);
}

/* Returns the number of passes. */
static int ask_for_samples(const reader *self, io_raster *raster)
{
    png_structp png = self->png;
    if (png_get_color_type(png, self->info) == PNG_COLOR_TYPE_PALETTE)
        png_set_palette_to_rgb(png);
    else if (png_get_bit_depth(png, self->info) < 8)
        png_set_expand_gray_1_2_4_to_8(png);
    if (io_native_order() == IO_LITTLE_ENDIAN)
        png_set_swap(png);
    int passes = png_set_interlace_handling(png);
    png_read_update_info(png, self->info);
    raster->sample_size = png_get_bit_depth(png, self->info) / 8;
    raster->channels = png_get_channels(png, self->info);
    raster->colour = raster->channels >= 3;
    return passes;
}

/* Only an interlaced file needs all its rows in memory. */
static bool read_rows(reader *self, const io_raster *raster, int passes)
{
    size_t row_size = io_row_size(raster);
    self->rows = calloc(passes > 1 ? (size_t)raster->height : 1, row_size);
    if (!self->rows)
        return io_fail_memory(self->sink->error, self->input.name);
    for (int pass = 1; pass <= passes; pass++)
        for (int y = 0; y < raster->height; y++) {
            uint8_t *row = self->rows + (passes > 1 ? (size_t)y * row_size : 0);
            png_read_row(self->png, row, NULL);
            if (pass == passes)
                self->sink->put(self->sink, raster, 0, y, (int)raster->width, row);
        }
    png_read_end(self->png, NULL);
    return true;
}

static bool read_png(reader *self)
{
    if (setjmp(png_jmpbuf(self->png)))
        return false;
    read_header(self);
    io_raster raster = {.width = png_get_image_width(self->png, self->info),
                        .height = png_get_image_height(self->png, self->info)};
    if (!io_check_size(raster.width, raster.height, self->input.name, self->sink->error))
        return false;
    bool holds_samples = png_get_color_type(self->png, self->info) != PNG_COLOR_TYPE_PALETTE &&
                         png_get_bit_depth(self->png, self->info) >= 8;
    int passes = ask_for_samples(self, &raster);
    if (!self->sink->begin(self->sink, &raster))
        return false;
    return (holds_samples && passes == 1 && io_read_png_bands(&self->input, &raster, self->sink)) ||
           read_rows(self, &raster, passes);
}

/* The chunk may stand after the pixels. */
static int find_orientation(const io_input *input)
{
    for (io_chunk chunk = {0}; io_next_chunk(input, &chunk);)
        if (io_chunk_is(&chunk, "eXIf"))
            return io_exif_orientation(chunk.data, chunk.size);
    return 0;
}

bool io_decode_png(const io_input *input, io_sink *sink)
{
    sink->orientation = find_orientation(input);
    reader self = {.input = *input, .sink = sink};
    errno = 0;
    self.png = png_create_read_struct(PNG_LIBPNG_VER_STRING, &self, on_error, on_warning);
    self.info = png_create_info_struct(self.png);
    bool read = self.info ? read_png(&self) : io_fail_memory(sink->error, input->name);
    png_destroy_read_struct(&self.png, &self.info, NULL);
    free(self.rows);
    return read;
}
