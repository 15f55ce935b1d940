/* From a decoder's samples to an image's luma and colours. */
#ifndef BM_IO_LUMA_H
#define BM_IO_LUMA_H

#include "io/decoder.h"

/* `luma` gets samples of the raster's size. */
void io_convert_to_luma(const io_raster *raster, const void *samples, int count, void *luma);

double io_luma_of_floats(const double rgb[3]);

/* For a colour raster. 16-bit samples are shifted right, and saturate. */
void io_convert_to_rgb(const io_raster *raster, const void *samples, int count, int shift,
                       uint8_t *rgb);

/* The right shift that brings all of a U8 or U16 plane under 256. Cameras of 10 or 12 bits often
 * fill only the low bits of 16. */
int io_excess_bits(const bmatch_plane *luma);

#endif
