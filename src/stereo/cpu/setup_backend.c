/* The set-up on the CPU: its memory and its tiles. */
#include "base/tiles.h"
#include "stereo/cpu/backend.h"
#include "stereo/cpu/kernels.h"
#include "stereo/setup/survey.h"

enum { LANDMARKS_PER_RUN = 4, BINS_PER_RUN = 8 };

/* A stage's tiles, dealt out in runs of neighbours. */
typedef struct tiled_stage {
    bm_survey *survey;
    bm_setup_kernel *kernel;
    int tiles, per_run;
} tiled_stage;

static void take_features(bm_layout *layout, bm_view_planes *view)
{
    int width = view->source.image.width;
    int height = view->source.image.height;
    bm_take_features(layout, view, width, height, 0);
    view->usable = bm_take_plane(layout, BMATCH_U8, width, height, BM_FEATURE_PAD_X, 0);
}

static uint64_t scratch_per_thread(const bm_survey *survey)
{
    int reach = bm_max(survey->width, BM_LEAST_REACH);
    bm_range widest = {-reach, reach};
    size_t describing = bm_describe_scratch(survey->width);
    size_t probing = bm_probe_scratch(survey->width, widest) + bm_patch_scratch(survey->width);
    size_t most = describing > probing ? describing : probing;
    return most > bm_near_scratch(survey->width) ? most : bm_near_scratch(survey->width);
}

static void lay_out(void *argument, bm_layout *layout)
{
    bm_survey *survey = argument;
    survey->scratch =
        bm_take(layout, scratch_per_thread(survey) * (uint64_t)survey->backend->threads);
    survey->bins = bm_take(layout, (uint64_t)bm_most_bins(survey) * sizeof *survey->bins);
    bm_take_survey_planes(survey, layout);
}

/* The match takes this memory over. */
static bmatch_status reserve(bmatch_context *context, bm_survey *survey)
{
    return bm_lay_out(context, &context->scratch[BM_SCRATCH_MATCH], lay_out, survey);
}

static int count_tiles(const bm_survey *survey, int stage)
{
    switch (stage) {
    case BM_SETUP_DESCRIBE:
        return survey->view_count *
               bm_divide_up(survey->views[0].source.image.height, BM_DESCRIBED_ROWS);
    case BM_SETUP_LAPLACIAN: return survey->view_count;
    case BM_SETUP_LANDMARKS: return survey->landmark_count;
    case BM_SETUP_PROBE:
    case BM_SETUP_NEAR: return survey->probe.votes.height;
    case BM_SETUP_CONFIRM: return bm_range_length(survey->probe.searched);
    default: return 1;
    }
}

static void run_neighbours(void *argument, int run, int worker)
{
    const tiled_stage *stage = argument;
    bm_survey *survey = stage->survey;
    void *scratch =
        worker ? survey->scratch + scratch_per_thread(survey) * (uint64_t)worker : survey->scratch;
    for (int tile = run * stage->per_run; tile < bm_min((run + 1) * stage->per_run, stage->tiles);
         tile++)
        stage->kernel(survey, tile, scratch);
}

static void run_stage(bm_survey *survey, int stage)
{
    tiled_stage tiled = {survey, bm_survey_kernels(survey)->setup_stages[stage],
                         count_tiles(survey, stage), 1};
    switch (stage) {
    case BM_SETUP_LANDMARKS: tiled.per_run = LANDMARKS_PER_RUN; break;
    case BM_SETUP_CONFIRM: tiled.per_run = BINS_PER_RUN; break;
    default: break;
    }
    bm_run_tiles(survey->backend->threads, bm_divide_up(tiled.tiles, tiled.per_run), run_neighbours,
                 &tiled);
}

/* A stage is done when run_stage returns. */
static bmatch_status wait_for_nothing(bm_survey *survey, int stage)
{
    (void)stage;
    (void)survey;
    return BMATCH_OK;
}

bm_setup_backend bm_cpu_setup_backend(int isa, int threads)
{
    return (bm_setup_backend){.isa = isa,
                              .threads = threads,
                              .reserve = reserve,
                              .take_features = take_features,
                              .run = run_stage,
                              .wait = wait_for_nothing};
}
