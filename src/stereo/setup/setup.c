#include "stereo/setup/setup.h"

#include "stereo/setup/survey.h"

static void apply_alignment(bmatch_context *context, bm_stereo_job *job, const bm_row_fit *fit)
{
    bool apply = context->resolved.align != BM_ALIGN_OFF && fit->verdict == BM_ROWS_MISALIGNED;
    job->sources[1].aligned = apply;
    job->sources[1].alignment = fit->alignment;
    if (fit->verdict != BM_ROWS_UNKNOWN) {
        context->figures[BMATCH_VERTICAL_OFFSET] =
            job->sources[1].mirrored ? 0 - fit->central_offset : fit->central_offset;
        context->figures[BMATCH_ROWS_APART] =
            fit->verdict == BM_ROWS_ALIGNED ? 0 : fit->largest_offset;
    }
    context->figures[BMATCH_VERTICAL_CORRECTION] = apply ? fit->largest_offset : 0;
}

bmatch_status bm_survey_stereo(bmatch_context *context, bm_stereo_job *job,
                               const bm_luma_source host[2])
{
    context->figures[BMATCH_VERTICAL_CORRECTION] = 0;
    if (!job->settings.raw || job->range.min == BM_AUTO) {
        bm_survey survey;
        survey.coarse = job->settings.coarse;
        BM_TRY(bm_begin_survey(context, &survey, &job->setup_backend, host));
        bm_find_landmarks(&survey);
        apply_alignment(context, job, &survey.fit);
        const bm_range given = job->range;
        bm_scene scene = {0};
        if (given.min == BM_AUTO || bm_few_landmarks_found(&survey))
            scene = bm_probe_scene(&survey);
        bm_diagnose_pair(context, &survey, &scene, given);
        if (given.min == BM_AUTO)
            job->range = bm_find_range(&survey, &scene);
    }
    job->set_up = true;
    return BMATCH_OK;
}

bmatch_status bm_set_up_stereo(bmatch_context *context, bm_stereo_job *job)
{
    if (job->set_up)
        return BMATCH_OK;
    bm_measure_exposure(job, job->sources);
    return bm_survey_stereo(context, job, job->sources);
}
