/* LEFT_RIGHT_CHECK, mirroring the keys' cap on the cost and their disparity modulo 256. */
#include "stereo/reference/level.h"

/* The column of a pixel's match, or -1 if it has none in view. */
static int match_column(const float_level *level, int x, int y)
{
    int column = x - (int)floorf(level->matched[pixel(level, x, y)] + 0.5F);
    bool in_view = column >= 0 && column < level->width &&
                   level->usable[0][pixel(level, x, y)] != BM_MASKED &&
                   level->usable[1][pixel(level, column, y)] != BM_MASKED;
    return in_view ? column : -1;
}

/* The least wins: the cheaper, then the nearer. The whole disparity counts modulo 256. */
static float key_of(const float_level *level, int x, int y)
{
    int whole = x - match_column(level, x, y) - level->plan->matched.range.min;
    return 256 * fminf(level->cost[pixel(level, x, y)], BM_MAX_CHECKED_COST) +
           (float)(255 - whole % 256);
}

static void check_row(const float_level *level, int y)
{
    float *least = level->row;
    for (int x = 0; x < level->width; x++)
        least[x] = INFINITY;
    for (int x = 0; x < level->width; x++) {
        int column = match_column(level, x, y);
        if (column >= 0)
            least[column] = fminf(least[column], key_of(level, x, y));
    }
    for (int x = 0; x < level->width; x++) {
        size_t at = pixel(level, x, y);
        int column = match_column(level, x, y);
        int state = level->usable[0][at] == BM_MASKED                    ? BMATCH_PIXEL_MASKED
                    : column < 0                                         ? BMATCH_PIXEL_OUT_OF_VIEW
                    : around_256(least[column], key_of(level, x, y)) > 1 ? BMATCH_PIXEL_OCCLUDED
                    : level->margin[at] == 0                             ? BMATCH_PIXEL_AMBIGUOUS
                                                                         : BMATCH_PIXEL_MATCHED;
        level->state[at] = (float)state;
        level->checked[at] = level->state[at] == BMATCH_PIXEL_MATCHED ? level->matched[at] : NAN;
    }
}

void bm_reference_left_right_check(const float_level *level)
{
    for (int y = 0; y < level->height; y++)
        check_row(level, y);
}
