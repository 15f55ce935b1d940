#ifndef BM_IO_PREVIEW_PERCENTILE_H
#define BM_IO_PREVIEW_PERCENTILE_H

#include "bmatch.h"

/* Of all the known values of an F32 plane, by nearest rank; 0 if there is none. */
float io_percentile(const bmatch_plane *plane, int percent);

#endif
