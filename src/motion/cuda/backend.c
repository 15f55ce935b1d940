/* The GPU's side of the motion pipeline. */
#include "motion/cuda/backend.h"

#include "flow/cuda/backend.h"
#include "motion/cuda/launch.h"
#include "motion/pipeline.h"

enum { PLANE_ROWS = BM_PLANE_THREADS / BM_WARP_SIZE, FULL_TILE_WIDTH = 64 };

typedef struct gpu_motion {
    bm_gpu *gpu;
    const bm_motion_job *callers; /* with the caller's planes */
    bm_motion_job job;            /* with their mirrors */
    bm_sample_survey *samples;
    bm_motion_summary *summary;
    bm_gpu_flow flow;
} gpu_motion;

static void lay_out(void *argument, bm_layout *layout)
{
    gpu_motion *motion = argument;
    const bm_motion_job *callers = motion->callers;
    bm_motion_job *job = &motion->job;
    *job = *callers;
    bm_lay_out_motion(job, layout);
    for (int i = 0; i < 2; i++)
        job->frames[i] = bm_gpu_take_mirror(layout, &callers->frames[i]);
    job->vectors = bm_gpu_take_mirror(layout, &callers->vectors);
    job->costs = bm_gpu_take_mirror(layout, bm_if_given(&callers->costs));
    job->flow = bm_gpu_take_mirror(layout, bm_if_given(&callers->flow));
    job->status = bm_gpu_take_mirror(layout, bm_if_given(&callers->status));
    job->predicted = bm_gpu_take_mirror(layout, bm_if_given(&callers->predicted));
    motion->samples = bm_take(layout, sizeof *motion->samples);
    motion->summary = bm_take(layout, sizeof *motion->summary);
    if (bm_needs_dense_flow(callers)) {
        bm_plan_dense_flow(&motion->flow.plan, job);
        bm_lay_out_gpu_flow(&motion->flow, layout);
    }
}

static bm_launch per_pixel(const char *kernel, int columns, int rows)
{
    return (bm_launch){kernel,
                       kernel,
                       {bm_divide_up(columns, BM_WARP_SIZE), bm_divide_up(rows, PLANE_ROWS)},
                       {BM_WARP_SIZE, PLANE_ROWS},
                       0};
}

/* For both frames of a level, padding included, with a thread for each `run` pixels. */
static bm_launch per_run(const char *kernel, const bm_motion_level *level, int pad, int run)
{
    int columns = bm_divide_up(pad, run) + bm_divide_up(level->luma[0].width + pad, run);
    bm_launch launch = per_pixel(kernel, columns, level->luma[0].height + 2 * pad);
    launch.blocks[2] = 2;
    return launch;
}

static bm_launch per_window(const char *kernel, const bm_grid *grid)
{
    return (bm_launch){kernel,
                       kernel,
                       {bm_divide_up(grid->columns, BM_WINDOW_WARPS), grid->rows},
                       {BM_WARP_SIZE, BM_WINDOW_WARPS},
                       0};
}

static bm_launch per_team(const char *kernel, bm_vector teams, int threads)
{
    return (bm_launch){kernel, kernel, {teams.x, teams.y}, {threads}, 0};
}

static bm_launch launch_of(const bm_motion_job *job, const bm_motion_step *step)
{
    const bm_motion_level *level = &job->levels[step->level];
    const bm_grid regions = bm_level_grid(job, 0, BM_REGION);
    const bm_vector one = {1, 1};
    switch (step->stage) {
    case BM_MOTION_LUMA: return per_run("motion_luma", level, level->luma_pad, BM_LUMA_RUN);
    case BM_MOTION_PYRAMID: return per_run("motion_pyramid", level, level->luma_pad, BM_FILTER_RUN);
    case BM_MOTION_SOBEL: return per_run("motion_sobel", level, level->luma_pad, BM_FILTER_RUN);
    case BM_MOTION_TEXTURE: return per_run("motion_texture", level, level->texture_pad, 1);
    case BM_MOTION_SEEDS: return per_window("motion_seeds", &step->to);
    case BM_MOTION_EXPOSURE: return per_team("motion_exposure", one, BM_PLANE_THREADS);
    case BM_MOTION_FAST_SEARCH: return per_window("motion_fast_search", &job->whole);
    case BM_MOTION_MISMATCH: return per_window("motion_mismatch", &job->movers);
    case BM_MOTION_SHORTLIST: return per_team("motion_shortlist", one, BM_PLANE_THREADS);
    case BM_MOTION_FAR_SEARCH: return per_window("motion_far_search", &job->movers);
    case BM_MOTION_ADOPT: return per_window("motion_adopt", &regions);
    case BM_MOTION_REFINE: return per_window("motion_refine", &job->whole);
    case BM_MOTION_PATCHES: return per_team("motion_patches", job->lattice, BM_WARP_SIZE);
    case BM_MOTION_CAMERA: return per_team("motion_camera", one, BM_CAMERA_THREADS);
    case BM_MOTION_FOLLOW: return per_window("motion_follow", &job->whole);
    case BM_MOTION_PREDICT: return per_pixel("motion_predict", job->width, job->height);
    default: return per_pixel("motion_raw_flow", job->width, job->height);
    }
}

