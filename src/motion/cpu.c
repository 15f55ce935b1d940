#include "motion/cpu.h"

#include "base/tiles.h"
#include "kernels/isa.h"
#include "kernels/motion.h"
#include "kernels/motion_pixels.h"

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
    case BM_STAGE_FULL: return full_tiling(job);
    case BM_STAGE_NODES: return bands(step->to.columns, step->to.rows, TILE_CELLS);
    case BM_STAGE_BLOCKS:
    case BM_STAGE_FINISH:
    case BM_STAGE_PREDICT: return bands(job->whole.columns, job->whole.rows, TILE_CELLS);
    case BM_STAGE_ASSIGN:
        return bands(bm_divide_up(job->width, BM_CELL), bm_divide_up(job->height, BM_CELL),
                     TILE_CELLS);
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
    if (tiled->step->stage == BM_STAGE_FULL)
        tile.scratch = cpu->scratch + (uint64_t)worker * bm_full_scratch_bytes(cpu->job);
    bm_motion_kernels[cpu->isa]->stages[tiled->step->stage](cpu->job, tiled->step, &tile);
}

static void run_step(void *backend, const bm_motion_job *job, const bm_motion_step *step)
{
    tiled_step tiled = {backend, step, tiling_of(job, step)};
    bm_run_tiles(tiled.cpu->threads, count_tiles(tiled.tiling), run_tile, &tiled);
}

static void widen_range(void *backend, const bmatch_plane *frame, bm_range *range)
{
    const bm_cpu_motion *cpu = backend;
    bm_motion_kernels[cpu->isa]->widen_range(frame, range);
}

const bm_motion_stages bm_cpu_motion_stages = {widen_range, run_step};

void bm_lay_out_cpu_motion(void *cpu_motion, bm_layout *layout)
{
    bm_cpu_motion *cpu = cpu_motion;
    bm_lay_out_motion(cpu->job, layout);
    if (cpu->job->search == BM_FULL)
        cpu->scratch = bm_take(layout, (uint64_t)cpu->threads * bm_full_scratch_bytes(cpu->job));
}

bmatch_status bm_motion_on_cpu(bmatch_context *context, void *job)
{
    bm_cpu_motion cpu = {job, context->resolved.isa, context->resolved.threads, NULL};
    BM_TRY(bm_lay_out(context, &context->scratch[BM_SCRATCH_MATCH], bm_lay_out_cpu_motion, &cpu));
    bm_run_motion(cpu.job, &bm_cpu_motion_stages, &cpu);
    bm_report_motion(context, cpu.job, bm_summarise_motion(cpu.job));
    return BMATCH_OK;
}

double bm_motion_cpu_ms(const bm_motion_job *job)
{
    double ns_per_pixel = 4;
    if (job->search == BM_FULL) {
        double per_candidate = job->prefilter == BM_TEXTURE ? 0.04 : 0.004;
        ns_per_pixel = 1 + per_candidate * bm_min(2 * job->radius + 1, job->width) *
                               bm_min(2 * job->radius + 1, job->height);
    }
    if (job->flow.data && !job->raw)
        ns_per_pixel += 50;
    return ns_per_pixel * job->width * job->height * 1e-6;
}
