/* The stages of motion. */
#include "../unit/flow-jobs.h"
#include "checker.h"
#include "motion/cpu/backend.h"
#include "motion/rules.h"
#include "scramble.h"

static const char *const stage_names[] = {
    [BM_MOTION_LUMA] = "motion luma",
    [BM_MOTION_PYRAMID] = "motion pyramid",
    [BM_MOTION_TEXTURE] = "motion texture",
    [BM_MOTION_SOBEL] = "motion sobel",
    [BM_MOTION_FULL_SEARCH] = "motion full_search",
    [BM_MOTION_SEEDS] = "motion seeds",
    [BM_MOTION_EXPOSURE] = "motion exposure",
    [BM_MOTION_FAST_SEARCH] = "motion fast_search",
    [BM_MOTION_MISMATCH] = "motion mismatch",
    [BM_MOTION_SHORTLIST] = "motion shortlist",
    [BM_MOTION_FAR_SEARCH] = "motion far_search",
    [BM_MOTION_ADOPT] = "motion adopt",
    [BM_MOTION_REFINE] = "motion refine",
    [BM_MOTION_PATCHES] = "motion patches",
    [BM_MOTION_CAMERA] = "motion camera",
    [BM_MOTION_FOLLOW] = "motion follow",
    [BM_MOTION_PREDICT] = "motion predict",
    [BM_MOTION_RAW_FLOW] = "motion raw_flow",
};
static_assert(BM_COUNT(stage_names) == BM_MOTION_STAGES, "a name for each stage");
static const char sample_range_name[] = "motion sample_range";

typedef struct motion_stage {
    bm_cpu_motion cpu;
    uint64_t *scrambling; /* the generator, if outputs are replaced; else NULL */
    const bm_motion_step *step;
    const bmatch_plane *frames; /* for the sample range */
    bm_sample_survey *survey;
} motion_stage;

static void run_sample_range(void *argument, int isa)
{
    motion_stage *run = argument;
    run->cpu.isa = isa;
    bm_cpu_motion_backend.sample_range(&run->cpu, run->frames, run->survey);
}

static void check_sample_range(void *backend, const bmatch_plane frames[2],
                               bm_sample_survey *survey)
{
    motion_stage *run = backend;
    run->frames = frames;
    run->survey = survey;
    trial trial = {.name = sample_range_name, .run = run_sample_range, .stage = run};
    add_records(&trial, survey, sizeof *survey, 0, 1);
    check_stage(&trial);
}

static void run_step(void *argument, int isa)
{
    motion_stage *run = argument;
    run->cpu.isa = isa;
    bm_cpu_motion_backend.run(&run->cpu, run->cpu.job, run->step);
}

static void add_cells(trial *trial, void *cells, const bm_grid *grid, size_t size)
{
    add_records(trial, cells, size * (size_t)grid->columns, size * (size_t)grid->columns,
                grid->rows);
}

static void add_outputs(trial *trial, const bm_motion_job *job, const bm_motion_step *step)
{
    const bm_motion_level *level = &job->levels[step->level];
    switch (step->stage) {
    case BM_MOTION_LUMA:
    case BM_MOTION_PYRAMID: add_pair(trial, level->luma, level->luma_pad); break;
    case BM_MOTION_TEXTURE: add_pair(trial, level->texture, level->texture_pad); break;
    case BM_MOTION_SOBEL: add_pair(trial, job->features, level->luma_pad); break;
    case BM_MOTION_SEEDS: add_cells(trial, step->to.nodes, &step->to, sizeof(bm_node)); break;
    case BM_MOTION_EXPOSURE: add_records(trial, job->lighting, sizeof(bm_lighting), 0, 1); break;
    case BM_MOTION_MISMATCH: add_cells(trial, job->cells, &job->movers, sizeof(bm_cell)); break;
    case BM_MOTION_SHORTLIST: add_records(trial, job->shortlist, sizeof(bm_shortlist), 0, 1); break;
    case BM_MOTION_FAR_SEARCH:
        add_cells(trial, job->movers.nodes, &job->movers, sizeof(bm_node));
        break;
    case BM_MOTION_FULL_SEARCH:
    case BM_MOTION_ADOPT:
    case BM_MOTION_FAST_SEARCH:
        add_cells(trial, job->whole.nodes, &job->whole, sizeof(bm_node));
        break;
    case BM_MOTION_PATCHES:
        add_records(trial, job->patches, BM_MOST_PATCHES * sizeof(bm_patch), 0, 1);
        break;
    case BM_MOTION_CAMERA: add_records(trial, job->camera, sizeof(bm_camera), 0, 1); break;
    case BM_MOTION_FOLLOW:
    case BM_MOTION_REFINE:
        add_cells(trial, job->blocks, &job->whole, sizeof(bm_block));
        add_output(trial, job->vectors);
        add_output(trial, job->costs);
        break;
    case BM_MOTION_PREDICT: add_output(trial, job->predicted); break;
    default: add_output(trial, job->flow);
    }
}

