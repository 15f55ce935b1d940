/* The fast way to a PNG's pixels: ISA-L inflates a band of rows while the one before is unfiltered
 * and handed on, all within the cache. */
#ifndef BM_IO_PNG_BANDS_H
#define BM_IO_PNG_BANDS_H

#include "io/decoder.h"

/* For a file of 8 or 16 bits with no palette or interlacing, whose header libpng has accepted and
 * whose raster the sink has begun. False if it is in any way unusual or damaged, or without ISA-L
 * or memory: libpng then reads and judges it, and puts all rows again. */
bool io_read_png_bands(const io_input *png, const io_raster *raster, io_sink *sink);

#endif
