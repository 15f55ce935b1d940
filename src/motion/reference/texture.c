/* TEXTURE, naively. */
#include "motion/reference/frames.h"

float bm_float_texture(const bm_float_frame *luma, int x, int y, int channel)
{
    static const int offsets[4][2] = {{2, 0}, {-2, 0}, {0, 2}, {0, -2}};
    float other = value_at(luma, x + offsets[channel][0], y + offsets[channel][1], 0);
    return 4 * clipped(other - value_at(luma, x, y, 0), 10);
}
