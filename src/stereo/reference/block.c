/* BLOCK, naively: every window is summed afresh. Only the margin and the sub-pixel step mirror the
 * fixed-point rules. */
#include "base/tiles.h"
#include "stereo/reference/level.h"

static double window_sum(const float_level *level, int x, int y, int disparity)
{
    int radius = level->plan->settings.window / 2;
    double sum = 0;
    for (int j = -radius; j <= radius; j++) {
        float row = 0; /* at most 255 squares of bytes, which float holds exactly */
        for (int i = -radius; i <= radius; i++)
            row += feature_distance(level, 0, pixel(level, x + i, y + j), 1,
                                    pixel(level, x + i - disparity, y + j));
        sum += row;
    }
    return sum;
}

static float block_step(const float_level *level, double below, double above)
{
    while (fmax(below, above) > 32767) {
        below = floor(below / 2);
        above = floor(above / 2);
    }
    if (level->plan->settings.cost == BM_SSD)
        return subpixel_step(level, floor((below - above) / 2), ceil((below + above) / 2));
    return subpixel_step(level, below - above, fmax(below, above));
}

/* Notes how good the winner is, in the units that the checks work in. */
static void write_cost_and_margin(const float_level *level, size_t at, double sum, double second)
{
    bm_block_shifts shifts = bm_block_shifts_of(&level->plan->settings);
    sum = fmin(floor(ldexp(sum, -shifts.sum)), 32767);
    second = fmin(floor(ldexp(second, -shifts.sum)), 32767);
    bool clear = second > sum && second - sum >= floor(second / (1 << BM_BLOCK_UNIQUENESS_SHIFT));
    level->cost[at] = (float)fmin(floor(ldexp(sum, -shifts.byte)), 255);
    level->margin[at] =
        clear ? (float)fmin(fmax(floor(ldexp(second - sum, -shifts.byte)), 1), 255) : 0;
}

static void match_row(void *argument, int y, int worker)
{
    const float_level *level = argument;
    bm_range range = level->plan->matched.range;
    int last = range.max - range.min;
    double *sums = (void *)(level->scratch + level->scratch_size * (size_t)worker);
    for (int x = 0; x < level->width; x++) {
        int best = 0;
        for (int i = 0; i <= last; i++) {
            sums[i] = window_sum(level, x, y, range.min + i);
            best = sums[i] < sums[best] ? i : best;
        }
        double second = INFINITY;
        for (int i = 0; i <= last; i++)
            second = bm_abs(i - best) > 1 && sums[i] < second ? sums[i] : second;
        size_t at = pixel(level, x, y);
        level->matched[at] = (float)(range.min + best);
        if (!level->plan->settings.raw && best > 0 && best < last)
            level->matched[at] +=
                block_step(level, sums[best - 1] - sums[best], sums[best + 1] - sums[best]);
        write_cost_and_margin(level, at, sums[best], second);
    }
}

void bm_reference_block(float_level *level)
{
    bm_run_tiles(level->threads, level->height, match_row, level);
}
