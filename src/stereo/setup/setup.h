/* What is measured on a pair before it is matched. */
#ifndef BM_STEREO_SETUP_SETUP_H
#define BM_STEREO_SETUP_SETUP_H

#include "stereo/pipeline.h"

/* A job's views and masks, or their copies, in the memory of the back end that sets it up. */
typedef struct bm_setup_inputs {
    bmatch_plane images[2], masks[2];
} bm_setup_inputs;

static inline bm_luma_source bm_setup_source(const bm_stereo_job *job,
                                             const bm_setup_inputs *inputs, int view)
{
    bm_luma_source source = job->sources[view];
    source.image = inputs->images[view];
    source.mask = inputs->masks[view];
    return source;
}

/* Both steps below, by the job's own back end for them. A job that is set up already stays so. */
bmatch_status bm_set_up_stereo(bmatch_context *context, bm_stereo_job *job);

/* Sets gain and luma_shift of the job's sources. */
bmatch_status bm_measure_exposure(bm_stereo_job *job, const bm_setup_backend *backend,
                                  const bm_setup_inputs *inputs);

/* Gives a job that has its gains its alignment and range, and the context its warnings and figures.
 * A failure leaves the job and the warnings as they were. */
bmatch_status bm_survey_stereo(bmatch_context *context, bm_stereo_job *job,
                               const bm_setup_backend *backend, const bm_setup_inputs *inputs);

#endif