static void search_fully(bm_gpu *gpu, const bm_motion_job *job)
{
    bm_gpu_full_search given = {{.frames = {job->features[0], job->features[1]},
                                 .pixels_per_word = 4 / bm_pixel_size(job->features[0].format),
                                 .block = job->block,
                                 .radius = job->radius},
                                job->whole};
    bm_launch launch = bm_plan_exhaustive(gpu, &given.search, BM_FULL_DEPTH, FULL_TILE_WIDTH);
    launch.module = "motion_full_search";
    launch.kernel = job->cost == BM_SAD ? "motion_full_search_sad" : "motion_full_search_ssd";
    bm_gpu_launch(gpu, &launch, &given);
}

static void run_step(void *backend, const bm_motion_job *job, const bm_motion_step *step)
{
    const gpu_motion *motion = backend;
    if (step->stage == BM_MOTION_FULL_SEARCH) {
        search_fully(motion->gpu, job);
    } else {
        bm_launch launch = launch_of(job, step);
        bm_gpu_launch(motion->gpu, &launch, &(bm_gpu_step){*job, *step});
    }
}

/* A warp for each row. */
static void sample_range(void *backend, const bmatch_plane frames[2], bm_sample_survey *survey)
{
    const gpu_motion *motion = backend;
    bm_launch launch = per_pixel("motion_sample_range", 1, frames->height);
    bm_gpu_write(motion->gpu, motion->samples, survey, sizeof *survey);
    bm_gpu_launch(motion->gpu, &launch,
                  &(bm_gpu_sample_range){{frames[0], frames[1]}, motion->samples});
    bm_gpu_read(motion->gpu, survey, motion->samples, sizeof *survey);
    bm_gpu_wait(motion->gpu);
}

static void download_results(const gpu_motion *motion)
{
    const bm_motion_job *callers = motion->callers;
    bm_gpu_download(motion->gpu, &callers->vectors, &motion->job.vectors);
    bm_gpu_download(motion->gpu, bm_if_given(&callers->costs), &motion->job.costs);
    bm_gpu_download(motion->gpu, bm_if_given(&callers->flow), &motion->job.flow);
    bm_gpu_download(motion->gpu, bm_if_given(&callers->status), &motion->job.status);
    bm_gpu_download(motion->gpu, bm_if_given(&callers->predicted), &motion->job.predicted);
}

static void summarise(const gpu_motion *motion, bm_motion_summary *summary)
{
    bm_gpu_summary given = {motion->job, motion->summary};
    bm_launch launch = {"motion_summary", "motion_summary", {1}, {BM_SUMMARY_THREADS}, 0};
    bm_gpu_launch(motion->gpu, &launch, &given);
    bm_gpu_read(motion->gpu, summary, motion->summary, sizeof *summary);
}

bmatch_status bm_motion_on_gpu(bmatch_context *context, bm_gpu *gpu, void *job)
{
    static const bm_motion_backend stages = {sample_range, run_step};
    gpu_motion motion = {.gpu = gpu, .callers = job, .flow = {.gpu = gpu}};
    BM_TRY(bm_gpu_lay_out(gpu, BM_SCRATCH_MATCH, lay_out, &motion));
    for (int i = 0; i < 2; i++)
        bm_gpu_upload(gpu, &motion.job.frames[i], &motion.callers->frames[i]);
    bm_run_motion(&motion.job, &stages, &motion);
    if (bm_needs_dense_flow(motion.callers))
        bm_run_flow(&motion.flow.plan, &bm_gpu_flow_backend, &motion.flow);
    download_results(&motion);
    bm_motion_summary summary;
    summarise(&motion, &summary);
    BM_TRY(bm_gpu_wait(gpu));
    bm_report_motion(context, &motion.job, summary);
    return BMATCH_OK;
}
