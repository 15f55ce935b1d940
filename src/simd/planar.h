/* The video instructions on words whose four bytes lie in four planes. A CPU then handles a
 * vector's worth of words at once and keeps the sums in bytes. `planes` is 1 or 4; the missing
 * bytes count as 0. */
#ifndef BM_SIMD_PLANAR_H
#define BM_SIMD_PLANAR_H

#include "simd/simd.h"

typedef struct planar {
    vec plane[4];
} planar;

PRIMITIVE planar load_planar(const uint8_t *from, ptrdiff_t plane_step, int planes)
{
    planar word;
    BM_UNROLL
    for (int i = 0; i < 4; i++)
        word.plane[i] = i < planes ? load(from + i * plane_step) : zeros();
    return word;
}

/* For bytes under 128. */
PRIMITIVE planar vabsdiff4_planar(planar a, planar b, int planes)
{
    BM_UNROLL
    for (int i = 0; i < planes; i++)
        a.plane[i] = vabsdiff4_small(a.plane[i], b.plane[i]);
    return a;
}

PRIMITIVE vec sum_planar(planar a, int planes)
{
    return planes == 1 ? a.plane[0]
                       : add_8(add_8(a.plane[0], a.plane[1]), add_8(a.plane[2], a.plane[3]));
}

/* The sum must stay under 256. */
PRIMITIVE vec vabsdiff4_add_planar(planar a, planar b, int planes)
{
    return sum_planar(vabsdiff4_planar(a, b, planes), planes);
}

/* The dot product of each word with itself, which must stay under 256. */
PRIMITIVE vec dp4a_planar(planar a, int planes)
{
    BM_UNROLL
    for (int i = 0; i < planes; i++)
        a.plane[i] = square_small_u8(a.plane[i]);
    return sum_planar(a, planes);
}

#endif
