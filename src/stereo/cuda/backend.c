/* The stereo pipeline on a GPU: its memory and its launches. */
#include "stereo/cuda/backend.h"

#include "facets/cuda/backend.h"
#include "stereo/cuda/grids.h"
#include "stereo/cuda/launch.h"
#include "stereo/cuda/matchers.h"
#include "stereo/cuda/setup_backend.h"
#include "stereo/setup/setup.h"

/* Zeroed before the first launch. */
typedef struct counters {
    uint32_t matched_pixels;
} counters;

typedef struct engine {
    bm_gpu *gpu;
    bm_stereo_job *job;
    bm_setup_inputs inputs; /* on the device */
    bm_setup_backend setup;
    counters *counters;
    void *scratch; /* of the matcher, and then of the facets */
} engine;

static void lay_out_inputs(void *argument, bm_layout *layout)
{
    engine *cuda = argument;
    for (int i = 0; i < 2; i++) {
        cuda->inputs.images[i] = bm_gpu_take_mirror(layout, &cuda->job->sources[i].image);
        cuda->inputs.masks[i] =
            bm_gpu_take_mirror(layout, bm_if_given(&cuda->job->sources[i].mask));
    }
}

static void take_features(bm_layout *layout, const bm_stereo_level *level, bm_view_planes *view)
{
    view->features = bm_take_plane(layout, BMATCH_U32, level->width, level->height, 0, 0);
}

static bmatch_plane take_bytes(bm_layout *layout, const bm_stereo_level *level)
{
    return bm_take_plane(layout, BMATCH_U8, level->width, level->height, 0, 0);
}

static bmatch_plane take_usable(bm_layout *layout, const bm_stereo_level *level,
                                const bm_view_planes *view)
{
    return view->source.masked ? take_bytes(layout, level) : (bmatch_plane){0};
}

static const bm_stereo_storage storage = {take_features, take_usable, take_bytes, 0};

static uint64_t scratch_size(const engine *cuda)
{
    const bm_stereo_job *job = cuda->job;
    int finest = bm_finest_index(&job->settings);
    uint64_t size = 0;
    if (bm_has_cells(&job->settings))
        size = bm_gpu_facet_scratch_bytes(bm_cells_across(&job->levels[finest]),
                                          bm_cells_down(&job->levels[finest]));
    for (int i = finest; i < job->level_count; i++) {
        uint64_t needed = bm_matcher_scratch_bytes(cuda->gpu, &job->levels[i]);
        size = needed > size ? needed : size;
    }
    return size;
}

static void lay_out(void *argument, bm_layout *layout)
{
    engine *cuda = argument;
    bm_stereo_job *job = cuda->job;
    cuda->counters = bm_take(layout, sizeof *cuda->counters);
    bm_take_stereo_planes(layout, job, &storage);
    bm_stereo_level *finest = &job->levels[0];
    finest->outputs.disparity = bm_gpu_take_mirror(layout, &job->outputs.disparity);
    finest->outputs.confidence = bm_gpu_take_mirror(layout, bm_if_given(&job->outputs.confidence));
    finest->outputs.state = bm_gpu_take_mirror(layout, bm_if_given(&job->outputs.state));
    bm_take(layout, (256 - layout->used % 256) % 256); /* so that no group straddles cache lines */
    cuda->scratch = bm_take(layout, scratch_size(cuda));
}

static void run_stage(void *argument, const bm_stereo_level *level, int stage)
{
    const engine *cuda = argument;
    if (stage == BM_STEREO_SGM) {
        bm_launch_sgm(cuda->gpu, level, cuda->scratch);
    } else if (stage == BM_STEREO_BLOCK) {
        bm_launch_block(cuda->gpu, level, cuda->scratch);
    } else if (stage == BM_STEREO_FACETS) {
        const bm_facet_fit fit = bm_fit_of_level(level);
        bm_fit_facets_on_gpu(cuda->gpu, &fit, 1, cuda->scratch);
    } else {
        bm_launch launch = bm_stereo_launch(level, stage);
        bm_gpu_launch(cuda->gpu, &launch, level);
    }
}

