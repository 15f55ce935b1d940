/* The stereo pipeline on a GPU: its memory and its launches. */
#include "stereo/cuda/backend.h"

#include "facets/cuda/backend.h"
#include "stereo/cuda/host_setup.h"
#include "stereo/cuda/launch.h"

enum { MOST_SGM_SCRATCH = 1 << 30 };

/* Zeroed before the first launch. */
typedef struct counters {
    uint32_t matched_pixels;
    uint32_t tiles_taken[BM_MAX_STEREO_LEVELS];
} counters;

typedef struct engine {
    bm_gpu *gpu;
    bm_stereo_job *job;
    bmatch_plane images[2], masks[2]; /* on the device */
    counters *counters;
    void *scratch; /* of SGM, and then of the facets */
} engine;

static void lay_out_inputs(void *argument, bm_layout *layout)
{
    engine *cuda = argument;
    for (int i = 0; i < 2; i++) {
        cuda->images[i] = bm_gpu_take_mirror(layout, &cuda->job->sources[i].image);
        cuda->masks[i] = bm_gpu_take_mirror(layout, bm_if_given(&cuda->job->sources[i].mask));
    }
}

static int sgm_blocks(const engine *cuda, const bm_stereo_level *level)
{
    int tiles = bm_divide_up(level->width, BM_SGM_TILE) * bm_divide_up(level->height, BM_SGM_TILE);
    int affordable = (int)(MOST_SGM_SCRATCH / bm_sgm_block_bytes(level));
    return bm_clamp(affordable, 1, bm_min(tiles, bm_gpu_traits_of(cuda->gpu)->multiprocessors));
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
    for (int i = finest; job->settings.method == BM_SGM && i < job->level_count; i++) {
        const bm_stereo_level *level = &job->levels[i];
        uint64_t needed = (uint64_t)sgm_blocks(cuda, level) * bm_sgm_block_bytes(level);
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

/* A block for each `columns` by `rows` pixels. */
static bm_launch tiled(const char *module, const char *kernel, const bm_stereo_level *level,
                       int columns, int rows)
{
    return (bm_launch){module,
                       kernel,
                       {bm_divide_up(level->width, columns), bm_divide_up(level->height, rows)},
                       {BM_PIXEL_COLUMNS, BM_PIXEL_ROWS},
                       0};
}

static bm_launch per_pixel(const char *kernel, const bm_stereo_level *level)
{
    return tiled(kernel, kernel, level, BM_PIXEL_COLUMNS, BM_PIXEL_ROWS);
}

static bm_launch per_cell(const char *kernel, const bm_stereo_level *level)
{
    return tiled(kernel, kernel, level, BM_CELL * BM_PIXEL_COLUMNS, BM_CELL * BM_PIXEL_ROWS);
}

static bm_launch per_row(const char *kernel, const bm_stereo_level *level)
{
    return (bm_launch){kernel, kernel, {level->height}, {BM_ROW_THREADS}, 0};
}

static bm_launch for_both_views(bm_launch launch)
{
    launch.blocks[2] = 2;
    return launch;
}

static bm_launch describe_launch(const bm_stereo_level *level)
{
    const char *module = "stereo_describe";
    if (!level->views[0].features.data)
        return tiled(module, "stereo_describe_half", level, 2 * BM_PIXEL_COLUMNS,
                     2 * BM_PIXEL_ROWS);
    return tiled(module, bm_adapts(level) ? "stereo_describe_adapted" : module, level,
                 BM_PIXEL_COLUMNS, BM_TALL_ROWS);
}

static bm_launch probe_launch(const bm_stereo_level *level)
{
    return (bm_launch){"stereo_probe",
                       "stereo_probe",
                       {bm_divide_up(level->votes.width, BM_PROBE_CELLS), level->votes.height},
                       {BM_PROBE_THREADS},
                       bm_probe_span(level) * BM_PROBE_CELL_HEIGHT * (int)sizeof(uint32_t)};
}

static bm_launch block_launch(const bm_stereo_level *level)
{
    const bm_stereo_settings *settings = &level->settings;
    bool tuned = settings->window == BM_TUNED_WINDOW && bm_feature_planes(settings->prefilter) == 1;
    const char *kernel = settings->cost == BM_SAD ? "stereo_block_sad" : "stereo_block_ssd";
    bm_launch launch =
        tuned ? tiled("stereo_block_tuned", kernel, level, BM_TUNED_COLUMNS, BM_TUNED_WARPS)
              : tiled("stereo_block", "stereo_block", level, BM_ANY_WINDOW_COLUMNS,
                      BM_ANY_WINDOW_ROWS);
    launch.threads[0] = BM_WARP_SIZE;
    launch.threads[1] = tuned ? BM_TUNED_WARPS : 1;
    return launch;
}

static bm_launch launch_of(const bm_stereo_level *level, int stage)
{
    switch (stage) {
    case BM_STEREO_DESCRIBE: return for_both_views(describe_launch(level));
    case BM_STEREO_ACTIVITY: return for_both_views(per_cell("stereo_activity", level));
    case BM_STEREO_PROBE: return probe_launch(level);
    case BM_STEREO_BLOCK: return block_launch(level);
    case BM_STEREO_LEFT_RIGHT_CHECK: return per_row("stereo_left_right_check", level);
    case BM_STEREO_SPECKLE: return per_pixel("stereo_speckle", level);
    case BM_STEREO_FILL: return per_row("stereo_fill", level);
    case BM_STEREO_WEIGHTED_MEDIAN: return per_pixel("stereo_weighted_median", level);
    case BM_STEREO_MEDIAN: return per_pixel("stereo_median", level);
    case BM_STEREO_POOL: return per_cell("stereo_pool", level);
    case BM_STEREO_RATE: return per_cell("stereo_rate", level);
    case BM_STEREO_PULL:
        return tiled("stereo_pull", "stereo_pull", level, BM_CELL * BM_PIXEL_COLUMNS,
                     BM_PIXEL_ROWS);
    case BM_STEREO_UPSAMPLE: return per_pixel("stereo_upsample", level);
    default: return tiled("stereo_finish", "stereo_finish", level, BM_PIXEL_COLUMNS, BM_TALL_ROWS);
    }
}

/* The dynamic shared memory holds the labels, with a group's room on either side. */
static void launch_sgm(const engine *cuda, const bm_stereo_level *level)
{
    int label_bytes = (bm_padded_labels(level) + 2 * BM_LABEL_GROUP) * (int)sizeof(int16_t);
    bm_launch launch = {
        "stereo_sgm", "stereo_sgm", {sgm_blocks(cuda, level)}, {BM_SGM_THREADS}, label_bytes};
    uint32_t *tiles_taken = &cuda->counters->tiles_taken[level - cuda->job->levels];
    bm_gpu_launch(cuda->gpu, &launch, &(bm_gpu_sgm){*level, cuda->scratch, tiles_taken});
}

static void run_stage(void *argument, const bm_stereo_level *level, int stage)
{
    const engine *cuda = argument;
    if (stage == BM_STEREO_SGM) {
        launch_sgm(cuda, level);
    } else if (stage == BM_STEREO_FACETS) {
        const bm_facet_fit fit = bm_fit_of_level(level);
        bm_fit_facets_on_gpu(cuda->gpu, &fit, 1, cuda->scratch);
    } else {
        bm_launch launch = launch_of(level, stage);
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
