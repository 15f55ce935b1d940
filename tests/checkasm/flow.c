/* The stages of the dense flow. */
#include "../unit/flow-jobs.h"
#include "checker.h"
#include "flow/field_rules.h"
#include "flow/node_rules.h"
#include "motion/cpu/backend.h"
#include "scramble.h"

static const char *const stage_names[] = {
    [BM_FLOW_TEXTURE] = "flow texture",       [BM_FLOW_ENLARGE] = "flow enlarge",
    [BM_FLOW_NODES] = "flow nodes",           [BM_FLOW_CLAIM] = "flow claim",
    [BM_FLOW_CHECK] = "flow check",           [BM_FLOW_FILL] = "flow fill",
    [BM_FLOW_ASSIGN] = "flow assign",         [BM_FLOW_SMOOTH] = "flow smooth",
    [BM_FLOW_MEDIAN] = "flow median",         [BM_FLOW_WARP] = "flow warp",
    [BM_FLOW_DIFFERENCE] = "flow difference", [BM_FLOW_RELAX] = "flow relax",
    [BM_FLOW_FINISH] = "flow finish",         [BM_FLOW_STATUS] = "flow status",
};
static_assert(BM_COUNT(stage_names) == BM_FLOW_STAGES, "a name for each stage");
static const char facets_name[] = "flow facets";

enum {
    NEIGHBOUR_PAD = 16, /* of a row of vectors, which the next pass reads */
    MOST_COST = 4 * BM_WINDOW_WORDS * BM_MOST_TEXTURE_BYTE,
    MOST_LUMA = 4 * 255,      /* in the warped image's units */
    OVERSHOOT = MOST_LUMA / 2 /* of the cubic */
};

typedef struct flow_stage {
    bm_cpu_flow *cpu;
    uint64_t *scrambling; /* the generator, if outputs are replaced; else NULL */
    const bm_flow_step *step;
    const bm_facet_fit *fits;
    int fit_count;
} flow_stage;

/* One item of every node. */
static bmatch_plane node_plane(const bm_node_grid *grid, int item)
{
    return (bmatch_plane){BM_NODE_ROW(grid, 0, item),
                          grid->items.stride * BM_NODE_ITEMS,
                          grid->columns,
                          grid->rows,
                          BMATCH_U32,
                          BMATCH_HOST};
}

/* The first item of the turn that a stage writes. */
static int written_turn(const bm_node_grid *grid, int stage)
{
    return (grid->turn ^ (stage == BM_FLOW_NODES)) * BM_NODE_TURN_ITEMS;
}

/* The fits' planes are sized for the largest grid. */
static bmatch_plane cells_of(const bm_facet_fit *fit, bmatch_plane plane, int items)
{
    plane.width = fit->columns;
    plane.height = fit->rows * items;
    return plane;
}

static void add_nodes(trial *trial, const bm_flow_step *step, int frame)
{
    const bm_node_grid *grid = &step->level.nodes[frame];
    const bm_facet_fit *fit = &step->fits[2 * frame];
    add_output(trial, grid->items);
    if (step->stage == BM_FLOW_ENLARGE || step->stage == BM_FLOW_NODES) {
        for (int item = BM_NODE_X; item <= BM_NODE_Y; item++) {
            bmatch_plane padded = node_plane(grid, written_turn(grid, step->stage) + item);
            padded.data = (int32_t *)padded.data - NEIGHBOUR_PAD;
            padded.width += 2 * NEIGHBOUR_PAD;
            add_output(trial, padded);
        }
    } else if (step->stage == BM_FLOW_CHECK && grid->level > 0) {
        const bmatch_plane inputs[] = {fit[0].values, fit[1].values, fit->weights, fit->row_edges,
                                       fit->column_edges};
        for (int i = 0; i < BM_COUNT(inputs); i++)
            add_output(trial, cells_of(fit, inputs[i], 1));
    }
}

