/* The stages of stereo and of its set-up. */
#include "../unit/stereo-jobs.h"
#include "checker.h"
#include "scramble.h"
#include "stereo/cpu/backend.h"
#include "stereo/cpu/kernels.h"
#include "stereo/setup/setup.h"

static const char *const setup_names[] = {
    [BM_SETUP_EXPOSURE] = "setup exposure",   [BM_SETUP_DESCRIBE] = "setup describe",
    [BM_SETUP_LAPLACIAN] = "setup laplacian", [BM_SETUP_LANDMARKS] = "setup landmarks",
    [BM_SETUP_ALIGNMENT] = "setup alignment", [BM_SETUP_PROBE] = "setup probe",
    [BM_SETUP_NEAR] = "setup near",           [BM_SETUP_TALLY] = "setup tally",
    [BM_SETUP_CONFIRM] = "setup confirm",     [BM_SETUP_VARIETY] = "setup variety",
};
static const char *const stage_names[] = {
    [BM_STEREO_DESCRIBE] = "stereo describe",
    [BM_STEREO_ACTIVITY] = "stereo activity",
    [BM_STEREO_PROBE] = "stereo probe",
    [BM_STEREO_SGM] = "stereo sgm",
    [BM_STEREO_BLOCK] = "stereo block",
    [BM_STEREO_LEFT_RIGHT_CHECK] = "stereo left_right_check",
    [BM_STEREO_SPECKLE] = "stereo speckle",
    [BM_STEREO_FILL] = "stereo fill",
    [BM_STEREO_WEIGHTED_MEDIAN] = "stereo weighted_median",
    [BM_STEREO_MEDIAN] = "stereo median",
    [BM_STEREO_POOL] = "stereo pool",
    [BM_STEREO_RATE] = "stereo rate",
    [BM_STEREO_FACETS] = "stereo facets",
    [BM_STEREO_PULL] = "stereo pull",
    [BM_STEREO_UPSAMPLE] = "stereo upsample",
    [BM_STEREO_FINISH] = "stereo finish",
};
static_assert(BM_COUNT(setup_names) == BM_SETUP_STAGES && BM_COUNT(stage_names) == BM_STEREO_STAGES,
              "a name for each stage");

static void add_view(trial *trial, const bm_view_planes *view)
{
    for (int i = 0; view->features.data && i < bm_stored_planes(view->prefilter); i++) {
        bmatch_plane plane = view->features;
        plane.data = (char *)plane.data + i * view->plane_step;
        add_output(trial, plane);
    }
    if (view->source.masked)
        add_output(trial, view->usable);
    add_output(trial, view->guide);
    add_output(trial, view->luma);
    add_output(trial, view->half);
}

/* ---- The set-up ---- */

typedef struct setup_stage {
    bm_survey *survey;
    int stage;
} setup_stage;

static void run_setup_stage(void *argument, int isa)
{
    const setup_stage *run = argument;
    const bm_setup_backend *checking = run->survey->backend;
    const bm_setup_backend cpu = bm_cpu_setup_backend(isa, 1);
    run->survey->backend = &cpu;
    cpu.run(run->survey, run->stage);
    run->survey->backend = checking;
}

/* By members, as a struct's padding may hold anything. */
#define ADD_MEMBER(trial, records, member, count)                                                  \
    add_records(trial, &(records)->member, sizeof(records)->member, sizeof *(records), count)

static void add_landmarks(trial *trial, bm_survey *survey)
{
    const int count = survey->landmark_count;
    ADD_MEMBER(trial, survey->landmarks, outcome, count);
    ADD_MEMBER(trial, survey->landmarks, x, count);
    ADD_MEMBER(trial, survey->landmarks, y, count);
    ADD_MEMBER(trial, survey->landmarks, disparity, count);
    ADD_MEMBER(trial, survey->landmarks, dy, count);
    ADD_MEMBER(trial, survey->landmarks, dy_variance, count);
    ADD_MEMBER(trial, survey->landmarks, rough, count);
}

static void check_setup_stage(bm_survey *survey, int stage)
{
    trial trial = {
        .name = setup_names[stage], .run = run_setup_stage, .stage = &(setup_stage){survey, stage}};
    switch (stage) {
    case BM_SETUP_EXPOSURE:
        ADD_MEMBER(&trial, survey->contrasts, sum, 2);
        ADD_MEMBER(&trial, survey->contrasts, count, 2);
        ADD_MEMBER(&trial, survey->contrasts, brightest, 2);
        break;
    case BM_SETUP_DESCRIBE:
    case BM_SETUP_LAPLACIAN:
        for (int i = 0; i < survey->view_count; i++)
            add_view(&trial, &survey->views[i]);
        break;
    case BM_SETUP_VARIETY: ADD_MEMBER(&trial, survey, variety, 1); break;
    case BM_SETUP_LANDMARKS: add_landmarks(&trial, survey); break;
    case BM_SETUP_ALIGNMENT:
        ADD_MEMBER(&trial, survey->landmarks, fits_rows, survey->landmark_count);
        ADD_MEMBER(&trial, &survey->fit, verdict, 1);
        ADD_MEMBER(&trial, &survey->fit, alignment, 1);
        break;
    case BM_SETUP_PROBE:
    case BM_SETUP_NEAR: add_output(&trial, survey->probe.votes); break;
    case BM_SETUP_TALLY:
        ADD_MEMBER(&trial, survey->bins, pairs, bm_range_length(survey->probe.searched));
        ADD_MEMBER(&trial, survey->bins, witnesses, bm_range_length(survey->probe.searched));
        break;
    default:
        ADD_MEMBER(&trial, survey->bins, confirmed, bm_range_length(survey->probe.searched));
        ADD_MEMBER(&trial, survey->bins, weight, bm_range_length(survey->probe.searched));
    }
    check_stage(&trial);
}

