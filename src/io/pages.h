/* Files of many images that can be read in any order: a TIFF's pages, or JPEGs one after another
 * (an MJPEG stream). */
#ifndef BM_IO_PAGES_H
#define BM_IO_PAGES_H

#include "io/input.h"

enum { IO_MAX_PAGES = 1000000 };

/* Start from {0}, and free `offsets`. */
typedef struct io_pages {
    uint64_t *offsets; /* for io_decode_image_at */
    int count, capacity;
} io_pages;

/* Lists the first `most` pages, or none in a format that has no pages. Damage counts as a last
 * page, so that reading it reports it. Fails only for want of memory. */
bool io_list_pages(const io_input *file, int most, io_pages *pages, io_error *error);

#endif
