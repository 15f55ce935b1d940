/* MEDIAN, naively. */
#include "stereo/reference/taps.h"

static float plain_median(const float_level *level, int x, int y)
{
    float taps[9];
    gather(level, level->plan->settings.method == BM_SGM ? level->weighted : level->filled, x, y, 1,
           taps);
    return weighted_median(taps, equal_weights, 9);
}

void bm_reference_median(const float_level *level)
{
    filter_map(level, level->median, plain_median);
}
