/* What is measured on a pair before it is matched. It runs on the host for every back end. */
#ifndef BM_STEREO_SETUP_SETUP_H
#define BM_STEREO_SETUP_SETUP_H

#include "stereo/pipeline.h"

/* Gives a job in host memory its gains, and surveys it. One that is set up already stays so. */
bmatch_status bm_set_up_stereo(bmatch_context *context, bm_stereo_job *job);

/* Gives the job its alignment and range, and the context its warnings and figures. `host` are the
 * job's sources, with their gains, in host memory. */
bmatch_status bm_survey_stereo(bmatch_context *context, bm_stereo_job *job,
                               const bm_luma_source host[2]);

/* The evenly spaced rows of a plane from which the gains are measured. */
bmatch_plane bm_exposure_rows(const bmatch_plane *plane);

/* Deep luma without a prefilter is shifted into a byte, by as much as any of its rows asks. */
static inline bool bm_needs_luma_shift(int prefilter, const bm_luma_source *source)
{
    return prefilter == BM_LUMA && source->image.format == BMATCH_U16;
}

/* Sets gain and luma_shift of the job's sources from `host`: those sources in host memory. If
 * neither needs a shift, their planes may be cut to bm_exposure_rows. */
void bm_measure_exposure(bm_stereo_job *job, const bm_luma_source host[2]);

#endif
