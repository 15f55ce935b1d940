/* FINISH, mirroring the rounding of the mean to the map's fixed point. */
#include "stereo/reference/taps.h"

static float near_mean(const float_level *level, int x, int y)
{
    float taps[9];
    gather(level, level->result, x, y, BM_MEAN_SPACING, taps);
    float units = (float)(1 << level->plan->matched.fraction_bits);
    float sum = 0;
    for (int i = 0; i < 9; i++)
        sum += fabsf(taps[i] - taps[4]) <= 1 ? taps[i] - taps[4] : 0;
    return taps[4] + floorf(sum * units / 9 + 0.5F) / units;
}

static bool is_unknown(const float_level *level, size_t at)
{
    const bm_stereo_settings *settings = &level->plan->settings;
    if (settings->raw)
        return level->usable[0][at] == BM_MASKED ||
               level->margin[at] < (float)settings->min_confidence;
    return level->state[at] == BMATCH_PIXEL_MASKED ||
           (settings->no_fill && level->state[at] != BMATCH_PIXEL_MATCHED) ||
           level->confidence[at] < (float)settings->min_confidence;
}

void bm_reference_finish(const float_level *level, float *disparities)
{
    const bm_stereo_settings *settings = &level->plan->settings;
    bool mirrored = level->plan->views[0].source.mirrored;
    for (int y = 0; y < level->height; y++) {
        for (int column = 0; column < level->width; column++) {
            int x = mirrored ? level->width - 1 - column : column;
            size_t at = pixel(level, x, y);
            *disparities++ = is_unknown(level, at) ? NAN
                             : settings->raw       ? level->matched[at]
                                                   : near_mean(level, x, y);
        }
    }
}
