/* EXIF and TIFF orientations: 1 is upright, 2 to 4 are mirrored or upside down, and from 5 to 8 the
 * stored rows are the picture's columns. */
#ifndef BM_IO_ORIENTATION_H
#define BM_IO_ORIENTATION_H

#include "io/image.h"

enum { IO_UPRIGHT = 1 };

/* From EXIF data, with or without JPEG's "Exif" prefix; 0 where it gives none that is valid. */
int io_exif_orientation(const uint8_t *exif, size_t size);

static inline bool io_is_transposed(int orientation)
{
    return orientation >= 5 && orientation <= 8;
}

bool io_turn_upright(io_image *image, int orientation, const char *name, io_error *error);

#endif
