/* Undoes PNG's row filters, a band of rows at a time. */
#ifndef BM_IO_PNG_FILTERS_H
#define BM_IO_PNG_FILTERS_H

#include <stddef.h>
#include <stdint.h>

enum {
    IO_BAND_ROWS = 16,
    IO_MAX_PIXEL_SIZE = 8,
    IO_BAND_PADDING = (IO_BAND_ROWS + 2) * IO_MAX_PIXEL_SIZE /* bytes on both sides of each row */
};

/* The padding before each row holds zeros, which stay. That after it may hold anything. */
typedef struct io_band {
    uint8_t *rows; /* the first byte of the first of IO_BAND_ROWS rows */
    uint8_t filters[IO_BAND_ROWS];
} io_band;

static inline size_t io_band_stride(size_t row_size) { return row_size + 2 * IO_BAND_PADDING; }

/* In place. `above` is the unfiltered row before the band, padded alike, or zeros. Sizes are in
 * bytes. */
void io_unfilter_band(const io_band *band, const uint8_t *above, size_t row_size, int pixel_size);

#endif
