/* Scales the features to each view's own contrast, so that neither exposure nor depth matters. */
#include "stereo/setup/setup.h"

enum {
    LEAST_GAIN = 8, /* still takes the largest difference to the clip */
    MOST_GAIN = INT16_MAX
};

/* Feature steps in the mean luma difference of a texture tap. Large images are soft: at that
 * distance they show less of the scene, and finer steps would only count their grain. */
static int steps_in_mean_contrast(const bmatch_plane *image)
{
    int megapixels = image->width * image->height >> 20;
    return megapixels < 2 ? 12 : megapixels < 4 ? 8 : 5;
}

/* gain = steps * 32768 / mean contrast */
static int gain_of(bm_contrast contrast, int steps)
{
    int64_t gain = contrast.sum ? (contrast.count * steps << 15) / contrast.sum : MOST_GAIN;
    return gain < LEAST_GAIN ? LEAST_GAIN : gain > MOST_GAIN ? MOST_GAIN : (int)gain;
}

bmatch_status bm_measure_exposure(bm_stereo_job *job, const bm_setup_backend *backend,
                                  const bm_setup_inputs *inputs)
{
    bm_survey survey;
    survey.backend = backend;
    survey.scratch = NULL;
    survey.prefilter = job->settings.prefilter;
    for (int i = 0; i < 2; i++)
        survey.sources[i] = bm_setup_source(job, inputs, i);
    backend->run(&survey, BM_SETUP_EXPOSURE);
    BM_TRY(backend->wait(&survey, BM_SETUP_EXPOSURE));
    /* Two deep views share a shift, or equal luma would not match. */
    int deep_shift =
        bm_shift_into_byte(bm_max(survey.contrasts[0].brightest, survey.contrasts[1].brightest));
    for (int i = 0; i < 2; i++) {
        bm_luma_source *source = &job->sources[i];
        source->gain = gain_of(survey.contrasts[i], steps_in_mean_contrast(&source->image));
        source->luma_shift = source->image.format == BMATCH_U16 ? deep_shift : 8;
    }
    return BMATCH_OK;
}
