/* The set-up on a GPU: its memory, its launches, and the way of its results to the host. */
#include "stereo/cuda/setup_backend.h"

#include <string.h>

#include "stereo/cuda/setup_launch.h"
#include "stereo/setup/survey.h"

/* In mapped memory. */
typedef struct bm_setup_results {
    bm_contrast contrasts[2][BM_SAMPLE_ROWS];
    uint32_t varieties[BM_VARIETY_BLOCKS];
    bm_landmark landmarks[BM_MAX_LANDMARKS];
    bm_vote_bin bins[];
} bm_setup_results;

/* ---- Memory ---- */

static bmatch_status map_results(bm_gpu_setup *setup, int bins)
{
    setup->results = bm_gpu_mapped_memory(setup->gpu, sizeof *setup->results +
                                                          (size_t)bins * sizeof(bm_vote_bin));
    return setup->results ? BMATCH_OK : bm_gpu_wait(setup->gpu);
}

/* The scratch memory holds the bins while they are filled. */
static void lay_out(void *argument, bm_layout *layout)
{
    bm_survey *survey = argument;
    survey->scratch = bm_take(layout, (uint64_t)bm_most_bins(survey) * sizeof(bm_vote_bin));
    bm_take_survey_planes(survey, layout);
}

static bmatch_status reserve(bmatch_context *context, bm_survey *survey)
{
    (void)context;
    bm_gpu_setup *setup = survey->backend->engine;
    BM_TRY(map_results(setup, bm_most_bins(survey)));
    survey->bins = setup->results->bins;
    return bm_gpu_lay_out(setup->gpu, BM_SCRATCH_SURVEY, lay_out, survey);
}

static void take_features(bm_layout *layout, bm_view_planes *view)
{
    view->features = bm_take_plane(layout, BMATCH_U8, view->source.image.width,
                                   view->source.image.height, BM_SURVEY_PADDING, 0);
}

/* ---- Launches ---- */

static bm_launch in_line(const char *kernel, int blocks, int threads)
{
    return (bm_launch){kernel, kernel, {blocks}, {threads}, 0};
}

/* A thread for each of `columns` by `rows` items, in each of the views. */
static bm_launch on_grid(const char *module, const char *kernel, int columns, int rows, int views)
{
    return (bm_launch){
        module,
        kernel,
        {bm_divide_up(columns, BM_PIXEL_COLUMNS), bm_divide_up(rows, BM_PIXEL_ROWS), views},
        {BM_PIXEL_COLUMNS, BM_PIXEL_ROWS},
        0};
}

/* This stage comes before the survey has its memory. */
static void launch_exposure(bm_gpu_setup *setup, const bm_survey *survey)
{
    if (map_results(setup, 0) != BMATCH_OK)
        return;
    const bm_luma_source *sources = survey->sources;
    const bool all_rows = bm_needs_luma_shift(survey->prefilter, &sources[0]) ||
                          bm_needs_luma_shift(survey->prefilter, &sources[1]);
    bm_launch launch = in_line("stereo_exposure", BM_SAMPLE_ROWS, BM_SAMPLE_COLUMNS);
    launch.blocks[1] = 2;
    launch.threads[1] = all_rows ? BM_BRIGHTEST_ROWS : 1;
    const bm_gpu_exposure job = {
        {sources[0], sources[1]}, survey->prefilter, (bm_contrast *)setup->results->contrasts};
    bm_gpu_launch(setup->gpu, &launch, &job);
}

static void launch_variety(const bm_gpu_setup *setup, const bm_survey *survey)
{
    const bmatch_plane *luma = survey->luma[survey->finest];
    const bm_launch launch = in_line("stereo_variety", BM_VARIETY_BLOCKS, BM_VARIETY_THREADS);
    const bm_gpu_variety job = {{survey->sources[0].image, survey->sources[1].image},
                                {luma[0], luma[1]},
                                setup->results->varieties};
    bm_gpu_launch(setup->gpu, &launch, &job);
}

static void launch_on_views(bm_gpu *gpu, const bm_survey *survey, const char *module,
                            const char *kernel, int columns, int rows)
{
    const bm_launch launch = on_grid(module, kernel, columns, rows, survey->view_count);
    bm_gpu_views job;
    memcpy(job.views, survey->views, (size_t)survey->view_count * sizeof *job.views);
    bm_gpu_launch(gpu, &launch, &job);
}

/* The texture words are never stored: LAPLACIAN makes them and their sum at once. */
static void launch_describe(bm_gpu *gpu, const bm_survey *survey)
{
    const char *module = "stereo_setup_describe";
    const bm_view_planes *view = &survey->views[0];
    const int width = view->source.image.width;
    const int height = view->source.image.height;
    if (!view->features.data)
        launch_on_views(gpu, survey, module, "stereo_setup_halve",
                        bm_max(bm_at_level(width, 1), view->half.width), bm_at_level(height, 1));
    else if (view->prefilter == BM_SOBEL)
        launch_on_views(gpu, survey, module, "stereo_setup_gradient",
                        bm_divide_up(width + 2 * BM_SURVEY_PADDING, 4),
                        bm_divide_up(height, BM_GRADIENT_ROWS));
}

static void launch_laplacian(bm_gpu *gpu, const bm_survey *survey)
{
    const bmatch_plane *features = &survey->views[0].features;
    launch_on_views(gpu, survey, "stereo_laplacian", "stereo_laplacian", features->width,
                    features->height);
}

