/* The weighted median of nine taps, a pixel per 16-bit lane. */
#ifndef BM_SIMD_MEDIAN_H
#define BM_SIMD_MEDIAN_H

#include "simd/simd.h"

enum { MEDIAN_TAPS = 9 };

/* The least tap that has at most half the weight above it. Nothing is sorted: each tap sums the
 * weights of those above it. Of two equal taps the earlier counts as above, which leaves the median
 * as it is and lets one comparison serve both. */
PRIMITIVE vec weighted_median_s16(const vec taps[MEDIAN_TAPS], const vec weights[MEDIAN_TAPS])
{
    vec total = zeros();
    vec earlier_below[MEDIAN_TAPS];
    BM_UNROLL
    for (int i = 0; i < MEDIAN_TAPS; i++) {
        total = add_16(total, weights[i]);
        earlier_below[i] = zeros();
    }
    vec half = shr_u16(total, 1);
    vec earlier = zeros();
    vec median = splat_16(INT16_MAX);
    BM_UNROLL
    for (int i = 0; i < MEDIAN_TAPS; i++) {
        vec above = sub_16(earlier, earlier_below[i]);
        BM_UNROLL
        for (int j = 0; j < MEDIAN_TAPS; j++) {
            if (j <= i)
                continue;
            mask_16 rises = less_s16(taps[i], taps[j]);
            above = add_where_16(rises, above, weights[j]);
            earlier_below[j] = add_where_16(rises, earlier_below[j], weights[i]);
        }
        median = select_16(less_s16(half, above), median, min_s16(median, taps[i]));
        earlier = add_16(earlier, weights[i]);
    }
    return median;
}

#endif
