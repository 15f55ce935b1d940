/* The float path's checks, filling and filters. */
#include "reference/stereo_level.h"

typedef float pixel_filter(const float_level *level, int x, int y);

static void filter_map(float_level *level, pixel_filter *filter)
{
    for (int y = 0; y < level->height; y++)
        for (int x = 0; x < level->width; x++)
            level->spare[pixel(level, x, y)] = filter(level, x, y);
    float *old = level->map;
    level->map = level->spare;
    level->spare = old;
}

/* The column of a pixel's match, or -1 if it has none in view. */
static int match_column(const float_level *level, int x, int y)
{
    int column = x - (int)floorf(level->matched[pixel(level, x, y)] + 0.5F);
    bool in_view = column >= 0 && column < level->width &&
                   level->usable[0][pixel(level, x, y)] != BM_MASKED &&
                   level->usable[1][pixel(level, column, y)] != BM_MASKED;
    return in_view ? column : -1;
}

/* Lower holds: the cheaper, then the nearer. The whole disparity counts modulo 256. */
static float claim_of(const float_level *level, int x, int y)
{
    int whole = x - match_column(level, x, y) - level->plan->matched.range.min;
    return 256 * fminf(level->cost[pixel(level, x, y)], BM_MAX_CLAIM_COST) +
           (float)(255 - whole % 256);
}

static void check_row(const float_level *level, int y)
{
    float *held = level->spare;
    for (int x = 0; x < level->width; x++)
        held[x] = INFINITY;
    for (int x = 0; x < level->width; x++) {
        int column = match_column(level, x, y);
        if (column >= 0)
            held[column] = fminf(held[column], claim_of(level, x, y));
    }
    for (int x = 0; x < level->width; x++) {
        size_t at = pixel(level, x, y);
        int column = match_column(level, x, y);
        int state = level->usable[0][at] == BM_MASKED                     ? BMATCH_PIXEL_MASKED
                    : column < 0                                          ? BMATCH_PIXEL_OUT_OF_VIEW
                    : around_256(held[column], claim_of(level, x, y)) > 1 ? BMATCH_PIXEL_OCCLUDED
                    : level->margin[at] == 0                              ? BMATCH_PIXEL_AMBIGUOUS
                                                                          : BMATCH_PIXEL_MATCHED;
        level->state[at] = (float)state;
        level->map[at] = level->state[at] == BMATCH_PIXEL_MATCHED ? level->matched[at] : NAN;
    }
}

static float unless_speckle(const float_level *level, int x, int y)
{
    int spacing = level->plan->settings.method == BM_BLOCK ? 4 : 2;
    size_t at = pixel(level, x, y);
    int support = 0;
    for (int j = -BM_SUPPORT_RADIUS; j <= BM_SUPPORT_RADIUS; j++)
        for (int i = -BM_SUPPORT_RADIUS; i <= BM_SUPPORT_RADIUS; i++)
            support += fabsf(level->map[pixel(level, x + i * spacing, y + j * spacing)] -
                             level->map[at]) <= 1.5F;
    if (support >= BM_LEAST_SUPPORT)
        return level->map[at];
    if (level->state[at] == BMATCH_PIXEL_MATCHED)
        level->state[at] = BMATCH_PIXEL_SPECKLE;
    return NAN;
}

/* The least value that has at least half the weight at or below it. */
static float weighted_median(const float *values, const float *weights, int count)
{
    float median = INFINITY;
    for (int i = 0; i < count; i++) {
        float balance = 0;
        for (int j = 0; j < count; j++)
            balance += values[j] <= values[i] ? weights[j] : -weights[j];
        median = balance >= 0 && values[i] < median ? values[i] : median;
    }
    return median;
}

static const float equal_weights[9] = {1, 1, 1, 1, 1, 1, 1, 1, 1};

static float filled(const float_level *level, int x, int y)
{
    static const int directions[4][2] = {{-1, 0}, {1, 0}, {0, -1}, {0, 1}};
    size_t at = pixel(level, x, y);
    if (level->state[at] == BMATCH_PIXEL_MATCHED)
        return level->map[at];
    float found[4];
    int count = 0;
    for (int i = 0; i < (level->state[at] <= BMATCH_PIXEL_OUT_OF_VIEW ? 2 : 4); i++) {
        int reach = i == 0 ? x : i == 1 ? level->width - 1 - x : BM_FILL_REACH;
        float value = NAN;
        for (int n = 1; n <= reach && isnan(value); n++)
            value = level->map[pixel(level, x + n * directions[i][0], y + n * directions[i][1])];
        if (!isnan(value))
            found[count++] = value;
    }
    return count ? weighted_median(found, equal_weights, count) : level->matched[at];
}

static void gather(const float_level *level, const float *plane, int x, int y, int spacing,
                   float taps[9])
{
    for (int i = 0; i < 9; i++)
        taps[i] = plane[pixel(level, x + (i % 3 - 1) * spacing, y + (i / 3 - 1) * spacing)];
}

static float guided_median(const float_level *level, int x, int y)
{
    float taps[9];
    float guides[9];
    float weights[9];
    gather(level, level->map, x, y, BM_GUIDED_SPACING, taps);
    gather(level, level->guide, x, y, BM_GUIDED_SPACING, guides);
    bool uneven = false;
    for (int i = 0; i < 9; i++) {
        weights[i] = fmaxf(BM_GUIDED_WEIGHT - around_256(guides[i], guides[4]), 0);
        uneven |= fabsf(taps[i] - taps[4]) > 1;
    }
    size_t at = pixel(level, x, y);
    if (level->state[at] == BMATCH_PIXEL_MATCHED)
        weights[4] += floorf(level->margin[at] / (1 << BM_OWN_WEIGHT_SHIFT));
    return uneven ? weighted_median(taps, weights, 9) : taps[4];
}

static float plain_median(const float_level *level, int x, int y)
{
    float taps[9];
    gather(level, level->map, x, y, 1, taps);
    return weighted_median(taps, equal_weights, 9);
}

static float near_mean(const float_level *level, int x, int y)
{
    float taps[9];
    gather(level, level->map, x, y, BM_MEAN_SPACING, taps);
    float units = (float)(1 << level->plan->matched.fraction_bits);
    float sum = 0;
    for (int i = 0; i < 9; i++)
        sum += fabsf(taps[i] - taps[4]) <= 1 ? taps[i] - taps[4] : 0;
    return taps[4] + floorf(sum * units / 9 + 0.5F) / units;
}

void bm_reference_refine(float_level *level)
{
    for (int y = 0; y < level->height; y++)
        check_row(level, y);
    filter_map(level, unless_speckle);
    filter_map(level, filled);
    if (!level->plan->finest)
        return;
    if (level->plan->settings.method == BM_SGM)
        filter_map(level, guided_median);
    filter_map(level, plain_median);
    filter_map(level, near_mean);
}
