/* ACTIVITY, naively. */
#include "stereo/reference/cells.h"

static float shifted_cost(const float_level *level, int view, int x, int y)
{
    size_t left = pixel(level, x - BM_ACTIVITY_LEFT, y);
    size_t right = pixel(level, x + BM_ACTIVITY_RIGHT, y);
    if (x < BM_ACTIVITY_LEFT || x + BM_ACTIVITY_RIGHT >= level->width ||
        level->usable[view][left] != BM_USABLE || level->usable[view][right] != BM_USABLE)
        return 0;
    return capped_cost(level, feature_distance(level, view, left, view, right));
}

static double activity_of(const float_level *level, int view, int left, int top)
{
    double sum = 0;
    for (int y = top; y < top + BM_CELL; y += BM_ACTIVITY_ROW_STEP)
        for (int x = left; x < left + BM_CELL; x++)
            sum += shifted_cost(level, view, x, y);
    return sum;
}

void bm_reference_activity(const float_level *level)
{
    for (int y = 0; y < level->cells_down; y++)
        for (int x = 0; x < level->cells_across; x++)
            for (int view = 0; view < 2; view++)
                cell_at(level, x, y)->view_activity[view] =
                    activity_of(level, view, BM_CELL * x, BM_CELL * y);
}
