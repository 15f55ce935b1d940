/* WEIGHTED_MEDIAN, naively. */
#include "stereo/reference/taps.h"

static float guide_weighted_median(const float_level *level, int x, int y)
{
    float taps[9];
    float guides[9];
    float weights[9];
    gather(level, level->filled, x, y, BM_WEIGHTED_MEDIAN_SPACING, taps);
    gather(level, level->guide, x, y, BM_WEIGHTED_MEDIAN_SPACING, guides);
    bool uneven = false;
    for (int i = 0; i < 9; i++) {
        weights[i] = fmaxf(BM_FULL_TAP_WEIGHT - around_256(guides[i], guides[4]), 0);
        uneven |= fabsf(taps[i] - taps[4]) > 1;
    }
    size_t at = pixel(level, x, y);
    if (level->state[at] == BMATCH_PIXEL_MATCHED)
        weights[4] += floorf(level->margin[at] / (1 << BM_OWN_WEIGHT_SHIFT));
    return uneven ? weighted_median(taps, weights, 9) : taps[4];
}

void bm_reference_weighted_median(const float_level *level)
{
    filter_map(level, level->weighted, guide_weighted_median);
}
