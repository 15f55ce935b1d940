/* A colour picture for people. */
#ifndef BM_IO_PICTURE_H
#define BM_IO_PICTURE_H

#include <stddef.h>
#include <stdint.h>

#include "io/error.h"

/* Start from {0}. Drawing into a picture again reuses its memory. */
typedef struct io_picture {
    uint8_t *rgb; /* R, G, B bytes, rows packed */
    int width, height;
    size_t capacity;
} io_picture;

/* The pixels are then undefined. */
bool io_resize_picture(io_picture *picture, int width, int height, io_error *error);

/* Leaves {0}. */
void io_free_picture(io_picture *picture);

#endif
