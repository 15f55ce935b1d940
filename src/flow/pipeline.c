/* The order of the dense flow's steps. */
#include "flow/pipeline.h"

#include "flow/rules.h"

enum { MOST_PASSES = 3, MOST_SCAN_REACH = 12, UNPROBED_LEVELS = 2 };

/* The blocks bring the fast movers. Level 0 does not ask them: without the other direction, it
 * could not tell those from the wrong matches in a repeated pattern. */
enum { FIRST_BLOCK_LEVEL = 1, LAST_BLOCK_LEVEL = 2 };

/* Each pass's distance to the neighbours. Far ones carry a good vector across flat or misled areas.
 * By the finest level, and then by level; the last serves all coarser ones. */
enum { EFFORTS = 4 };
static const int distances[2][EFFORTS][MOST_PASSES] = {{{4}, {4, 2}, {4, 8, 1}, {1, 6, 1}},
                                                       {{0}, {2}, {6, 1}, {1, 6, 1}}};

/* By the finest level: the spacings of the medians before and after the variational step. */
enum { MOST_MEDIANS = 2 };
static const int medians_before[2][MOST_MEDIANS] = {{7}, {0}};
static const int medians_after[2][MOST_MEDIANS] = {{4, 1}, {2}};

typedef struct run {
    const bm_flow_plan *plan;
    const bm_flow_backend *stages;
    void *backend;
    bm_flow_step step; /* the next, as far as it is known */
} run;

static void run_stage(run *run, int stage)
{
    run->step.stage = stage;
    run->stages->run(run->backend, &run->plan->job, &run->step);
}

static void match_frames(run *run, int first, int count)
{
    run->step.first_frame = first;
    run->step.frames = count;
    run_stage(run, BM_FLOW_NODES);
    for (int frame = first; frame < first + count; frame++)
        run->step.level.nodes[frame].turn ^= 1;
    run_stage(run, BM_FLOW_CLAIM);
    run->step.first_frame = 0;
}

static void run_pass(run *run, int number, int distance, bool last)
{
    const bm_flow_level *level = &run->step.level;
    const bool scans = level->index == run->plan->top && number == 0;
    run->step.pass =
        (bm_node_pass){.number = number,
                       .distance = distance,
                       .reach = scans ? bm_min(level->radius, MOST_SCAN_REACH) : 0,
                       .tries_claims = number > 0,
                       .tries_blocks = level->index >= FIRST_BLOCK_LEVEL &&
                                       level->index <= LAST_BLOCK_LEVEL && number == 0,
                       .probes = level->index >= run->plan->finest + UNPROBED_LEVELS && !scans,
                       .measures_activity = last};
    match_frames(run, 0, level->index > 1 ? 2 : 1);
    if (level->index == 1) { /* B follows, so that even in one pass it hears of A's fast movers */
        run->step.pass.tries_claims = true;
        match_frames(run, 1, 1);
    }
}

static void check_and_fill(run *run)
{
    bm_flow_step *step = &run->step;
    const int limit = bm_node_limit(&step->level);
    for (int i = 0; i < BM_COUNT(step->fits); i++) {
        step->fits[i] = run->plan->fits[i];
        step->fits[i].columns = step->level.nodes[0].columns;
        step->fits[i].rows = step->level.nodes[0].rows;
        step->fits[i].limits = (bm_range){-limit, limit};
    }
    /* After level 1, only the status needs B's nodes. */
    step->frames = step->level.index > (run->plan->job.status.data ? 0 : 1) ? 2 : 1;
    run_stage(run, BM_FLOW_CHECK);
    if (step->level.index > 0) {
        run->stages->fit_facets(run->backend, step->fits, 2 * step->frames);
        step->backward = step->level.nodes[1];
    }
    run_stage(run, BM_FLOW_FILL);
}

static void match_nodes(run *run, const bm_flow_level *level)
{
    bm_flow_step *step = &run->step;
    for (int frame = 0; frame < 2; frame++)
        step->coarser[frame] = step->level.nodes[frame];
    step->level = *level;
    step->frames = level->index > 0 ? 2 : 1;
    run_stage(run, BM_FLOW_TEXTURE);
    run_stage(run, BM_FLOW_ENLARGE);
    const int *passes = distances[run->plan->finest][bm_min(level->index, EFFORTS - 1)];
    for (int pass = 0; pass < MOST_PASSES && passes[pass]; pass++)
        run_pass(run, pass, passes[pass], pass + 1 == MOST_PASSES || !passes[pass + 1]);
    check_and_fill(run);
}

/* Runs a stage that writes `to`, which the next one then reads. */
static void renew_field(run *run, int stage)
{
    run_stage(run, stage);
    const bm_field written = run->step.to;
    run->step.to = run->step.from;
    run->step.from = written;
}

static void run_medians(run *run, const int spacings[MOST_MEDIANS])
{
    for (int i = 0; i < MOST_MEDIANS && spacings[i]; i++) {
        run->step.spacing = spacings[i];
        renew_field(run, BM_FLOW_MEDIAN);
    }
}

static void compute_field(run *run)
{
    const bm_flow_plan *plan = run->plan;
    run->step.from = plan->fields[0];
    run->step.to = plan->fields[1];
    renew_field(run, BM_FLOW_ASSIGN);
    renew_field(run, BM_FLOW_SMOOTH);
    run_medians(run, medians_before[plan->finest]);
    run->step.warped = run->step.to.parts[0];
    run_stage(run, BM_FLOW_WARP);
    run_stage(run, BM_FLOW_DIFFERENCE);
    renew_field(run, BM_FLOW_RELAX);
    run_medians(run, medians_after[plan->finest]);
    run_stage(run, BM_FLOW_FINISH);
    if (plan->job.status.data)
        run_stage(run, BM_FLOW_STATUS);
}

void bm_run_flow(const bm_flow_plan *plan, const bm_flow_backend *stages, void *backend)
{
    run run = {.plan = plan, .stages = stages, .backend = backend};
    for (int level = plan->top; level >= plan->finest; level--)
        match_nodes(&run, &plan->levels[level]);
    compute_field(&run);
}
