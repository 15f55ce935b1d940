/* FULL_SEARCH, naively: every candidate is summed, and none is eliminated. */
#include <math.h>
#include <stdbool.h>

#include "motion/reference/backend.h"

bm_float_match bm_float_search(const bm_float_motion *motion, int column, int row, int radius)
{
    /* Further than the frame is long, B only repeats its edge. */
    const int across = bm_min(radius, motion->luma->width);
    const int along = bm_min(radius, motion->luma->height);
    bm_float_match best = {0, 0, INFINITY};
    for (int dy = -along; dy <= along; dy++) {
        for (int dx = -across; dx <= across; dx++) {
            double cost = bm_float_block_cost(motion, column, row, dx, dy);
            bool shorter = bm_abs(dx) + bm_abs(dy) < fabs(best.dx) + fabs(best.dy);
            if (cost < best.cost || (cost == best.cost && shorter))
                best = (bm_float_match){dx, dy, cost};
        }
    }
    return best;
}
