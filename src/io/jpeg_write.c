/* JPEG out. Chroma keeps its full resolution, for the thin coloured lines of previews. */
#include <setjmp.h>
#include <stdio.h>

#include <jpeglib.h>

#include "io/encoder.h"

enum { QUALITY = 92, BUFFER_SIZE = 8192 };

typedef struct writer {
    struct jpeg_compress_struct jpeg;
    struct jpeg_error_mgr errors;
    struct jpeg_destination_mgr destination;
    jmp_buf escape;
    io_output *output;
    io_error *error;
    JOCTET buffer[BUFFER_SIZE];
} writer;

static void on_error(j_common_ptr jpeg)
{
    writer *self = jpeg->client_data;
    char message[JMSG_LENGTH_MAX];
    jpeg->err->format_message(jpeg, message);
    io_set_error(self->error, io_output_name(self->output), "cannot encode a JPEG: %s", message);
    longjmp(self->escape, 1);
}

static void start_buffer(j_compress_ptr jpeg)
{
    jpeg->dest->next_output_byte = ((writer *)jpeg->client_data)->buffer;
    jpeg->dest->free_in_buffer = BUFFER_SIZE;
}

static void write_buffer(writer *self, size_t size)
{
    if (!io_write(self->output, self->buffer, size, self->error))
        longjmp(self->escape, 1);
}

static boolean write_full_buffer(j_compress_ptr jpeg)
{
    write_buffer(jpeg->client_data, BUFFER_SIZE);
    start_buffer(jpeg);
    return TRUE;
}

static void write_last_buffer(j_compress_ptr jpeg)
{
    write_buffer(jpeg->client_data, BUFFER_SIZE - jpeg->dest->free_in_buffer);
}

static void compress(struct jpeg_compress_struct *jpeg, const io_rows *rows)
{
    jpeg->image_width = (JDIMENSION)rows->plane->width;
    jpeg->image_height = (JDIMENSION)rows->plane->height;
    jpeg->input_components = rows->channels;
    jpeg->in_color_space = rows->channels == 1 ? JCS_GRAYSCALE : JCS_RGB;
    jpeg_set_defaults(jpeg);
    jpeg_set_quality(jpeg, QUALITY, TRUE);
    jpeg->comp_info[0].h_samp_factor = jpeg->comp_info[0].v_samp_factor = 1;
    jpeg_start_compress(jpeg, TRUE);
    JSAMPARRAY row = jpeg->mem->alloc_sarray((j_common_ptr)jpeg, JPOOL_IMAGE,
                                             (JDIMENSION)io_encoded_size(rows), 1);
    for (int y = 0; y < rows->plane->height; y++) {
        io_encode_row(rows, y, row[0]);
        jpeg_write_scanlines(jpeg, row, 1);
    }
    jpeg_finish_compress(jpeg);
}

static bool write_guarded(writer *self, const io_rows *rows)
{
    if (setjmp(self->escape))
        return false;
    jpeg_create_compress(&self->jpeg);
    self->jpeg.dest = &self->destination;
    compress(&self->jpeg, rows);
    return true;
}

bool io_encode_jpeg(io_output *output, const io_rows *rows, io_error *error)
{
    writer self = {.output = output,
                   .error = error,
                   .destination = {.init_destination = start_buffer,
                                   .empty_output_buffer = write_full_buffer,
                                   .term_destination = write_last_buffer}};
    self.jpeg.client_data = &self;
    self.jpeg.err = jpeg_std_error(&self.errors);
    self.errors.error_exit = on_error;
    bool written = write_guarded(&self, rows);
    jpeg_destroy_compress(&self.jpeg);
    return written;
}
