/* Which format a file has, by its first bytes. */
#ifndef BM_IO_SIGNATURE_H
#define BM_IO_SIGNATURE_H

#include "io/input.h"

typedef enum io_kind {
    IO_KIND_UNKNOWN,
    IO_KIND_PNG,
    IO_KIND_JPEG,
    IO_KIND_PNM,
    IO_KIND_TIFF,
    IO_KIND_OTHER_IMAGE, /* one that ImageMagick converts */
    IO_KIND_PFM,
    IO_KIND_NPY,
    IO_KIND_FLO,
    IO_KIND_VIDEO,
    IO_KIND_OTHER
} io_kind;

typedef struct io_signature {
    io_kind kind;
    const char *description; /* "a BMP image"; NULL for IO_KIND_UNKNOWN */
} io_signature;

io_signature io_identify(const uint8_t *bytes, size_t size);

/* Leaves the cause, and a command that converts the image to a PNG. Returns false. */
bool io_fail_convertible(io_error *error, const char *name, const char *cause);

#endif
