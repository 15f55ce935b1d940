/* FILL, naively. */
#include "stereo/reference/taps.h"

static float filled(const float_level *level, int x, int y)
{
    static const int directions[4][2] = {{-1, 0}, {1, 0}, {0, -1}, {0, 1}};
    size_t at = pixel(level, x, y);
    if (level->state[at] == BMATCH_PIXEL_MATCHED)
        return level->kept[at];
    float found[4];
    int count = 0;
    for (int i = 0; i < (level->state[at] <= BMATCH_PIXEL_OUT_OF_VIEW ? 2 : 4); i++) {
        int reach = i == 0 ? x : i == 1 ? level->width - 1 - x : BM_FILL_REACH;
        float value = NAN;
        for (int n = 1; n <= reach && isnan(value); n++)
            value = level->kept[pixel(level, x + n * directions[i][0], y + n * directions[i][1])];
        if (!isnan(value))
            found[count++] = value;
    }
    return count ? weighted_median(found, equal_weights, count) : level->matched[at];
}

void bm_reference_fill(const float_level *level) { filter_map(level, level->filled, filled); }
