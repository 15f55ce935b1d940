/* The frames as the float path matches them. */
#include <math.h>

#include "base/plane.h"
#include "reference/motion.h"

static bm_float_frame take_frame(bm_layout *layout, const bmatch_plane *like, int channels)
{
    uint64_t count = (uint64_t)like->width * (uint64_t)like->height * (uint64_t)channels;
    return (bm_float_frame){bm_take(layout, count * sizeof(float)), like->width, like->height,
                            channels};
}

void bm_lay_out_float_motion(void *float_motion, bm_layout *layout)
{
    bm_float_motion *motion = float_motion;
    motion->luma = take_frame(layout, motion->frames, 1);
    for (int i = 0; i < 2; i++)
        motion->features[i] =
            take_frame(layout, motion->frames, motion->options.prefilter == BM_TEXTURE ? 4 : 1);
}

static float sample_at(const bmatch_plane *frame, int x, int y)
{
    return frame->format == BMATCH_U8 ? (float)BM_ROW(const uint8_t, frame, y)[x]
                                      : (float)BM_ROW(const uint16_t, frame, y)[x];
}

/* The least power of two that brings `value` under 256. */
static float divisor_for(float value)
{
    float divisor = 1;
    while (value / divisor >= 256)
        divisor *= 2;
    return divisor;
}

/* Deep samples are divided down to 8 bits; a signal of under 32 shades first loses its floor. */
static void measure_depth(const bmatch_plane frames[2], float *floor, float *divisor)
{
    float least = frames[0].format == frames[1].format ? INFINITY : 0;
    float most = 0;
    for (int i = 0; i < 2; i++) {
        for (int y = 0; frames[i].format == BMATCH_U16 && y < frames[i].height; y++) {
            for (int x = 0; x < frames[i].width; x++) {
                least = fminf(least, sample_at(&frames[i], x, y));
                most = fmaxf(most, sample_at(&frames[i], x, y));
            }
        }
    }
    *floor = most >= 256 && (most - least) / divisor_for(most) < 32 ? least : 0;
    *divisor = divisor_for(most - *floor);
}

static float luma_at(const bm_float_frame *luma, int x, int y)
{
    return luma->values[(ptrdiff_t)bm_clamp(y, 0, luma->height - 1) * luma->width +
                        bm_clamp(x, 0, luma->width - 1)];
}

static float clipped(float value, float limit)
{
    return fminf(fmaxf(value, -limit), limit) + limit;
}

static float feature_at(const bm_float_frame *luma, int prefilter, int x, int y, int channel)
{
    static const int offsets[4][2] = {{2, 0}, {-2, 0}, {0, 2}, {0, -2}};
    if (prefilter == BM_LUMA)
        return luma_at(luma, x, y);
    if (prefilter == BM_TEXTURE) {
        float other = luma_at(luma, x + offsets[channel][0], y + offsets[channel][1]);
        return 4 * clipped(other - luma_at(luma, x, y), 10);
    }
    float gradient = 0;
    for (int j = -1; j <= 1; j++)
        gradient += (j ? 1.0F : 2.0F) * (luma_at(luma, x + 1, y + j) - luma_at(luma, x - 1, y + j));
    return clipped(gradient, 31);
}

static void read_luma(const bm_float_frame *luma, const bmatch_plane *frame, float floor,
                      float divisor)
{
    float *to = luma->values;
    for (int y = 0; y < luma->height; y++) {
        for (int x = 0; x < luma->width; x++) {
            float sample = sample_at(frame, x, y);
            *to++ = frame->format == BMATCH_U8 ? sample : floorf((sample - floor) / divisor);
        }
    }
}

void bm_prefilter_float_motion(const bm_float_motion *motion)
{
    float floor;
    float divisor;
    measure_depth(motion->frames, &floor, &divisor);
    for (int i = 0; i < 2; i++) {
        read_luma(&motion->luma, &motion->frames[i], floor, divisor);
        float *to = motion->features[i].values;
        for (int y = 0; y < motion->luma.height; y++)
            for (int x = 0; x < motion->luma.width; x++)
                for (int channel = 0; channel < motion->features[i].channels; channel++)
                    *to++ = feature_at(&motion->luma, motion->options.prefilter, x, y, channel);
    }
}
