#include "motion/cpu/backend.h"

#include "base/tiles.h"
#include "motion/cpu/kernels.h"
#include "simd/builds.h"

BM_ISA_TABLES(bm_motion_kernel_table, bm_motion_kernels);

/* The least work worth a tile: pixels of a plane, and nodes, blocks or cells. */
enum { TILE_PIXELS = 1 << 16, TILE_CELLS = 256 };

/* What a step writes, and how that is cut into tiles. */
typedef struct tiling {
    bm_vector whole, part;
} tiling;

typedef struct tiled_step {
    const bm_cpu_motion *cpu;
    const bm_motion_step *step;
    tiling tiling;
} tiled_step;

static tiling bands(int columns, int rows, int least)
{
    return (tiling){{columns, rows}, {columns, bm_divide_up(least, columns)}};
}

static tiling full_tiling(const bm_motion_job *job)
{
    return (tiling){{job->whole.columns, job->whole.rows},
                    {BM_FULL_TILE_WIDTH / job->block, BM_FULL_TILE_HEIGHT / job->block}};
}

static tiling tiling_of(const bm_motion_job *job, const bm_motion_step *step)
{
    const bmatch_plane *luma = job->levels[step->level].luma;
    switch (step->stage) {
    case BM_MOTION_FULL_SEARCH: return full_tiling(job);
    case BM_MOTION_SEEDS: return bands(step->to.columns, step->to.rows, TILE_CELLS);
    case BM_MOTION_EXPOSURE:
    case BM_MOTION_CAMERA:
    case BM_MOTION_SHORTLIST: return bands(1, 1, 1);
    case BM_MOTION_MISMATCH:
    case BM_MOTION_FAR_SEARCH: return bands(job->movers.columns, job->movers.rows, TILE_CELLS);
    case BM_MOTION_ADOPT:
        return bands(bm_divide_up(job->width, BM_REGION), bm_divide_up(job->height, BM_REGION),
                     TILE_CELLS);
    case BM_MOTION_PATCHES: return bands(job->lattice.x, job->lattice.y, TILE_CELLS / 8);
    case BM_MOTION_FOLLOW:
    case BM_MOTION_FAST_SEARCH:
    case BM_MOTION_REFINE:
    case BM_MOTION_PREDICT: return bands(job->whole.columns, job->whole.rows, TILE_CELLS);
    default: return bands(luma->width, luma->height, TILE_PIXELS);
    }
}

static int count_tiles(tiling tiling)
{
    return bm_divide_up(tiling.whole.x, tiling.part.x) *
           bm_divide_up(tiling.whole.y, tiling.part.y);
}

static void run_tile(void *argument, int index, int worker)
{
    const tiled_step *tiled = argument;
    const bm_cpu_motion *cpu = tiled->cpu;
    const bm_vector whole = tiled->tiling.whole;
    const bm_vector part = tiled->tiling.part;
    int across = bm_divide_up(whole.x, part.x);
    bm_motion_tile tile = {.left = index % across * part.x, .top = index / across * part.y};
    tile.right = bm_min(tile.left + part.x, whole.x);
    tile.bottom = bm_min(tile.top + part.y, whole.y);
    if (tiled->step->stage == BM_MOTION_FULL_SEARCH)
        tile.scratch = cpu->scratch + (uint64_t)worker * bm_full_scratch_bytes(cpu->job);
    bm_motion_kernels[cpu->isa]->stages[tiled->step->stage](cpu->job, tiled->step, &tile);
}

static void run_step(void *backend, const bm_motion_job *job, const bm_motion_step *step)
{
    tiled_step tiled = {backend, step, tiling_of(job, step)};
    bm_run_tiles(tiled.cpu->threads, count_tiles(tiled.tiling), run_tile, &tiled);
}

static void sample_range(void *backend, const bmatch_plane frames[2], bm_sample_survey *survey)
{
    const bm_cpu_motion *cpu = backend;
    bm_motion_kernels[cpu->isa]->sample_range(frames, survey);
}

const bm_motion_backend bm_cpu_motion_backend = {sample_range, run_step};

void bm_lay_out_cpu_motion(void *cpu_motion, bm_layout *layout)
{
    bm_cpu_motion *cpu = cpu_motion;
    bm_lay_out_motion(cpu->job, layout);
    if (cpu->job->search == BM_FULL)
        cpu->scratch = bm_take(layout, (uint64_t)cpu->threads * bm_full_scratch_bytes(cpu->job));
    if (bm_needs_dense_flow(cpu->job)) {
        cpu->flow.isa = cpu->isa;
        cpu->flow.threads = cpu->threads;
        bm_plan_dense_flow(&cpu->flow.plan, cpu->job);
        bm_lay_out_cpu_flow(&cpu->flow, layout);
    }
}

bmatch_status bm_motion_on_cpu(bmatch_context *context, void *job)
{
    bm_cpu_motion cpu = {
        .job = job, .isa = context->resolved.isa, .threads = context->resolved.threads};
    BM_TRY(bm_lay_out(context, &context->scratch[BM_SCRATCH_MATCH], bm_lay_out_cpu_motion, &cpu));
    bm_run_motion(cpu.job, &bm_cpu_motion_backend, &cpu);
    if (bm_needs_dense_flow(cpu.job))
        bm_run_flow(&cpu.flow.plan, &bm_cpu_flow_backend, &cpu.flow);
    bm_report_motion(context, cpu.job, bm_summarise_motion(cpu.job));
    return BMATCH_OK;
}
