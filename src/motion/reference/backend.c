/* The frames as the float path matches them. */
#include "motion/reference/backend.h"

#include "motion/reference/frames.h"

void bm_lay_out_float_motion(void *float_motion, bm_layout *layout)
{
    bm_float_motion *motion = float_motion;
    const int width = motion->frames->width, height = motion->frames->height;
    for (int i = 0; i < 2; i++) {
        motion->luma[i] = take_frame(layout, width, height, 1);
        motion->features[i] =
            take_frame(layout, width, height, motion->options.prefilter == BM_TEXTURE ? 4 : 1);
    }
}

static float feature_at(const bm_float_frame *luma, int prefilter, int x, int y, int channel)
{
    return prefilter == BM_TEXTURE ? bm_float_texture(luma, x, y, channel)
           : prefilter == BM_SOBEL ? bm_float_sobel(luma, x, y)
                                   : value_at(luma, x, y, 0);
}

void bm_prefilter_float_motion(const bm_float_motion *motion)
{
    float least;
    float most;
    bm_float_sample_range(motion->frames, &least, &most);
    for (int i = 0; i < 2; i++) {
        const bm_float_frame *luma = &motion->luma[i];
        bm_float_luma(luma, &motion->frames[i], least, most);
        float *to = motion->features[i].values;
        for (int y = 0; y < luma->height; y++)
            for (int x = 0; x < luma->width; x++)
                for (int channel = 0; channel < motion->features[i].channels; channel++)
                    *to++ = feature_at(luma, motion->options.prefilter, x, y, channel);
    }
}