static void launch_landmarks(const bm_gpu_setup *setup, const bm_survey *survey)
{
    const bm_launch launch = in_line("stereo_landmarks", survey->landmark_count, BM_SEARCH_THREADS);
    bm_gpu_landmarks job = {.search = survey->search,
                            .features = {survey->views[0].features, survey->views[1].features},
                            .finest = survey->finest,
                            .masked = survey->sources[0].masked || survey->sources[1].masked,
                            .results = setup->results->landmarks};
    memcpy(job.luma, survey->luma, (size_t)(survey->top + 1) * sizeof *job.luma);
    bm_gpu_launch(setup->gpu, &launch, &job);
    bm_gpu_set_mark(setup->gpu);
}

static bm_launch votes_launch(const bm_survey *survey, int stage)
{
    const bmatch_plane *votes = &survey->probe.votes;
    if (stage == BM_SETUP_TALLY)
        return on_grid("stereo_tally", "stereo_tally", votes->width, votes->height, 1);
    if (stage == BM_SETUP_CONFIRM)
        return in_line("stereo_confirm", bm_range_length(survey->probe.searched),
                       BM_CONFIRM_WARPS * BM_WARP_SIZE);
    bm_launch launch = in_line(stage == BM_SETUP_NEAR ? "stereo_near" : "stereo_setup_probe",
                               bm_divide_up(votes->width, BM_SEARCHED_CELLS), BM_SEARCH_THREADS);
    launch.blocks[1] = votes->height;
    if (stage == BM_SETUP_NEAR) /* a bit for each coarse cell of a row */
        launch.shared_bytes = bm_round_up(survey->near.coarse_votes.width, BM_SEARCH_THREADS) / 8;
    return launch;
}

static void launch_on_votes(bm_gpu *gpu, const bm_survey *survey, int stage)
{
    const bm_launch launch = votes_launch(survey, stage);
    bm_gpu_votes job = {
        .probe = survey->probe, .bins = (void *)survey->scratch, .results = survey->bins};
    for (int i = 0; i <= survey->probe.phases; i++)
        job.features[i] = survey->views[i].features;
    if (stage == BM_SETUP_NEAR)
        job.near = survey->near;
    bm_gpu_launch(gpu, &launch, &job);
}

static void run_on_host(const bm_gpu_setup *setup, bm_survey *survey, int stage)
{
    const bm_setup_backend *own = survey->backend;
    survey->backend = setup->host;
    setup->host->run(survey, stage);
    survey->backend = own;
}

static void run_stage(bm_survey *survey, int stage)
{
    bm_gpu_setup *setup = survey->backend->engine;
    switch (stage) {
    case BM_SETUP_ALIGNMENT: run_on_host(setup, survey, stage); return;
    case BM_SETUP_EXPOSURE: launch_exposure(setup, survey); break;
    case BM_SETUP_DESCRIBE: launch_describe(setup->gpu, survey); break;
    case BM_SETUP_VARIETY: launch_variety(setup, survey); break;
    case BM_SETUP_LAPLACIAN: launch_laplacian(setup->gpu, survey); break;
    case BM_SETUP_LANDMARKS: launch_landmarks(setup, survey); break;
    default: launch_on_votes(setup->gpu, survey, stage);
    }
    setup->queued |= 1U << stage;
}

/* ---- Results ---- */

static bool is_queued(const bm_gpu_setup *setup, int stage) { return setup->queued >> stage & 1; }

static bm_contrast total_contrast(const bm_contrast rows[BM_SAMPLE_ROWS])
{
    bm_contrast total = {0};
    for (int row = 0; row < BM_SAMPLE_ROWS; row++) {
        total.sum += rows[row].sum;
        total.count += rows[row].count;
        total.brightest = bm_max(total.brightest, rows[row].brightest);
    }
    return total;
}

/* The host reads the bins where they are. */
static void collect(const bm_gpu_setup *setup, const bm_setup_results *results, bm_survey *survey)
{
    for (int i = 0; is_queued(setup, BM_SETUP_EXPOSURE) && i < 2; i++)
        survey->contrasts[i] = total_contrast(results->contrasts[i]);
    if (is_queued(setup, BM_SETUP_VARIETY)) {
        survey->variety = 0;
        for (int i = 0; i < BM_VARIETY_BLOCKS; i++)
            survey->variety |= (int)results->varieties[i];
    }
    if (is_queued(setup, BM_SETUP_LANDMARKS))
        memcpy(survey->landmarks, results->landmarks,
               (size_t)survey->landmark_count * sizeof *survey->landmarks);
}

static void show_nothing(bm_survey *survey, int stage)
{
    memset(survey->contrasts, 0, sizeof survey->contrasts);
    survey->variety = 0;
    memset(survey->landmarks, 0, sizeof survey->landmarks);
    if (stage == BM_SETUP_CONFIRM)
        memset(survey->bins, 0,
               (size_t)bm_range_length(survey->probe.searched) * sizeof *survey->bins);
}

/* A guessed probe may follow the landmarks, and goes on while the host fits the rows to them. */
static bmatch_status wait_for_stage(bm_survey *survey, int stage)
{
    bm_gpu_setup *setup = survey->backend->engine;
    if (!is_queued(setup, stage))
        return setup->status;
    const bool marked = stage == BM_SETUP_LANDMARKS;
    setup->status = marked ? bm_gpu_wait_for_mark(setup->gpu) : bm_gpu_wait(setup->gpu);
    if (setup->status == BMATCH_OK)
        collect(setup, setup->results, survey);
    else
        show_nothing(survey, stage);
    setup->queued &= marked ? 1U << BM_SETUP_CONFIRM : 0;
    return setup->status;
}

bm_setup_backend bm_gpu_setup_backend(bm_gpu_setup *setup)
{
    return (bm_setup_backend){.engine = setup,
                              .runs_ahead = true,
                              .reserve = reserve,
                              .take_features = take_features,
                              .run = run_stage,
                              .wait = wait_for_stage};
}
