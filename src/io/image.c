#include "io/image.h"

#include <stdio.h>

#include "base/plane.h"
#include "io/buffer.h"
#include "io/decoder.h"
#include "io/luma.h"
#include "io/orientation.h"
#include "io/sequence/still.h"
#include "io/signature.h"

bool io_check_size(int64_t width, int64_t height, const char *name, io_error *error)
{
    if (width < 1 || height < 1)
        return io_fail(error, name, "a size of %lldx%lld holds no pixels; the file is damaged",
                       (long long)width, (long long)height);
    if (width > BMATCH_MAX_SIDE || height > BMATCH_MAX_SIDE || width * height > BMATCH_MAX_PIXELS)
        return io_fail(error, name,
                       "%lldx%lld is past the limit of %d pixels a side and %ld in all; "
                       "crop or shrink it",
                       (long long)width, (long long)height, BMATCH_MAX_SIDE, BMATCH_MAX_PIXELS);
    return true;
}

bool io_resize_image(io_image *image, int64_t width, int64_t height, int format, io_colour colour,
                     const char *name, io_error *error)
{
    if (!io_check_size(width, height, name, error))
        return false;
    size_t pixels = (size_t)(width * height);
    int size = bm_pixel_size(format);
    void *luma = io_reserve(image->luma.data, &image->luma_capacity, pixels * (size_t)size);
    image->luma =
        (bmatch_plane){luma, (ptrdiff_t)width * size, (int)width, (int)height, format, BMATCH_HOST};
    if (colour == IO_WITH_RGB) {
        image->rgb = io_reserve(image->rgb, &image->rgb_capacity, 3 * pixels);
    } else {
        free(image->rgb);
        image->rgb = NULL;
        image->rgb_capacity = 0;
    }
    return (luma && (image->rgb || colour != IO_WITH_RGB)) || io_fail_memory(error, name);
}

void io_free_image(io_image *image)
{
    free(image->luma.data);
    free(image->rgb);
    *image = (io_image){0};
}

bool io_is_image(const void *start, size_t size)
{
    io_kind kind = io_identify(start, size).kind;
    return kind >= IO_KIND_PNG && kind <= IO_KIND_OTHER_IMAGE;
}

static bool refuse(const io_input *input, io_signature signature, io_error *error)
{
    const char *name = input->name;
    if (input->size == 0)
        return io_fail(error, name, "the file is empty");
    if (signature.kind == IO_KIND_UNKNOWN)
        return io_fail_convertible(error, name, "not a PNG, JPEG, PGM, PPM or TIFF image");
    if (signature.kind == IO_KIND_VIDEO)
        return io_fail(error, name, "%s, not an image; take a frame: ffmpeg -i FILE -frames:v 1 %s",
                       signature.description, "new.png");
    if (signature.kind != IO_KIND_OTHER_IMAGE && signature.kind != IO_KIND_TIFF)
        return io_fail(error, name, "%s, not an image; give a PNG, JPEG, PGM, PPM or TIFF file",
                       signature.description);
    char cause[128];
    snprintf(cause, sizeof cause, "%s, which %s", signature.description,
             signature.kind == IO_KIND_TIFF ? "needs a bmatch built with libtiff"
                                            : "bmatch does not read");
    return io_fail_convertible(error, name, cause);
}

static bool decode(const io_input *input, uint64_t offset, io_sink *sink)
{
    if (offset && offset >= input->size)
        return io_fail_truncated(sink->error, input->name);
    io_signature signature = io_identify(input->bytes, input->size);
    switch (signature.kind) {
    case IO_KIND_PNG: return io_decode_png(input, sink);
    case IO_KIND_JPEG:
        return io_decode_jpeg(
            &(io_input){input->name, input->bytes + offset, input->size - (size_t)offset}, sink);
    case IO_KIND_PNM: return io_decode_pnm(input, sink);
#ifdef HAVE_LIBTIFF
    case IO_KIND_TIFF: return io_decode_tiff(input, offset, sink);
#endif
    default: return refuse(input, signature, sink->error);
    }
}

typedef struct image_sink {
    io_sink sink;
    const char *name;
    io_image *image;
    int rgb_shift; /* from 16 bits to 8 */
} image_sink;

static bool begin_image(io_sink *sink, const io_raster *raster)
{
    const image_sink *self = (image_sink *)sink;
    int size = raster->sample_size;
    return io_resize_image(self->image, raster->width, raster->height,
                           size == 1   ? BMATCH_U8
                           : size == 2 ? BMATCH_U16
                                       : BMATCH_F32,
                           sink->wants_rgb && raster->colour ? IO_WITH_RGB : IO_LUMA_ONLY,
                           self->name, sink->error);
}

static void put_pixels(io_sink *sink, const io_raster *raster, int x, int y, int count,
                       const void *samples)
{
    const image_sink *self = (image_sink *)sink;
    const io_image *image = self->image;
    uint8_t *luma = BM_ROW(uint8_t, &image->luma, y) + x * raster->sample_size;
    io_convert_to_luma(raster, samples, count, luma);
    if (image->rgb && raster->colour)
        io_convert_to_rgb(raster, samples, count, self->rgb_shift,
                          image->rgb + 3 * (y * raster->width + x));
}

/* A camera that fills only the low 14 bits or fewer would give nearly black colours. */
static bool brighten_colours(const io_input *input, uint64_t offset, image_sink *self)
{
    if (!self->image->rgb || self->image->luma.format != BMATCH_U16)
        return true;
    self->rgb_shift = io_excess_bits(&self->image->luma);
    return self->rgb_shift > 14 - 8 || decode(input, offset, &self->sink);
}

bool io_decode_image_at(const io_input *file, uint64_t offset, int *orientation, io_colour colour,
                        io_image *image, io_error *error)
{
    image_sink self = {{begin_image, put_pixels, colour == IO_WITH_RGB, *orientation, error},
                       file->name,
                       image,
                       8};
    if (!decode(file, offset, &self.sink) || !brighten_colours(file, offset, &self))
        return false;
    *orientation = self.sink.orientation ? self.sink.orientation : IO_UPRIGHT;
    return io_turn_upright(image, *orientation, file->name, error);
}

bool io_decode_image(const void *bytes, size_t size, const char *name, io_colour colour,
                     io_image *image, io_error *error)
{
    return io_decode_image_at(&(io_input){name, bytes, size}, 0, &(int){0}, colour, image, error);
}

bool io_read_image(const char *path, io_colour colour, io_image *image, io_error *error)
{
    io_input input;
    bool read = io_load_input(path, IO_MAX_FILE_SIZE, &input, error) &&
                io_decode_any_image(&input, colour, image, error);
    io_free_input(&input);
    return read;
}
