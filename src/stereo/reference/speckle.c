/* SPECKLE, naively. */
#include "stereo/reference/taps.h"

static float unless_speckle(const float_level *level, int x, int y)
{
    int spacing = level->plan->settings.method == BM_BLOCK ? 4 : 2;
    size_t at = pixel(level, x, y);
    int support = 0;
    for (int j = -BM_SUPPORT_RADIUS; j <= BM_SUPPORT_RADIUS; j++)
        for (int i = -BM_SUPPORT_RADIUS; i <= BM_SUPPORT_RADIUS; i++)
            support += fabsf(level->checked[pixel(level, x + i * spacing, y + j * spacing)] -
                             level->checked[at]) <= 1.5F;
    if (support < BM_LEAST_SUPPORT && level->state[at] == BMATCH_PIXEL_MATCHED)
        level->state[at] = BMATCH_PIXEL_SPECKLE;
    float certainty = 1 + fminf(level->margin[at], BM_SURE_MARGIN) +
                      (float)(BM_SUPPORT_WORTH * (support - BM_LEAST_SUPPORT));
    level->certainty[at] = level->state[at] == BMATCH_PIXEL_MATCHED ? certainty : 0;
    return support >= BM_LEAST_SUPPORT ? level->checked[at] : NAN;
}

void bm_reference_speckle(const float_level *level)
{
    filter_map(level, level->kept, unless_speckle);
}
