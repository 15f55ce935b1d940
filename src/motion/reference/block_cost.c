/* The cost of a block: every pixel is fetched, interpolated and compared afresh. */
#include <math.h>
#include <stdbool.h>

#include "motion/reference/frames.h"

/* Rounded to a whole value. With fractions in eighths, every product is exact. */
static float value_between(const bm_float_frame *frame, int x, int y, int channel, float right,
                           float down)
{
    float upper =
        (1 - right) * value_at(frame, x, y, channel) + right * value_at(frame, x + 1, y, channel);
    float lower = (1 - right) * value_at(frame, x, y + 1, channel) +
                  right * value_at(frame, x + 1, y + 1, channel);
    return floorf((1 - down) * upper + down * lower + 0.5F);
}

double bm_float_block_cost(const bm_float_motion *motion, int column, int row, double dx, double dy)
{
    const bm_float_frame *a = &motion->features[0];
    const bm_float_frame *b = &motion->features[1];
    const int side = motion->options.block;
    const int across = (int)floor(dx);
    const int along = (int)floor(dy);
    const float right = (float)(dx - across);
    const float down = (float)(dy - along);
    const bool whole = right == 0 && down == 0;
    double cost = 0;
    for (int y = row * side; y < bm_min((row + 1) * side, a->height); y++) {
        for (int x = column * side; x < bm_min((column + 1) * side, a->width); x++) {
            for (int channel = 0; channel < a->channels; channel++) {
                float seen = whole ? value_at(b, x + across, y + along, channel)
                                   : value_between(b, x + across, y + along, channel, right, down);
                float difference = value_at(a, x, y, channel) - seen;
                cost +=
                    motion->options.cost == BM_SAD ? fabsf(difference) : difference * difference;
            }
        }
    }
    return cost;
}
