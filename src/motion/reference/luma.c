/* LUMA: deep samples are divided down to 8 bits; a signal of under 32 shades first loses its
 * floor. */
#include <math.h>

#include "motion/reference/frames.h"

/* The least power of two that brings `value` under 256. */
static float divisor_for(float value)
{
    float divisor = 1;
    while (value / divisor >= 256)
        divisor *= 2;
    return divisor;
}

void bm_float_luma(const bm_float_frame *luma, const bmatch_plane *frame, float least, float most)
{
    float floor = most >= 256 && (most - least) / divisor_for(most) < 32 ? least : 0;
    float divisor = divisor_for(most - floor);
    float *to = luma->values;
    for (int y = 0; y < luma->height; y++) {
        for (int x = 0; x < luma->width; x++) {
            float sample = sample_at(frame, x, y);
            float narrowed = fminf(fmaxf(floorf((sample - floor) / divisor), 0), 255);
            *to++ = frame->format == BMATCH_U8 ? sample : narrowed;
        }
    }
}
