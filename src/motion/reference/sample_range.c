/* SAMPLE_RANGE, naively. Beside an 8-bit frame, the range starts at 0. */
#include <math.h>

#include "motion/reference/frames.h"

void bm_float_sample_range(const bmatch_plane frames[2], float *least, float *most)
{
    *least = frames[0].format == frames[1].format ? INFINITY : 0;
    *most = 0;
    for (int i = 0; i < 2; i++) {
        for (int y = 0; frames[i].format == BMATCH_U16 && y < frames[i].height; y++) {
            for (int x = 0; x < frames[i].width; x++) {
                *least = fminf(*least, sample_at(&frames[i], x, y));
                *most = fmaxf(*most, sample_at(&frames[i], x, y));
            }
        }
    }
}