/* Any multiples of `unit` within the radius. */
static void scramble_grid(const bm_grid *grid, int radius, int unit, uint64_t *state)
{
    const enum spread spread = any_spread(state);
    const int most = radius * BM_PIXEL / unit;
    for (int i = 0; i < grid->columns * grid->rows; i++) {
        grid->nodes[i].x = (int16_t)(unit * scrambled(spread, -most, most, state));
        grid->nodes[i].y = (int16_t)(unit * scrambled(spread, -most, most, state));
    }
}

/* Hands the next stage any values that its inputs may have, which no frames would lead to. */
static void scramble_outputs(const bm_motion_job *job, const bm_motion_step *step, uint64_t *state)
{
    const bm_motion_level *level = &job->levels[step->level];
    switch (step->stage) {
    case BM_MOTION_LUMA:
    case BM_MOTION_PYRAMID:
        for (int i = 0; i < 2; i++)
            scramble(&level->luma[i], 255, level->luma_pad, state);
        break;
    case BM_MOTION_TEXTURE:
        for (int i = 0; i < 2; i++)
            scramble_texture(&level->texture[i], BM_MAX_TEXTURE_BYTE, level->texture_pad, state);
        break;
    case BM_MOTION_SEEDS: scramble_grid(&step->to, level->radius, 1, state); break;
    case BM_MOTION_FULL_SEARCH:
    case BM_MOTION_FAST_SEARCH: scramble_grid(&job->whole, job->radius, BM_PIXEL, state); break;
    case BM_MOTION_EXPOSURE:
        job->lighting->exposure.gain = random_between(state, BM_LEAST_GAIN, BM_GAIN_LIMIT - 1);
        job->lighting->exposure.offset =
            random_between(state, -255, 255) * job->lighting->exposure.gain / BM_SHADE;
        job->lighting->uneven = random_between(state, 0, 1);
        break;
    case BM_MOTION_FAR_SEARCH: scramble_grid(&job->movers, job->radius, BM_PIXEL, state); break;
    default: break;
    }
}

static void check_step(void *backend, const bm_motion_job *job, const bm_motion_step *step)
{
    motion_stage *run = backend;
    run->step = step;
    trial trial = {.name = stage_names[step->stage], .run = run_step, .stage = run};
    add_outputs(&trial, job, step);
    check_stage(&trial);
    if (run->scrambling && random_between(run->scrambling, 0, 2) == 0)
        scramble_outputs(job, step, run->scrambling);
}

static bmatch_status run_job(const test_job *test, uint64_t *scrambling)
{
    static const bm_motion_backend checking = {check_sample_range, check_step};
    bmatch_context *context = test->context;
    bm_buffer *memory = &context->scratch[BM_SCRATCH_MATCH];
    bm_motion_job job;
    motion_stage run = {.cpu = {.job = &job, .threads = 1}, .scrambling = scrambling};
    bm_begin_job(context);
    BM_TRY(bm_check_motion_planes(context, &test->a, &test->b, &test->vectors,
                                  context->resolved.block));
    bm_plan_motion(context, &job, &test->a, &test->b, &test->vectors, context->extras);
    BM_TRY(bm_lay_out(context, memory, bm_lay_out_cpu_motion, &run.cpu));
    memset(memory->data, 0x55, memory->size);
    bm_run_motion(&job, &checking, &run);
    if (bm_needs_dense_flow(&job))
        check_flow_steps(&run.cpu.flow, scrambling);
    return BMATCH_OK;
}

bool check_motion(int first_seed, int jobs)
{
    expect_stage(sample_range_name);
    for (int stage = 0; stage < BM_MOTION_STAGES; stage++)
        expect_stage(stage_names[stage]);
    for (int seed = first_seed; seed < first_seed + jobs; seed++) {
        uint64_t state = (uint64_t)seed * 0xd1342543de82ef95U;
        test_job job = seed % 16 ? random_job((uint64_t)seed, 150, 70, 20)
                                 : random_job((uint64_t)seed, 70, 30, 300);
        if (seed % 5 < 3)
            bmatch_attach(job.context, BMATCH_FLOW, &job.flow);
        begin_seeded_job(seed, job.a.width, job.a.height);
        CHECK(run_job(&job, seed % 7 < 3 ? &state : NULL) == BMATCH_OK, "%s",
              bmatch_message(job.context));
        free_job(&job);
    }
    return checks_failed == 0;
}

/* With every output attached but the backward flow, which repeats the same stages. */
bool time_motion(const workload *work)
{
    const bmatch_plane *images = work->images;
    bmatch_context *options = bmatch_create();
    const int block = options && set_workload_options(options, work) ? options->options.block : 0;
    bmatch_destroy(options);
    if (!block)
        return false;
    dense_job owner = with_dense_outputs(
        new_job(images[0].format, images[1].format, images->width, images->height, block));
    test_job job = owner.job;
    job.a = images[0];
    job.b = images[1];
    set_workload_options(job.context, work);
    if (job.context->options.raw)
        bmatch_attach(job.context, BMATCH_FLOW_STATUS, NULL);
    begin_job("the timed pair", images->width, images->height, true);
    CHECK(run_job(&job, NULL) == BMATCH_OK, "%s", bmatch_message(job.context));
    free_dense_job(&owner);
    return checks_failed == 0;
}
