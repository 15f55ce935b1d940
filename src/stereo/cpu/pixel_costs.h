/* What one pixel of an SGM level costs against another. Lanes are pixels, a byte each. */
#ifndef BM_STEREO_CPU_PIXEL_COSTS_H
#define BM_STEREO_CPU_PIXEL_COSTS_H

#include "simd/nibbles.h"
#include "stereo/cpu/stages.h"

static_assert((int)BM_MAX_TEXTURE_DIFFERENCE <= MOST_NIBBLE, "a texture word fits its nibbles");
static_assert(BM_MAX_SOBEL_DIFFERENCE <= 15 && BM_LUMA_SSD_CAP <= 15,
              "the table of squares has 16 entries");

PRIMITIVE vec pixel_costs(planar a, planar b, int prefilter, int cost)
{
    vec cap = splat_8(BM_PIXEL_COST_CAP);
    vec difference = prefilter == BM_LUMA ? vabsdiff4(a.plane[0], b.plane[0])
                                          : vabsdiff4_small(a.plane[0], b.plane[0]);
    if (cost == BM_SAD)
        return prefilter == BM_TEXTURE ? sad_of_nibbles(a, b)
               : prefilter == BM_SOBEL ? add_8(difference, difference)
                                       : min_u8(difference, cap);
    if (prefilter == BM_LUMA)
        difference = min_u8(difference, splat_8(BM_LUMA_SSD_CAP));
    vec squares = prefilter == BM_TEXTURE ? ssd_of_nibbles(a, b) : square_small_u8(difference);
    return min_u8(shr_u8(add_8(squares, splat_8(2)), 2), cap);
}

PRIMITIVE mask_8 both_usable(vec usable_a, vec usable_b)
{
    return equal_8(and_bits(usable_a, usable_b), splat_8(BM_USABLE));
}

#endif
