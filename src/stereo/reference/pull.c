/* PULL, mirroring the rounding of each term of the odds. */
#include "stereo/reference/cells.h"

static double term(int constant, double cue) { return floor(constant * cue / 16); }

static double distance_cue(const float_level *level, double difference)
{
    return distance_scale(level, limited(difference, 512));
}

static double facet_at(const float_level *level, const bm_float_facet *facet, int x, int y)
{
    double rise = facet->slope_x * (x % BM_CELL - 1.5) + facet->slope_y * (y % BM_CELL - 1.5);
    return fmin(fmax(facet->value + rounded(rise / 128), 0), greatest_value(level));
}

static void judge(const float_level *level, const float_cell *cell, size_t at, double trust)
{
    float *state = &level->state[at];
    bool seen = *state != BMATCH_PIXEL_OUT_OF_VIEW && *state != BMATCH_PIXEL_MASKED;
    bool doubtful = trust < 0 || cell->trust == BM_HIDDEN_CELL;
    if (cell->trust == BM_NOTHING_TO_MATCH ? seen : *state == BMATCH_PIXEL_MATCHED && doubtful)
        *state = BMATCH_PIXEL_AMBIGUOUS;
    double confidence = fmin(1 + floor(trust / (1 << BM_CONFIDENCE_SHIFT)), 255);
    level->confidence[at] = *state == BMATCH_PIXEL_MATCHED ? (float)confidence : 0;
}

static void pull_pixel(const float_level *level, int x, int y)
{
    const float_cell *cell = cell_at(level, x / BM_CELL, y / BM_CELL);
    const bm_float_facet *facet = &level->facets[cell - level->cells];
    size_t at = pixel(level, x, y);
    double gap = facet_at(level, facet, x, y) - in_map_units(level, level->median[at]);
    double distance = distance_cue(level, gap);
    double certainty = floorf(level->certainty[at] / 2);
    double odds = floor(cell->pull / 4) + term(BM_PULL_SUPPORT, facet->support) +
                  term(BM_PULL_DISTANCE, distance);
    double share = fmin(fmax(odds + BM_PULL_RAMP / 2.0, 0), BM_PULL_RAMP - 1) / BM_PULL_RAMP;
    level->result[at] = level->median[at] + (float)(rounded(gap * share) / map_units(level));

    double moved = (level->result[at] - level->matched[at]) * map_units(level);
    judge(level, cell, at,
          floor(cell->trust / 4) + term(BM_TRUST_SUPPORT, facet->support) +
              term(BM_TRUST_CERTAINTY, certainty) +
              term(BM_TRUST_MOVED, distance_cue(level, moved)));
}

void bm_reference_pull(const float_level *level)
{
    for (int y = 0; y < level->height; y++)
        for (int x = 0; x < level->width; x++)
            pull_pixel(level, x, y);
}
