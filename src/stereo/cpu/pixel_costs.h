/* What one pixel of an SGM level costs against another. Lanes are pixels, a byte each. */
#ifndef BM_STEREO_CPU_PIXEL_COSTS_H
#define BM_STEREO_CPU_PIXEL_COSTS_H

#include "simd/planar.h"
#include "stereo/cpu/stages.h"

static_assert(BM_MAX_TEXTURE_DIFFERENCE <= 15 && BM_MAX_SOBEL_DIFFERENCE <= 15 &&
                  BM_LUMA_SSD_CAP <= 15,
              "the table of squares has 16 entries");

PRIMITIVE vec pixel_costs(planar a, planar b, int prefilter, int cost)
{
    int planes = bm_feature_planes(prefilter);
    vec cap = splat_8(BM_PIXEL_COST_CAP);
    if (cost == BM_SAD && prefilter == BM_LUMA)
        return min_u8(vabsdiff4(a.plane[0], b.plane[0]), cap);
    if (cost == BM_SAD) {
        vec sum = vabsdiff4_add_planar(a, b, planes);
        return prefilter == BM_SOBEL ? add_8(sum, sum) : sum;
    }
    if (prefilter == BM_LUMA)
        a.plane[0] = min_u8(vabsdiff4(a.plane[0], b.plane[0]), splat_8(BM_LUMA_SSD_CAP));
    else
        a = vabsdiff4_planar(a, b, planes);
    return min_u8(shr_u8(add_8(dp4a_planar(a, planes), splat_8(2)), 2), cap);
}

PRIMITIVE mask_8 both_usable(vec usable_a, vec usable_b)
{
    return equal_8(and_bits(usable_a, usable_b), splat_8(BM_USABLE));
}

#endif
