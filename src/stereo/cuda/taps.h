/* The 3x3 taps of a filter, row after row. */
#ifndef BM_STEREO_CUDA_TAPS_H
#define BM_STEREO_CUDA_TAPS_H

#include "stereo/cuda/pixels.h"

enum { TAPS = 9, CENTRE = 4 };

template <typename T>
BM_DEVICE void load_taps(int (&taps)[TAPS], const bmatch_plane &plane, int x, int y, int spacing)
{
    BM_UNROLL
    for (int i = 0; i < TAPS; i++)
        taps[i] = nearest_pixel<T>(plane, x + (i % 3 - 1) * spacing, y + (i / 3 - 1) * spacing);
}

#endif
