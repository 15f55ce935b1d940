/* From two rasters of floats to the 16-bit luma that is matched. */
#ifndef BM_IO_FLOATS_H
#define BM_IO_FLOATS_H

#include "io/image.h"

/* Start from {0}, and free both images. */
typedef struct io_scaled {
    io_image image; /* U16; gaps are bridged, so that they show no edges to match */
    io_image mask;  /* U8: 0 in the gaps, where the raster is NaN, and else 255 */
    bool has_gaps;
} io_scaled;

/* Both F32 planes get one scale, which depends on nothing but their values. */
bool io_scale_floats(const bmatch_plane floats[2], io_scaled scaled[2], const char *name,
                     io_error *error);

#endif
