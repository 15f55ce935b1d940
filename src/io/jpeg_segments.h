/* The structure of a file of several JPEGs, found without decoding them. */
#ifndef BM_IO_JPEG_SEGMENTS_H
#define BM_IO_JPEG_SEGMENTS_H

#include "io/input.h"

/* Whether a JPEG starts at this offset, which may lie past the end. */
bool io_is_jpeg_at(const io_input *file, uint64_t offset);

/* The offset of the JPEG after the one at `offset`, or the file's size. */
size_t io_next_jpeg(const io_input *file, size_t offset);

/* The first JPEG's Multi-Picture Format segment, from its TIFF header on; or NULL. */
const uint8_t *io_find_mpf(const io_input *file, size_t *size);

#endif
