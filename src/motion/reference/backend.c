/* The frames as the float path matches them. */
#include "motion/reference/backend.h"

#include "motion/reference/frames.h"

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
        bm_float_luma(&motion->luma, &motion->frames[i], least, most);
        float *to = motion->features[i].values;
        for (int y = 0; y < motion->luma.height; y++)
            for (int x = 0; x < motion->luma.width; x++)
                for (int channel = 0; channel < motion->features[i].channels; channel++)
                    *to++ = feature_at(&motion->luma, motion->options.prefilter, x, y, channel);
    }
}
