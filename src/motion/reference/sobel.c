/* SOBEL, naively. */
#include "motion/reference/frames.h"

float bm_float_sobel(const bm_float_frame *luma, int x, int y)
{
    float gradient = 0;
    for (int j = -1; j <= 1; j++)
        gradient +=
            (j ? 1.0F : 2.0F) * (value_at(luma, x + 1, y + j, 0) - value_at(luma, x - 1, y + j, 0));
    return clipped(gradient, 31);
}
