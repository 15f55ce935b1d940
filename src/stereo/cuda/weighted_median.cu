/* WEIGHTED_MEDIAN, with a thread for each pixel. */
#include "stereo/cuda/taps.h"

/* The least tap that has at most half the weight above it. */
BM_DEVICE int guide_weighted_median(const bm_stereo_level &level, const int (&taps)[TAPS], int x,
                                    int y)
{
    int weights[TAPS];
    load_taps<uint8_t>(weights, level.views[0].guide, x, y, BM_WEIGHTED_MEDIAN_SPACING);
    const int own = weights[CENTRE];
    int total = 0;
    BM_UNROLL
    for (int i = 0; i < TAPS; i++) {
        weights[i] = bm_max(BM_FULL_TAP_WEIGHT - bm_wrapped_distance(weights[i], own), 0);
        if (i == CENTRE && pixel<uint8_t>(level.state, x, y) == BMATCH_PIXEL_MATCHED)
            weights[i] += pixel<uint8_t>(level.margin, x, y) >> BM_OWN_WEIGHT_SHIFT;
        total += weights[i];
    }
    int median = BM_REJECTED;
    BM_UNROLL
    for (int i = 0; i < TAPS; i++) {
        int above = 0;
        BM_UNROLL
        for (int j = 0; j < TAPS; j++)
            above += taps[j] > taps[i] ? weights[j] : 0;
        median = above > total / 2 ? median : bm_min(median, taps[i]);
    }
    return median;
}

BM_KERNEL(stereo_weighted_median, BM_PIXEL_THREADS, bm_stereo_level, level)
{
    const int x = grid_x();
    const int y = grid_y();
    if (x >= level.width || y >= level.height)
        return;
    int taps[TAPS];
    load_taps<int16_t>(taps, level.filled, x, y, BM_WEIGHTED_MEDIAN_SPACING);
    int farthest = 0;
    BM_UNROLL
    for (int i = 0; i < TAPS; i++)
        farthest = bm_max(farthest, bm_abs(taps[i] - taps[CENTRE]));
    const bool uneven = farthest > 1 << level.matched.fraction_bits;
    pixel<int16_t>(level.weighted, x, y) =
        (int16_t)(uneven ? guide_weighted_median(level, taps, x, y) : taps[CENTRE]);
}