/* ---- The match ---- */

typedef struct match_stage {
    bm_cpu_stereo cpu;
    uint64_t *scrambling; /* the generator, if outputs are replaced; else NULL */
    const bm_stereo_level *level;
    int stage;
} match_stage;

static void run_match_stage(void *argument, int isa)
{
    match_stage *run = argument;
    run->cpu.isa = isa;
    bm_run_cpu_stereo_stage(&run->cpu, run->level, run->stage);
}

static void add_outputs(trial *trial, const bm_stereo_level *level, int stage)
{
    switch (stage) {
    case BM_STEREO_DESCRIBE:
        add_view(trial, &level->views[0]);
        add_view(trial, &level->views[1]);
        break;
    case BM_STEREO_ACTIVITY:
        add_output(trial, level->cells.activity[0]);
        add_output(trial, level->cells.activity[1]);
        add_output(trial, level->cells.noise);
        break;
    case BM_STEREO_PROBE: add_output(trial, level->votes); break;
    case BM_STEREO_SGM:
    case BM_STEREO_BLOCK:
        add_output(trial, level->matched.values);
        add_output(trial, level->cost);
        add_output(trial, level->margin);
        break;
    case BM_STEREO_LEFT_RIGHT_CHECK:
        add_output(trial, level->checked);
        add_output(trial, level->state);
        break;
    case BM_STEREO_SPECKLE:
        add_output(trial, level->kept);
        add_output(trial, level->state);
        add_output(trial, level->certainty);
        break;
    case BM_STEREO_FILL: add_output(trial, level->filled); break;
    case BM_STEREO_WEIGHTED_MEDIAN: add_output(trial, level->weighted); break;
    case BM_STEREO_MEDIAN: add_output(trial, level->median); break;
    case BM_STEREO_POOL:
        add_output(trial, level->cells.cues);
        add_output(trial, level->cells.noise);
        break;
    case BM_STEREO_RATE: add_output(trial, level->cells.ratings); break;
    case BM_STEREO_FACETS:
        add_output(trial, level->cells.row_moments);
        add_output(trial, level->cells.facets);
        break;
    case BM_STEREO_PULL:
    case BM_STEREO_UPSAMPLE:
        add_output(trial, level->result);
        add_output(trial, level->state);
        add_output(trial, level->confidence);
        break;
    default:
        add_output(trial, level->outputs.disparity);
        add_output(trial, level->outputs.confidence);
        add_output(trial, level->outputs.state);
        add_records(trial, level->matched_pixels, sizeof *level->matched_pixels, 0, 1);
    }
}

static void scramble_view(const bm_view_planes *view, uint64_t *state)
{
    const int most = view->prefilter == BM_TEXTURE ? BM_MAX_TEXTURE_DIFFERENCE
                     : view->prefilter == BM_SOBEL ? BM_MAX_SOBEL_DIFFERENCE
                                                   : 255;
    for (int i = 0; view->features.data && i < bm_stored_planes(view->prefilter); i++) {
        bmatch_plane plane = view->features;
        plane.data = (char *)plane.data + i * view->plane_step;
        if (view->prefilter == BM_TEXTURE)
            scramble_nibbles(&plane, most, state);
        else
            scramble(&plane, most, 0, state);
    }
    if (view->guide.data)
        scramble(&view->guide, 255, BM_GUIDE_PADDING, state);
}

/* The filters read as far beyond a row as the narrowest vectors pad it. */
static void scramble_map(const bmatch_plane *map, int most, uint64_t *state)
{
    scramble(map, most, 0, state);
    bm_pad_rows(map, 0, map->height, 8, 0);
}

/* The weights and the edges, which decide how large the moments grow. */
static void scramble_ratings(const bm_stereo_level *level, uint64_t *state)
{
    for (int rating = BM_RATING_WEIGHT; rating <= BM_RATING_COLUMN_EDGE; rating++) {
        const enum spread spread = any_spread(state);
        const int least = rating == BM_RATING_WEIGHT ? -BM_MAX_RATING : 0;
        for (int y = 0; y < bm_cells_down(level); y++) {
            int16_t *row = BM_RATING_ROW(&level->cells, y, rating);
            for (int x = 0; x < bm_cells_across(level); x++)
                row[x] = (int16_t)scrambled(spread, least, BM_MAX_RATING, state);
        }
    }
}

