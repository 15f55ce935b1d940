/* 3D photos: MPO, which holds a JPEG for each view, and JPS, which has them side by side. */
#ifndef BM_IO_PHOTO_H
#define BM_IO_PHOTO_H

#include "io/image.h"

/* What a 3D photo has besides its first image. Start from {0}, and free `right`. */
typedef struct io_photo {
    bool side_by_side; /* the first image holds both views, with the right one on the left */
    io_image right;    /* otherwise, the first is the left view */
    int view_count;    /* any past the second are not read */
    int orientation;   /* of separate views, in EXIF's numbers */
} io_photo;

/* By its name, or because its index lists stereo views. It may still be damaged. */
bool io_is_photo(const io_input *file);

bool io_decode_photo(const io_input *file, io_colour colour, io_image *first, io_photo *photo,
                     io_error *error);

#endif