static void add_outputs(trial *trial, const bm_flow_job *job, const bm_flow_step *step)
{
    switch (step->stage) {
    case BM_FLOW_TEXTURE: add_pair(trial, step->level.texture, BM_FLOW_PAD); break;
    case BM_FLOW_SMOOTH:
        add_padded(trial, job->guide, BM_FIELD_PAD);
        add_padded(trial, job->grain, 0);
        add_pair(trial, step->to.parts, BM_FIELD_PAD);
        break;
    case BM_FLOW_ASSIGN:
    case BM_FLOW_MEDIAN:
    case BM_FLOW_RELAX: add_pair(trial, step->to.parts, BM_FIELD_PAD); break;
    case BM_FLOW_WARP: add_padded(trial, step->warped, BM_FIELD_PAD); break;
    case BM_FLOW_DIFFERENCE:
        add_padded(trial, job->mean, BM_FIELD_PAD);
        add_padded(trial, job->difference, BM_FIELD_PAD);
        break;
    case BM_FLOW_FINISH: add_output(trial, job->flow); break;
    case BM_FLOW_STATUS: add_output(trial, job->status); break;
    default:
        for (int frame = step->first_frame; frame < step->first_frame + step->frames; frame++)
            add_nodes(trial, step, frame);
    }
}

/* A plane of int16_t or int32_t. */
static void scramble_signed(bmatch_plane plane, int least, int most, uint64_t *state)
{
    const enum spread spread = any_spread(state);
    for (int y = 0; y < plane.height; y++) {
        for (int x = 0; x < plane.width; x++) {
            const int value = scrambled(spread, least, most, state);
            if (plane.format == BMATCH_U32)
                BM_ROW(int32_t, &plane, y)[x] = value;
            else
                BM_ROW(int16_t, &plane, y)[x] = (int16_t)value;
        }
    }
}

static void scramble_items(const bm_node_grid *grid, int first, int last, int size, uint64_t *state)
{
    for (int item = first; item <= last; item++) {
        const bmatch_plane plane = node_plane(grid, item);
        scramble_signed(plane, -size, size, state);
        bm_pad_rows(&plane, 0, plane.height, BM_NODE_PAD, 0);
    }
}

/* `size` bounds the vectors. */
static void scramble_nodes(const bm_node_grid *grid, int stage, int size, uint64_t *state)
{
    const int turn = written_turn(grid, stage);
    if (stage == BM_FLOW_CHECK) {
        scramble_signed(node_plane(grid, BM_NODE_STATE), 0, BM_BLANK_NODE, state);
        return;
    }
    scramble_items(grid, turn + BM_NODE_X, turn + BM_NODE_Y, size, state);
    if (stage == BM_FLOW_NODES) {
        scramble_signed(node_plane(grid, BM_NODE_COST), 0, MOST_COST, state);
        scramble_signed(node_plane(grid, BM_NODE_ACTIVITY), 0, MOST_COST, state);
        return;
    }
    scramble_items(grid, BM_NODE_PRIOR_X, BM_NODE_PRIOR_Y, size, state);
    if (grid->level > 0)
        scramble_items(grid, BM_NODE_SLOPE_XX, BM_NODE_SLOPE_YY, BM_MOST_NODE_SLOPE, state);
}

static void scramble_pixels(const bmatch_plane *plane, int least, int most, uint64_t *state)
{
    scramble_signed(*plane, least, most, state);
    bm_pad_rows(plane, 0, plane->height, BM_FIELD_PAD, BM_FIELD_PAD);
}

static void scramble_guide(const bmatch_plane *guide, uint64_t *state)
{
    scramble(guide, 255, 0, state);
    for (int y = 0; y < guide->height; y++)
        for (int x = 0; x < guide->width; x++)
            BM_ROW(int16_t, guide, y)[x] |= random_between(state, 0, 3) ? 0 : BM_UNSEEN_GUIDE;
    bm_pad_rows(guide, 0, guide->height, BM_FIELD_PAD, BM_FIELD_PAD);
}

/* Hands the next stage any values that its inputs may have, which no frames would lead to. Vectors
 * span the radius, or so little of it that the tolerances decide. */