/* Hands the next stage any values that its inputs may have, which no image would lead to. */
static void scramble_outputs(const bm_stereo_level *level, int stage, uint64_t *state)
{
    const int most = (bm_range_length(level->matched.range) - 1) << level->matched.fraction_bits;
    switch (stage) {
    case BM_STEREO_DESCRIBE:
        scramble_view(&level->views[0], state);
        scramble_view(&level->views[1], state);
        break;
    case BM_STEREO_SGM:
    case BM_STEREO_BLOCK:
        scramble(&level->matched.values, most, 0, state);
        scramble(&level->cost, 255, 0, state);
        scramble(&level->margin, 255, 0, state);
        break;
    case BM_STEREO_FILL: scramble_map(&level->filled, most, state); break;
    case BM_STEREO_WEIGHTED_MEDIAN: scramble_map(&level->weighted, most, state); break;
    case BM_STEREO_MEDIAN: scramble_map(&level->median, most, state); break;
    case BM_STEREO_RATE: scramble_ratings(level, state); break;
    default: break;
    }
}

static void check_match_stage(void *engine, const bm_stereo_level *level, int stage)
{
    match_stage *run = engine;
    run->level = level;
    run->stage = stage;
    trial trial = {.name = stage_names[stage], .run = run_match_stage, .stage = run};
    add_outputs(&trial, level, stage);
    check_stage(&trial);
    if (run->scrambling && random_between(run->scrambling, 0, 1))
        scramble_outputs(level, stage, run->scrambling);
}

static bmatch_status run_job(const stereo_job *test, uint64_t *scrambling)
{
    bmatch_context *context = test->context;
    bm_stereo_job job;
    bm_begin_job(context);
    bm_open_stereo_job(context, &job, &test->views[0], &test->views[1], &test->disparity,
                       context->extras);
    job.setup_backend = bm_cpu_setup_backend(BM_ISA_C, 1);
    job.setup_backend.run = check_setup_stage;
    BM_TRY(bm_set_up_stereo(context, &job));
    match_stage run = {.cpu = {.job = &job, .threads = 1}, .scrambling = scrambling};
    BM_TRY(bm_lay_out_cpu_stereo(context, &run.cpu));
    bm_run_stereo_stages(&job, check_match_stage, &run);
    return BMATCH_OK;
}

static stereo_job seeded_job(int seed, uint64_t *state)
{
    static const int windows[] = {1, 3, 3, 3, 3, 5, 9, 9, 21, 255};
    static const int lengths[] = {0, 0, 0, 1, 2, 16, 33, 64, 128, 300};
    const int window = ANY_OF(state, windows);
    const int length = ANY_OF(state, lengths);
    const bool costly = window > 9 || length > 64;
    /* Only a view over 400 pixels wide has a probe in two phases, and a near one. */
    const bool wide = !costly && length == 0 && seed % 8 > 4;
    const int width = random_between(state, wide ? 401 : 1,
                                     costly              ? 70
                                     : seed % 8 && !wide ? 200
                                                         : 520);
    const int height = random_between(state, 1, costly ? 20 : 70);
    return random_stereo_job(seed, width, height, window, length);
}

bool check_stereo(int first_seed, int jobs)
{
    for (int stage = 0; stage < BM_SETUP_STAGES; stage++)
        expect_stage(setup_names[stage]);
    for (int stage = 0; stage < BM_STEREO_STAGES; stage++)
        expect_stage(stage_names[stage]);
    for (int seed = first_seed; seed < first_seed + jobs; seed++) {
        uint64_t state = (uint64_t)seed * 0xd1342543de82ef95U;
        stereo_job job = seeded_job(seed, &state);
        char description[512];
        snprintf(description, sizeof description, "seed %d: %.480s", seed, describe_job(&job));
        begin_job(description, job.disparity.width, job.disparity.height, false);
        CHECK(run_job(&job, seed % 2 ? &state : NULL) == BMATCH_OK, "%s",
              bmatch_message(job.context));
        free_stereo_job(&job);
    }
    return checks_failed == 0;
}

bool time_stereo(const workload *work)
{
    const bmatch_plane *images = work->images;
    stereo_job owner = new_stereo_job(BMATCH_U8, BMATCH_U8, images->width, images->height);
    stereo_job job = owner;
    memcpy(job.views, images, sizeof job.views);
    bool ran = set_workload_options(job.context, work);
    begin_job("the timed pair", images->width, images->height, true);
    if (ran)
        CHECK(run_job(&job, NULL) == BMATCH_OK, "%s", bmatch_message(job.context));
    free_stereo_job(&owner);
    return ran && checks_failed == 0;
}
