/* Images in: PNG, JPEG, PBM/PGM/PPM and TIFF, recognised by content and turned upright. */
#ifndef BM_IO_IMAGE_H
#define BM_IO_IMAGE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "bmatch.h"
#include "io/input.h"

typedef enum io_colour { IO_LUMA_ONLY, IO_WITH_RGB } io_colour;

/* Start from {0}. Reading into an image again reuses its memory; after a failure its pixels are
 * undefined, and it must still be freed. */
typedef struct io_image {
    /* BT.601, rows packed. U8 for files of up to 8 bits, else U16. The file's white is 255 or
     * 65535, whatever its depth. Alpha and gamma are ignored. A TIFF of floats gives F32, without
     * colours: finite values as they are, and NaN for no data. See floats.h. */
    bmatch_plane luma;
    /* R, G, B bytes, rows packed. NULL for a grey file, and with IO_LUMA_ONLY. */
    uint8_t *rgb;
    size_t luma_capacity, rgb_capacity;
} io_image;

/* `path` may be a pipe or a device; "-" is standard input. Other formats go through ffmpeg. */
bool io_read_image(const char *path, io_colour colour, io_image *image, io_error *error);

/* `name` is for messages. */
bool io_decode_image(const void *bytes, size_t size, const char *name, io_colour colour,
                     io_image *image, io_error *error);

/* One of a file's images: the JPEG or the TIFF directory at `offset`, or with 0 the first. An
 * `orientation` of 0 takes the image's own, and is set to it. */
bool io_decode_image_at(const io_input *file, uint64_t offset, int *orientation, io_colour colour,
                        io_image *image, io_error *error);

/* A U8 image. Only black is 0, and white is 255. */
bool io_read_mask(const char *path, io_image *mask, io_error *error);

/* Gives the image undefined pixels of this size, or fails past BMATCH_MAX_SIDE and
 * BMATCH_MAX_PIXELS. `format` is BMATCH_U8, BMATCH_U16 or BMATCH_F32. */
bool io_resize_image(io_image *image, int64_t width, int64_t height, int format, io_colour colour,
                     const char *name, io_error *error);

/* Leaves {0}. */
void io_free_image(io_image *image);

/* Whether a file that starts with these bytes is a still image, readable or not: for those that
 * are not, io_decode_image names the format and a command that converts it. */
enum { IO_SIGNATURE_SIZE = 32 };
bool io_is_image(const void *start, size_t size);

#endif
