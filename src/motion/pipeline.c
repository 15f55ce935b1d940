/* The order of the steps. */
#include "motion/pipeline.h"

#include "motion/depth_rules.h"

/* The work on one level of nodes. */
typedef struct effort {
    int passes;
    int reach; /* of the first pass's scan, which finds objects too small for the level above */
} effort;

/* By level; the last entry serves all coarser ones. A level has a quarter of the nodes below it. */
enum { EFFORTS = 5, MOST_PASSES = 3 };
static const effort efforts[EFFORTS] = {{0, 0}, {1, 0}, {1, 1}, {2, 3}, {3, 6}};

/* By pass. Far neighbours carry a good vector across flat or misled areas. */
static const int neighbour_distances[MOST_PASSES] = {2, 5, 1};

typedef struct run {
    bm_motion_job *job;
    const bm_motion_backend *stages;
    void *backend;
} run;

static void run_step(const run *run, bm_motion_step step)
{
    run->stages->run(run->backend, run->job, &step);
}

/* The range of the samples of two U16 frames, stuck pixels aside. */
static bm_range measure_samples(const run *run, const bmatch_plane frames[2])
{
    bm_sample_survey survey = bm_start_survey((bm_range){0, UINT16_MAX});
    run->stages->sample_range(run->backend, frames, &survey);
    const bm_range all = survey.inside;
    const int width = survey.runs.max - survey.runs.min;
    const bm_range fence = {survey.runs.min - width, survey.runs.max + width};
    if (width <= 0 || (bm_in_range(fence, all.min) && bm_in_range(fence, all.max)))
        return all;

    survey = bm_start_survey(fence);
    run->stages->sample_range(run->backend, frames, &survey);
    if (survey.outliers > BM_MOST_STUCK)
        return all;
    const bm_range *changing = survey.changing;
    if (changing[0].min > changing[0].max || changing[1].min > changing[1].max)
        return survey.inside;
    return bm_unite(survey.inside, bm_unite(changing[0], changing[1]));
}

/* Beside an 8-bit frame, a 16-bit one stands for both, and its range starts at 0. */
static void measure_depth(const run *run)
{
    const bmatch_plane *frames = run->job->frames;
    const bmatch_plane deep[2] = {frames[frames[0].format != BMATCH_U16],
                                  frames[frames[1].format == BMATCH_U16]};
    bm_range samples = {0, 0};
    if (deep[0].format == BMATCH_U16)
        samples = measure_samples(run, deep);
    if (frames[0].format != frames[1].format)
        samples.min = 0;
    run->job->depth = bm_choose_depth(samples);
}

static void build_planes(const run *run)
{
    for (int level = 0; level < run->job->luma_levels; level++) {
        run_step(run, (bm_motion_step){.stage = level ? BM_MOTION_PYRAMID : BM_MOTION_LUMA,
                                       .level = level});
        if (run->job->levels[level].texture[0].width)
            run_step(run, (bm_motion_step){.stage = BM_MOTION_TEXTURE, .level = level});
    }
    if (run->job->prefilter == BM_SOBEL)
        run_step(run, (bm_motion_step){.stage = BM_MOTION_SOBEL});
}

static bm_motion_step seed_step(const bm_motion_job *job, bm_grid from, int level, int spacing,
                                int pass)
{
    bm_motion_step step = {.stage = BM_MOTION_SEEDS,
                           .level = level,
                           .from = from,
                           .to = bm_level_grid(job, level, spacing),
                           .from_coarser = pass == 0,
                           .distance = neighbour_distances[pass]};
    step.to.nodes = job->node_buffers[from.nodes == job->node_buffers[0]];
    return step;
}

/* Searches nodes from the top level down to `finest`, and returns the last grid. */
static bm_grid search_seeds(const run *run, int finest, int spacing)
{
    const bm_motion_job *job = run->job;
    bm_grid grid = {0};
    for (int level = job->top; level >= finest; level--) {
        effort effort = efforts[bm_min(level, EFFORTS - 1)];
        for (int pass = 0; pass < effort.passes; pass++) {
            bm_motion_step step = seed_step(job, grid, level, spacing, pass);
            if (pass == 0)
                step.reach = level == job->top ? job->levels[level].radius : effort.reach;
            run_step(run, step);
            grid = step.to;
        }
    }
    return grid;
}

static void search_blocks(const run *run)
{
    if (run->job->search == BM_FULL) {
        run_step(run, (bm_motion_step){.stage = BM_MOTION_FULL_SEARCH});
    } else {
        int level = bm_seed_level(run->job);
        bm_grid seeds = search_seeds(run, level, bm_seed_spacing(run->job));
        run_step(run, (bm_motion_step){.stage = BM_MOTION_EXPOSURE, .level = level, .from = seeds});
        run_step(run,
                 (bm_motion_step){.stage = BM_MOTION_FAST_SEARCH, .level = level, .from = seeds});
        for (int stage = BM_MOTION_MISMATCH; run->job->most_targets && stage <= BM_MOTION_ADOPT;
             stage++)
            run_step(run, (bm_motion_step){.stage = stage});
    }
    run_step(run, (bm_motion_step){.stage = BM_MOTION_REFINE});
}

static void find_camera(const run *run)
{
    run_step(run, (bm_motion_step){.stage = BM_MOTION_PATCHES});
    run_step(run, (bm_motion_step){.stage = BM_MOTION_CAMERA});
    if (run->job->search == BM_FAST && !run->job->raw)
        run_step(run, (bm_motion_step){.stage = BM_MOTION_FOLLOW});
}

void bm_run_motion(bm_motion_job *job, const bm_motion_backend *stages, void *backend)
{
    const run run = {job, stages, backend};
    measure_depth(&run);
    build_planes(&run);
    search_blocks(&run);
    find_camera(&run);
    if (job->predicted.data)
        run_step(&run, (bm_motion_step){.stage = BM_MOTION_PREDICT});
    if (job->flow.data && job->raw)
        run_step(&run, (bm_motion_step){.stage = BM_MOTION_RAW_FLOW});
}
