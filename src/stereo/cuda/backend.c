/* The stereo pipeline on a GPU: its memory and its launches. */
#include "stereo/cuda/backend.h"

#include "facets/cuda/backend.h"
#include "stereo/cuda/grids.h"
#include "stereo/cuda/host_setup.h"
#include "stereo/cuda/launch.h"
#include "stereo/cuda/matchers.h"

/* Zeroed before the first launch. */
typedef struct counters {
    uint32_t matched_pixels;
} counters;

typedef struct engine {
    bm_gpu *gpu;
    bm_stereo_job *job;
    bmatch_plane images[2], masks[2]; /* on the device */
    counters *counters;
    void *scratch; /* of the matcher, and then of the facets */
} engine;

static void lay_out_inputs(void *argument, bm_layout *layout)
{
    engine *cuda = argument;
    for (int i = 0; i < 2; i++) {
        cuda->images[i] = bm_gpu_take_mirror(layout, &cuda->job->sources[i].image);
        cuda->masks[i] = bm_gpu_take_mirror(layout, bm_if_given(&cuda->job->sources[i].mask));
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
        finest->views[i].source.image = cuda->images[i];
        finest->views[i].source.mask = cuda->masks[i];
    }
    finest->matched_pixels = &cuda->counters->matched_pixels;

    bm_gpu_fill(cuda->gpu, cuda->counters, 0, sizeof *cuda->counters);
    bm_run_stereo_stages(job, run_stage, cuda);
    return BMATCH_OK;
}

bmatch_status bm_stereo_on_gpu(bmatch_context *context, bm_gpu *gpu, void *argument)
{
    bm_stereo_job *job = argument;
    engine cuda = {.gpu = gpu, .job = job};
    /* The views have a buffer of their own, so that they travel during the set-up. */
    BM_TRY(bm_gpu_lay_out(gpu, BM_SCRATCH_INPUTS, lay_out_inputs, &cuda));
    for (int i = 0; i < 2; i++) {
        bm_gpu_upload(gpu, &cuda.images[i], &job->sources[i].image);
        bm_gpu_upload(gpu, &cuda.masks[i], bm_if_given(&job->sources[i].mask));
    }
    BM_TRY(bm_measure_exposure_for_gpu(context, gpu, job));
    /* Where the survey will hardly change the job, the device need not wait for it. */
    bool early = job->range.min != BM_AUTO &&
                 (context->resolved.align == BM_ALIGN_OFF || context->last_pair_was_untouched);
    if (early)
        BM_TRY(queue_match(&cuda));
    BM_TRY(bm_survey_for_gpu(context, gpu, job));
    context->last_pair_was_untouched = !job->sources[1].aligned;
    if (!early || job->sources[1].aligned)
        BM_TRY(queue_match(&cuda));

    const bm_stereo_level *finest = &job->levels[0];
    bm_gpu_download(gpu, &job->outputs.disparity, &finest->outputs.disparity);
    bm_gpu_download(gpu, bm_if_given(&job->outputs.confidence), &finest->outputs.confidence);
    bm_gpu_download(gpu, bm_if_given(&job->outputs.state), &finest->outputs.state);
    bm_gpu_read(gpu, &job->matched_pixels, finest->matched_pixels, sizeof job->matched_pixels);
    return BMATCH_OK;
}
