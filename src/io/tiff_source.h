/* A TIFF in memory, opened for libtiff. */
#ifndef BM_IO_TIFF_SOURCE_H
#define BM_IO_TIFF_SOURCE_H

#include <tiffio.h>

#include "io/input.h"

typedef struct io_tiff_source {
    const io_input *input;
    TIFF *tiff;
    uint64_t position;
    bool truncated;      /* libtiff asked for bytes past the end, which it may have forgiven */
    bool lost_data;      /* inside a JPEG strip, which it has forgiven */
    char complaint[256]; /* libtiff's first error */
} io_tiff_source;

/* A thread may have one source open at a time. Close it even if this fails. */
bool io_open_tiff(io_tiff_source *source, const io_input *input, io_error *error);

/* Leaves the message for what libtiff refused. Returns false. */
bool io_fail_tiff(const io_tiff_source *source, io_error *error);

void io_close_tiff(io_tiff_source *source);

#endif