static void scramble_outputs(const bm_flow_job *job, const bm_flow_step *step, uint64_t *state)
{
    const int radius = bm_min(step->level.radius, random_between(state, 0, 1) ? 2 : INT16_MAX);
    switch (step->stage) {
    case BM_FLOW_TEXTURE:
        for (int i = 0; i < 2; i++)
            scramble_texture(&step->level.texture[i], BM_MOST_TEXTURE_BYTE, BM_FLOW_PAD, state);
        break;
    case BM_FLOW_ENLARGE:
    case BM_FLOW_NODES:
    case BM_FLOW_CHECK:
    case BM_FLOW_FILL:
        for (int i = step->first_frame; i < step->first_frame + step->frames; i++)
            scramble_nodes(&step->level.nodes[i], step->stage, radius << BM_NODE_BITS, state);
        break;
    case BM_FLOW_ASSIGN:
    case BM_FLOW_SMOOTH:
    case BM_FLOW_MEDIAN:
    case BM_FLOW_RELAX:
        for (int i = 0, size = radius << BM_FIELD_BITS; i < 2; i++)
            scramble_pixels(&step->to.parts[i], -size, size, state);
        if (step->stage == BM_FLOW_SMOOTH) {
            scramble_guide(&job->guide, state);
            scramble_pixels(&job->grain, 0, BM_MOST_GRAIN, state);
        }
        break;
    case BM_FLOW_WARP:
        scramble_pixels(&step->warped, -OVERSHOOT, MOST_LUMA + OVERSHOOT, state);
        break;
    case BM_FLOW_DIFFERENCE:
        scramble_pixels(&job->mean, -OVERSHOOT, 2 * MOST_LUMA + OVERSHOOT, state);
        scramble_pixels(&job->difference, -2 * (MOST_LUMA + OVERSHOOT), 2 * (MOST_LUMA + OVERSHOOT),
                        state);
        break;
    default: break;
    }
}

static void run_step(void *argument, int isa)
{
    const flow_stage *run = argument;
    run->cpu->isa = isa;
    bm_cpu_flow_backend.run(run->cpu, &run->cpu->plan.job, run->step);
}

static void check_step(void *backend, const bm_flow_job *job, const bm_flow_step *step)
{
    flow_stage *run = backend;
    run->step = step;
    trial trial = {.name = stage_names[step->stage], .run = run_step, .stage = run};
    add_outputs(&trial, job, step);
    check_stage(&trial);
    if (run->scrambling && random_between(run->scrambling, 0, 2) == 0)
        scramble_outputs(job, step, run->scrambling);
}

static void run_fits(void *argument, int isa)
{
    const flow_stage *run = argument;
    run->cpu->isa = isa;
    bm_cpu_flow_backend.fit_facets(run->cpu, run->fits, run->fit_count);
}

static void check_fits(void *backend, const bm_facet_fit *fits, int count)
{
    flow_stage *run = backend;
    run->fits = fits;
    run->fit_count = count;
    trial trial = {.name = facets_name, .run = run_fits, .stage = run};
    for (int i = 0; i < count; i++)
        add_output(&trial, cells_of(&fits[i], fits[i].facets, BM_FACET_ITEMS));
    check_stage(&trial);
}

void check_flow_steps(bm_cpu_flow *cpu, uint64_t *scrambling)
{
    static const bm_flow_backend checking = {check_step, check_fits};
    bm_run_flow(&cpu->plan, &checking, &(flow_stage){.cpu = cpu, .scrambling = scrambling});
}

static void run_job(const test_job *test, uint64_t seed)
{
    bmatch_context *context = test->context;
    bm_buffer *memory = &context->scratch[BM_SCRATCH_MATCH];
    bm_motion_job job;
    bm_cpu_motion cpu = {.job = &job, .isa = BM_ISA_C, .threads = 1};
    bm_begin_job(context);
    bm_plan_motion(context, &job, &test->a, &test->b, &test->vectors, context->extras);
    if (bm_lay_out(context, memory, bm_lay_out_cpu_motion, &cpu) != BMATCH_OK)
        abort();
    poison(memory, seed);
    bm_run_motion(&job, &bm_cpu_motion_backend, &cpu);
    uint64_t state = seed * 0x2545f4914f6cdd1dU;
    check_flow_steps(&cpu.flow, seed % 7 < 4 ? &state : NULL);
}

bool check_flow(int first_seed, int jobs)
{
    for (int stage = 0; stage < BM_FLOW_STAGES; stage++)
        expect_stage(stage_names[stage]);
    expect_stage(facets_name);
    for (int seed = first_seed; seed < first_seed + jobs; seed++) {
        dense_job dense = seed % 11 ? random_dense_job((uint64_t)seed, 150, 70)
                                    : random_dense_job((uint64_t)seed, 1200, 20);
        begin_seeded_job(seed, dense.job.a.width, dense.job.a.height);
        run_job(&dense.job, (uint64_t)seed);
        free_dense_job(&dense);
    }
    return checks_failed == 0;
}
