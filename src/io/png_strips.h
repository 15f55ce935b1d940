/* A PNG's pixels, filtered and compressed in strips of rows. The strips depend on the image's size
 * alone, so the file is the same on any number of threads. */
#ifndef BM_IO_PNG_STRIPS_H
#define BM_IO_PNG_STRIPS_H

#include "io/deflate.h"
#include "io/encoder.h"

typedef struct io_strips {
    int count;
    uint8_t **deflated;
    io_piece *pieces;
} io_strips;

/* False for want of memory. Free the strips either way. */
bool io_compress_strips(const io_rows *rows, io_strips *strips);
void io_free_strips(io_strips *strips);

#endif