static bmatch_status queue_match(engine *cuda)
{
    bm_stereo_job *job = cuda->job;
    bm_plan_stereo_levels(job);
    BM_TRY(bm_gpu_lay_out(cuda->gpu, BM_SCRATCH_MATCH, lay_out, cuda));
    bm_stereo_level *finest = &job->levels[0];
    for (int i = 0; i < 2; i++) {
        finest->views[i].source.image = cuda->inputs.images[i];
        finest->views[i].source.mask = cuda->inputs.masks[i];
    }
    finest->matched_pixels = &cuda->counters->matched_pixels;

    bm_gpu_fill(cuda->gpu, cuda->counters, 0, sizeof *cuda->counters);
    bm_run_stereo_stages(job, run_stage, cuda);
    return BMATCH_OK;
}

static bmatch_status survey(bmatch_context *context, bm_gpu *gpu, void *argument)
{
    (void)gpu;
    engine *cuda = argument;
    BM_TRY(bm_survey_stereo(context, cuda->job, &cuda->setup, &cuda->inputs));
    context->last_pair_was_untouched = !cuda->job->sources[1].aligned;
    return BMATCH_OK;
}

static bool has_input_on_device(const bm_stereo_job *job)
{
    bool any = false;
    for (int i = 0; i < 2; i++) {
        const bm_luma_source *source = &job->sources[i];
        any |= source->image.memory == BMATCH_DEVICE ||
               (source->mask.data && source->mask.memory == BMATCH_DEVICE);
    }
    return any;
}

/* The job has its gains. Where the survey will hardly change it, the match does not wait. */
static bmatch_status survey_and_queue_match(bmatch_context *context, engine *cuda)
{
    const bm_stereo_job *job = cuda->job;
    const bool has_range = job->range.min != BM_AUTO;
    const bool aligns = context->resolved.align != BM_ALIGN_OFF;
    if (!has_range || (aligns && !context->last_pair_was_untouched)) {
        BM_TRY(survey(context, cuda->gpu, cuda));
        return queue_match(cuda);
    }
    BM_TRY(queue_match(cuda));
    if (!aligns && has_input_on_device(job)) {
        /* The survey would give only warnings. */
        context->figures[BMATCH_VERTICAL_CORRECTION] = 0;
        return BMATCH_OK;
    }
    BM_TRY(bm_gpu_run_aside(cuda->gpu, survey, cuda));
    return job->sources[1].aligned ? queue_match(cuda) : BMATCH_OK;
}

bmatch_status bm_stereo_on_gpu(bmatch_context *context, bm_gpu *gpu, void *argument)
{
    bm_stereo_job *job = argument;
    engine cuda = {.gpu = gpu, .job = job};
    BM_TRY(bm_gpu_lay_out(gpu, BM_SCRATCH_INPUTS, lay_out_inputs, &cuda));
    for (int i = 0; i < 2; i++) {
        bm_gpu_upload(gpu, &cuda.inputs.images[i], &job->sources[i].image);
        bm_gpu_upload(gpu, &cuda.inputs.masks[i], bm_if_given(&job->sources[i].mask));
    }
    bm_gpu_setup setup = {.gpu = gpu, .host = &job->setup_backend};
    cuda.setup = bm_gpu_setup_backend(&setup);
    BM_TRY(bm_measure_exposure(job, &cuda.setup, &cuda.inputs));
    BM_TRY(survey_and_queue_match(context, &cuda));

    const bm_stereo_level *finest = &job->levels[0];
    bm_gpu_download(gpu, &job->outputs.disparity, &finest->outputs.disparity);
    bm_gpu_download(gpu, bm_if_given(&job->outputs.confidence), &finest->outputs.confidence);
    bm_gpu_download(gpu, bm_if_given(&job->outputs.state), &finest->outputs.state);
    bm_gpu_read(gpu, &job->matched_pixels, finest->matched_pixels, sizeof job->matched_pixels);
    return BMATCH_OK;
}
