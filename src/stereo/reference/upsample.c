/* UPSAMPLE, naively. */
#include "stereo/reference/cells.h"

/* The index of a pixel of the coarser level. */
static size_t nearest_in_guide(const float_level *level, int x, int y)
{
    const float_level *coarser = level->coarser;
    double gain = level->plan->views[0].source.gain;
    float guide = (float)floor(level->luma[0][pixel(level, x, y)] * gain / 65536);
    size_t best = pixel(coarser, x / 2, y / 2);
    for (int tap = 1; tap < 4; tap++) {
        size_t at =
            pixel(coarser, x / 2 + tap % 2 * (x % 2 ? 1 : -1), y / 2 + tap / 2 * (y % 2 ? 1 : -1));
        if (around_256(coarser->guide[at], guide) < around_256(coarser->guide[best], guide))
            best = at;
    }
    return best;
}

static void upsample_pixel(const float_level *level, int x, int y)
{
    const float_level *coarser = level->coarser;
    bm_range range = level->plan->matched.range;
    size_t at = pixel(level, x, y);
    size_t from = nearest_in_guide(level, x, y);
    double disparity = floor(2 * coarser->result[from] * map_units(level)) / map_units(level);
    level->result[at] = float_clamp((float)disparity, (float)range.min, (float)range.max);
    level->state[at] = coarser->state[from];
    level->confidence[at] = coarser->confidence[from];
    if (level->state[at] == BMATCH_PIXEL_MASKED)
        level->state[at] = BMATCH_PIXEL_AMBIGUOUS;
    if (level->plan->views[0].source.masked && level->luma[0][at] == 0) {
        level->state[at] = BMATCH_PIXEL_MASKED;
        level->confidence[at] = 0;
    }
}

void bm_reference_upsample(const float_level *level)
{
    for (int y = 0; y < level->height; y++)
        for (int x = 0; x < level->width; x++)
            upsample_pixel(level, x, y);
}
