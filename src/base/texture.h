/* The texture word, which both jobs match: a byte for each of four luma differences
 * I(p + tap) - I(p), clipped and biased to be unsigned. Each job has its own gain and clip. */
#ifndef BM_BASE_TEXTURE_H
#define BM_BASE_TEXTURE_H

#include "base/geometry.h"

enum { BM_TEXTURE_REACH = 2 };

/* The tap of byte 0 to 3: right, left, below, above. */
BM_SHARED bm_vector bm_texture_offset(int byte)
{
    const int distance = byte % 2 ? -BM_TEXTURE_REACH : BM_TEXTURE_REACH;
    return byte < 2 ? bm_vector_of(distance, 0) : bm_vector_of(0, distance);
}

#endif
