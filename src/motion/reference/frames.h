/* The float path's frames, and the stages that fill them. */
#ifndef BM_MOTION_REFERENCE_FRAMES_H
#define BM_MOTION_REFERENCE_FRAMES_H

#include <math.h>

#include "base/plane.h"
#include "motion/reference/backend.h"

static inline float sample_at(const bmatch_plane *frame, int x, int y)
{
    return frame->format == BMATCH_U8 ? (float)BM_ROW(const uint8_t, frame, y)[x]
                                      : (float)BM_ROW(const uint16_t, frame, y)[x];
}

/* Biased to be positive. */
static inline float clipped(float value, float limit)
{
    return fminf(fmaxf(value, -limit), limit) + limit;
}

/* The least and the greatest sample of the frames that have 16 bits, stuck pixels aside. */
void bm_float_sample_range(const bmatch_plane frames[2], float *least, float *most);

/* Fills `luma` from one of two frames whose samples have that range. */
void bm_float_luma(const bm_float_frame *luma, const bmatch_plane *frame, float least, float most);

/* The features of a pixel. */
float bm_float_texture(const bm_float_frame *luma, int x, int y, int channel);
float bm_float_sobel(const bm_float_frame *luma, int x, int y);

#endif
