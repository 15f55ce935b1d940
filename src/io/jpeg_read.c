/* JPEG in. The luma of a YCbCr file is its own Y, which needs no chroma decoded. */
#include <setjmp.h>
#include <stdio.h>

#include <jpeglib.h>

#include <jerror.h>

#include "io/decoder.h"
#include "io/orientation.h"
#include "io/signature.h"

/* Each scan is a pass over the whole image. Encoders write about ten. */
enum { MAX_SCANS = 200, EXIF_MARKER = JPEG_APP0 + 1 };

typedef struct reader {
    struct jpeg_decompress_struct jpeg;
    struct jpeg_error_mgr errors;
    struct jpeg_progress_mgr progress;
    jmp_buf escape;
    const io_input *input;
    io_sink *sink;
    bool notices_lost_data; /* even without the end marker */
} reader;

static void on_error(j_common_ptr jpeg)
{
    reader *self = jpeg->client_data;
    io_error *error = self->sink->error;
    const char *name = self->input->name;
    int code = jpeg->err->msg_code;
    char message[JMSG_LENGTH_MAX];
    jpeg->err->format_message(jpeg, message);
    if (code == JWRN_JPEG_EOF || code == JWRN_HIT_MARKER) {
        io_fail_truncated(error, name);
    } else if (code == JERR_OUT_OF_MEMORY) {
        io_fail_memory(error, name);
    } else if (code == JERR_BAD_PRECISION) {
        io_set_error(error, name,
                     "a %d-bit JPEG, and bmatch reads only 8-bit ones; convert it: "
                     "ffmpeg -i FILE new.png",
                     jpeg->err->msg_parm.i[0]);
    } else if (code == JERR_SOF_UNSUPPORTED) {
        io_fail_convertible(error, name, "a lossless or hierarchical JPEG");
    } else {
        io_set_error(error, name, "cannot decode this JPEG (%s); copy or save it again", message);
    }
    longjmp(self->escape, 1);
}

/* libjpeg only warns of lost data, and paints it grey. Levels from 0 up are traces. */
static void on_message(j_common_ptr jpeg, int level)
{
    const reader *self = jpeg->client_data;
    int code = jpeg->err->msg_code;
    bool harmless = code == JWRN_ADOBE_XFORM || code == JWRN_EXTRANEOUS_DATA ||
                    code == JWRN_JFIF_MAJOR || code == JWRN_NOT_SEQUENTIAL ||
                    (code == JWRN_JPEG_EOF && self->notices_lost_data);
    if (level < 0 && !harmless)
        on_error(jpeg);
}

static void limit_scans(j_common_ptr jpeg)
{
    reader *self = jpeg->client_data;
    if (self->jpeg.input_scan_number <= MAX_SCANS)
        return;
    io_set_error(self->sink->error, self->input->name,
                 "past the limit of %d scans in a JPEG; rewrite it: jpegtran FILE > new.jpg",
                 MAX_SCANS);
    longjmp(self->escape, 1);
}

static void read_header(reader *self)
{
    struct jpeg_decompress_struct *jpeg = &self->jpeg;
    self->notices_lost_data = false;
    jpeg_mem_src(jpeg, self->input->bytes, (unsigned long)self->input->size);
    jpeg_read_header(jpeg, TRUE);
    self->notices_lost_data = !jpeg->arith_code && !jpeg_has_multiple_scans(jpeg);
    for (jpeg_saved_marker_ptr marker = jpeg->marker_list; marker; marker = marker->next)
        if (self->sink->orientation == 0)
            self->sink->orientation = io_exif_orientation(marker->data, marker->data_length);
}

static io_raster ask_for_samples(struct jpeg_decompress_struct *jpeg, bool grey)
{
    bool inks = jpeg->jpeg_color_space == JCS_CMYK || jpeg->jpeg_color_space == JCS_YCCK;
    jpeg->out_color_space = grey ? JCS_GRAYSCALE : inks ? JCS_CMYK : JCS_RGB;
    return (io_raster){jpeg->image_width, jpeg->image_height, 1, grey ? 1 : inks ? 4 : 3, !grey};
}

/* Adobe's files store 255 for no ink. */
static void inks_to_rgb(uint8_t *pixel, int count, bool adobe)
{
    unsigned flip = adobe ? 0 : 255;
    for (int x = 0; x < count; x++, pixel += 4)
        for (int c = 0; c < 3; c++)
            pixel[c] = (uint8_t)io_stretch(pixel[c] ^ flip, 255, pixel[3] ^ flip);
}

static void read_rows(reader *self, const io_raster *raster)
{
    struct jpeg_decompress_struct *jpeg = &self->jpeg;
    jpeg_start_decompress(jpeg);
    JSAMPARRAY row = jpeg->mem->alloc_sarray((j_common_ptr)jpeg, JPOOL_IMAGE,
                                             (JDIMENSION)io_row_size(raster), 1);
    for (int y = 0; y < raster->height; y++) {
        jpeg_read_scanlines(jpeg, row, 1);
        if (jpeg->out_color_space == JCS_CMYK)
            inks_to_rgb(row[0], (int)raster->width, jpeg->saw_Adobe_marker);
        self->sink->put(self->sink, raster, 0, y, (int)raster->width, row[0]);
    }
    /* Nothing after the last row matters. */
    jpeg_abort_decompress(jpeg);
}

static bool read_image(reader *self)
{
    read_header(self);
    J_COLOR_SPACE space = self->jpeg.jpeg_color_space;
    bool grey = space == JCS_GRAYSCALE || (space == JCS_YCbCr && !self->sink->wants_rgb);
    io_raster raster = ask_for_samples(&self->jpeg, grey);
    if (!io_begin_raster(self->sink, &raster, self->input->name))
        return false;
    read_rows(self, &raster);
    if (space == JCS_YCbCr && !grey) { /* the luma must not depend on whether colour is wanted */
        read_header(self);
        raster = ask_for_samples(&self->jpeg, true);
        read_rows(self, &raster);
    }
    return true;
}

static bool read_guarded(reader *self)
{
    if (setjmp(self->escape))
        return false;
    jpeg_create_decompress(&self->jpeg);
    self->jpeg.progress = &self->progress;
    jpeg_save_markers(&self->jpeg, EXIF_MARKER, 0xffff);
    return read_image(self);
}

bool io_decode_jpeg(const io_input *input, io_sink *sink)
{
    reader self = {.input = input, .sink = sink, .progress.progress_monitor = limit_scans};
    self.jpeg.client_data = &self;
    self.jpeg.err = jpeg_std_error(&self.errors);
    self.errors.error_exit = on_error;
    self.errors.emit_message = on_message;
    bool read = read_guarded(&self);
    jpeg_destroy_decompress(&self.jpeg);
    return read;
}
