/* An image of floats, whose edges repeat. */
#ifndef BM_FLOW_REFERENCE_FRAME_H
#define BM_FLOW_REFERENCE_FRAME_H

#include "base/plane.h"

/* `channels` values per pixel, row after row. */
typedef struct bm_float_frame {
    float *values;
    int width, height, channels;
} bm_float_frame;

static inline bm_float_frame take_frame(bm_layout *layout, int width, int height, int channels)
{
    const uint64_t count = (uint64_t)width * (uint64_t)height * (uint64_t)channels;
    return (bm_float_frame){bm_take(layout, count * sizeof(float)), width, height, channels};
}

/* The values of the nearest pixel in the frame. */
static inline float *pixel_at(const bm_float_frame *frame, int x, int y)
{
    const ptrdiff_t pixel = (ptrdiff_t)bm_clamp(y, 0, frame->height - 1) * frame->width +
                            bm_clamp(x, 0, frame->width - 1);
    return frame->values + pixel * frame->channels;
}

static inline float value_at(const bm_float_frame *frame, int x, int y, int channel)
{
    return pixel_at(frame, x, y)[channel];
}

#endif
