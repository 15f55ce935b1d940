/* A TIFF in memory, opened for libtiff. */
#ifndef BM_IO_TIFF_SOURCE_H
#define BM_IO_TIFF_SOURCE_H

#include <tiffio.h>

#include "io/input.h"

typedef struct io_tiff_source {
    const io_input *input;
    TIFF *tiff;
    uint64_t position;
    uint8_t header[16]; /* what libtiff reads in place of the first `header_size` bytes */
    size_t header_size;
    bool truncated;      /* libtiff asked for bytes past the end, which it may have forgiven */
    bool lost_data;      /* inside a JPEG strip, which it has forgiven */
    char complaint[256]; /* libtiff's first error */
} io_tiff_source;

/* A thread may have one source open at a time. Close it even if this fails. It starts at the
 * directory at `offset`, or for 0 at the first. */
bool io_open_tiff(io_tiff_source *source, const io_input *input, uint64_t offset, io_error *error);

/* Whether the current directory is a page: not a reduced copy of one, nor its transparency mask. */
bool io_is_tiff_page(const io_tiff_source *source);

/* Moves on to a page, unless it is at one. Refuses a camera's raw file. */
bool io_find_tiff_page(io_tiff_source *source, io_error *error);

/* The value that GDAL's tag gives for no data, or NaN. */
double io_tiff_no_data(const io_tiff_source *source);

/* Leaves the message for what libtiff refused. Returns false. */
bool io_fail_tiff(const io_tiff_source *source, io_error *error);

void io_close_tiff(io_tiff_source *source);

#endif
