/* The stereo pipeline on the CPU: its memory and its tiles. */
#include "stereo/cpu/backend.h"

#include <string.h>

#include "base/tiles.h"
#include "facets/cpu/backend.h"
#include "simd/builds.h"
#include "stereo/cpu/block_tile.h"
#include "stereo/cpu/sgm_tile.h"
#include "stereo/setup/setup.h"

BM_ISA_TABLES(bm_stereo_kernel_table, bm_stereo_kernels);

enum { RUNS_PER_THREAD = 16 }; /* enough to even out the threads' work */

/* A stage's tiles, dealt out in runs of neighbours. */
typedef struct tiled_stage {
    const bm_cpu_stereo *cpu;
    const bm_stereo_level *level;
    bm_stereo_kernel *kernel;
    int tiles, runs;
} tiled_stage;

static uint64_t larger(uint64_t a, uint64_t b) { return a > b ? a : b; }

static bmatch_plane take_padded_bytes(bm_layout *layout, const bm_stereo_level *level)
{
    return bm_take_plane(layout, BMATCH_U8, level->width, level->height, BM_FEATURE_PAD_X,
                         BM_FEATURE_PAD_Y);
}

static void take_features(bm_layout *layout, const bm_stereo_level *level, bm_view_planes *view)
{
    bm_take_features(layout, view, level->width, level->height, BM_FEATURE_PAD_Y);
}

/* Without a mask, one row stands for all. */
static bmatch_plane take_usable(bm_layout *layout, const bm_stereo_level *level,
                                const bm_view_planes *view)
{
    if (view->source.masked)
        return take_padded_bytes(layout, level);
    bmatch_plane row = bm_take_plane(layout, BMATCH_U8, level->width, 1, BM_FEATURE_PAD_X, 0);
    row.stride = 0;
    return row;
}

static const bm_stereo_storage storage = {take_features, take_usable, take_padded_bytes, BM_LINE};

static uint64_t scratch_size(const bm_stereo_level *level, bool probed)
{
    bm_layout block = {0};
    if (level->settings.method == BM_BLOCK)
        bm_take_block_buffers(level, &block);
    uint64_t size = level->settings.method == BM_BLOCK ? block.used : bm_sgm_scratch(level);
    if (level->cells.facets.width)
        size = larger(size, bm_facet_scratch_bytes(bm_cells_across(level), bm_cells_down(level)));
    size = larger(size, probed ? bm_probe_scratch(level->width, level->matched.range) : 0);
    return larger(size,
                  larger(bm_describe_scratch(level->width), bm_row_stage_scratch(level->width)));
}

static void lay_out(void *argument, bm_layout *layout)
{
    bm_cpu_stereo *cpu = argument;
    bm_stereo_job *job = cpu->job;
    bm_take_stereo_planes(layout, job, &storage);
    for (int i = 0; i < job->level_count; i++)
        cpu->scratch_per_thread =
            larger(cpu->scratch_per_thread,
                   scratch_size(&job->levels[i], bm_stereo_level_is_probed(job, i)));
    cpu->scratch = bm_take(layout, cpu->scratch_per_thread * (uint64_t)cpu->threads);
}

static void mark_unmasked_view(const bmatch_plane *usable)
{
    uint8_t *row = usable->data;
    memset(row - BM_FEATURE_PAD_X, BM_MASKED, (size_t)usable->width + 2 * BM_FEATURE_PAD_X);
    memset(row, BM_USABLE, (size_t)usable->width);
}

static int count_tiles(const bm_stereo_level *level, int stage)
{
    switch (stage) {
    case BM_STEREO_DESCRIBE: return 2 * bm_divide_up(level->height, BM_DESCRIBED_ROWS);
    case BM_STEREO_PROBE: return level->votes.height;
    case BM_STEREO_SGM:
        return bm_divide_up(level->width, BM_SGM_TILE) * bm_divide_up(level->height, BM_SGM_TILE);
    case BM_STEREO_BLOCK: return bm_block_shape_of(level).across * bm_block_shape_of(level).down;
    default: return bm_divide_up(level->height, BM_STRIP_ROWS);
    }
}

static void run_neighbours(void *argument, int run, int worker)
{
    const tiled_stage *stage = argument;
    void *scratch = stage->cpu->scratch + stage->cpu->scratch_per_thread * (uint64_t)worker;
    int end = (int)((int64_t)stage->tiles * (run + 1) / stage->runs);
    for (int tile = (int)((int64_t)stage->tiles * run / stage->runs); tile < end; tile++)
        stage->kernel(stage->level, tile, scratch);
}

/* Neighbouring tiles share cache lines, so a thread takes several in a row. */
void bm_run_cpu_stereo_stage(void *engine, const bm_stereo_level *level, int stage)
{
    const bm_cpu_stereo *cpu = engine;
    if (stage == BM_STEREO_FACETS) {
        const bm_facet_fit fit = bm_fit_of_level(level);
        bm_fit_facets_on_cpu(&fit, 1, cpu->isa, cpu->threads, cpu->scratch);
        return;
    }
    tiled_stage tiled = {.cpu = cpu,
                         .level = level,
                         .kernel = bm_stereo_kernels[cpu->isa]->stages[stage],
                         .tiles = count_tiles(level, stage)};
    tiled.runs = bm_min(tiled.tiles, RUNS_PER_THREAD * cpu->threads);
    bm_run_tiles(cpu->threads, tiled.runs, run_neighbours, &tiled);
}

bmatch_status bm_lay_out_cpu_stereo(bmatch_context *context, bm_cpu_stereo *cpu)
{
    bm_stereo_job *job = cpu->job;
    bm_plan_stereo_levels(job);
    BM_TRY(bm_lay_out(context, &context->scratch[BM_SCRATCH_MATCH], lay_out, cpu));
    bm_fault_in(&context->scratch[BM_SCRATCH_MATCH], cpu->scratch, cpu->threads);
    for (int i = bm_finest_index(&job->settings); i < job->level_count; i++)
        for (int view = 0; view < 2; view++)
            if (!job->sources[view].masked)
                mark_unmasked_view(&job->levels[i].views[view].usable);
    job->levels[0].outputs = job->outputs;
    job->levels[0].matched_pixels = &job->matched_pixels;
    return BMATCH_OK;
}

bmatch_status bm_stereo_on_cpu(bmatch_context *context, void *argument)
{
    bm_cpu_stereo cpu = {
        .job = argument, .isa = context->resolved.isa, .threads = context->resolved.threads};
    BM_TRY(bm_set_up_stereo(context, cpu.job));
    BM_TRY(bm_lay_out_cpu_stereo(context, &cpu));
    bm_run_stereo_stages(cpu.job, bm_run_cpu_stereo_stage, &cpu);
    return BMATCH_OK;
}
