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

static bmatch_status survey_pair(bmatch_context *context, bm_stereo_job *job,
                                 const bm_setup_backend *backend, const bm_setup_inputs *inputs)
{
    const bm_range given = job->range;
    const bm_luma_source sources[2] = {bm_setup_source(job, inputs, 0),
                                       bm_setup_source(job, inputs, 1)};
    bm_survey survey;
    survey.coarse = job->settings.coarse;
    survey.guess = backend->runs_ahead && given.min == BM_AUTO ? BM_GUESS_WANTED : BM_NO_GUESS;
    BM_TRY(bm_begin_survey(context, &survey, backend, sources));
    backend->run(&survey, BM_SETUP_VARIETY);
    bm_find_landmarks(&survey);
    bm_scene scene = {0};
    if (given.min == BM_AUTO || bm_few_landmarks_found(&survey))
        scene = bm_probe_scene(&survey);
    const bool exhaustive = job->settings.raw || job->settings.method == BM_BLOCK;
    const bm_range range =
        given.min == BM_AUTO ? bm_find_range(&survey, &scene, exhaustive) : given;
    BM_TRY(backend->wait(&survey, BM_SETUP_VARIETY));

    job->range = range;
    apply_alignment(context, job, &survey.fit);
    bm_diagnose_pair(context, &survey, &scene, given);
    return BMATCH_OK;
}

bmatch_status bm_survey_stereo(bmatch_context *context, bm_stereo_job *job,
                               const bm_setup_backend *backend, const bm_setup_inputs *inputs)
{
    context->figures[BMATCH_VERTICAL_CORRECTION] = 0;
    if (!job->settings.raw || job->range.min == BM_AUTO)
        BM_TRY(survey_pair(context, job, backend, inputs));
    job->set_up = true;
    return BMATCH_OK;
}

bmatch_status bm_set_up_stereo(bmatch_context *context, bm_stereo_job *job)
{
    if (job->set_up)
        return BMATCH_OK;
    const bm_luma_source *sources = job->sources;
    const bm_setup_inputs inputs = {{sources[0].image, sources[1].image},
                                    {sources[0].mask, sources[1].mask}};
    BM_TRY(bm_measure_exposure(job, &job->setup_backend, &inputs));
    return bm_survey_stereo(context, job, &job->setup_backend, &inputs);
}
