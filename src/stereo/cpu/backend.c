/* The stereo pipeline on the CPU: its memory and its tiles. */
#include "stereo/cpu/backend.h"

#include <string.h>

#include "base/tiles.h"
#include "simd/builds.h"
#include "stereo/cpu/block_tile.h"
#include "stereo/cpu/sgm_tile.h"
#include "stereo/setup/setup.h"

BM_ISA_TABLES(bm_stereo_kernel_table, bm_stereo_kernels);

enum { RUNS_PER_THREAD = 16 }; /* enough to even out the threads' work */

typedef struct engine {
    bm_stereo_job *job;
    const bm_stereo_kernel_table *kernels;
    int threads;
    uint8_t *scratch;
    uint64_t scratch_per_thread;

    const bm_stereo_level *level; /* of the stage under way */
    bm_stereo_kernel *kernel;
    int tiles, runs;
} engine;

static uint64_t larger(uint64_t a, uint64_t b) { return a > b ? a : b; }

static bmatch_plane take_padded_bytes(bm_layout *layout, const bm_stereo_level *level)
{
    return bm_take_plane(layout, BMATCH_U8, level->width, level->height, BM_FEATURE_PAD_X,
                         BM_FEATURE_PAD_Y);
}

static bmatch_plane take_map(bm_layout *layout, int format, int width, int height)
{
    return bm_take_plane(layout, format, width, height, BM_LINE, 0);
}

static void take_view(bm_layout *layout, const bm_stereo_level *level, bm_view_planes *view,
                      bool has_coarser)
{
    if (view->source.masked) {
        view->usable = take_padded_bytes(layout, level);
    } else {
        view->usable = bm_take_plane(layout, BMATCH_U8, level->width, 1, BM_FEATURE_PAD_X, 0);
        view->usable.stride = 0;
    }
    if (has_coarser)
        view->half = take_map(layout, BMATCH_U16, (level->width + 1) / 2, (level->height + 1) / 2);
}

/* The features are dead once the level is matched, so what comes after takes their place. */
static void take_features_or_maps(bm_layout *layout, bm_stereo_level *level)
{
    bm_layout after_match = *layout;
    for (int i = 0; i < 2; i++)
        bm_take_features(layout, &level->views[i], level->width, level->height, BM_FEATURE_PAD_Y);
    level->state = take_map(&after_match, BMATCH_U8, level->width, level->height);
    for (int i = 0; i < 2 && !level->settings.raw; i++)
        level->maps[i] = take_map(&after_match, BMATCH_U16, level->width, level->height);
    layout->used = larger(layout->used, after_match.used);
}

static uint64_t scratch_size(const bm_stereo_level *level, bool probed)
{
    bm_layout block = {0};
    if (level->settings.method == BM_BLOCK)
        bm_take_block_buffers(level, &block);
    uint64_t size = level->settings.method == BM_BLOCK ? block.used : bm_sgm_scratch(level);
    size = larger(size, probed ? bm_probe_scratch(level->width, level->matched.range) : 0);
    return larger(size,
                  larger(bm_describe_scratch(level->width), bm_row_stage_scratch(level->width)));
}

static void lay_out(void *argument, bm_layout *layout)
{
    engine *cpu = argument;
    bm_stereo_job *job = cpu->job;
    for (int i = 0; i < job->level_count; i++) {
        bm_stereo_level *level = &job->levels[i];
        for (int view = 0; view < 2; view++)
            take_view(layout, level, &level->views[view], i + 1 < job->level_count);
        if (level->settings.method == BM_SGM)
            level->views[0].guide = take_padded_bytes(layout, level);
        take_features_or_maps(layout, level);
        level->matched.values = take_map(layout, BMATCH_U16, level->width, level->height);
        level->cost = take_map(layout, BMATCH_U8, level->width, level->height);
        level->margin = take_map(layout, BMATCH_U8, level->width, level->height);
        int across, down;
        bool probed = bm_stereo_probe_cells(job, i, &across, &down);
        if (probed)
            level->votes = take_map(layout, BMATCH_U16, across, down);
        cpu->scratch_per_thread = larger(cpu->scratch_per_thread, scratch_size(level, probed));
    }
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
    const engine *cpu = argument;
    void *scratch = cpu->scratch + cpu->scratch_per_thread * (uint64_t)worker;
    int end = (int)((int64_t)cpu->tiles * (run + 1) / cpu->runs);
    for (int tile = (int)((int64_t)cpu->tiles * run / cpu->runs); tile < end; tile++)
        cpu->kernel(cpu->level, tile, scratch);
}

/* Neighbouring tiles share cache lines, so a thread takes several in a row. */
static void run_stage(void *argument, const bm_stereo_level *level, int stage)
{
    engine *cpu = argument;
    cpu->level = level;
    cpu->kernel = cpu->kernels->stages[stage];
    cpu->tiles = count_tiles(level, stage);
    cpu->runs = bm_min(cpu->tiles, RUNS_PER_THREAD * cpu->threads);
    bm_run_tiles(cpu->threads, cpu->runs, run_neighbours, cpu);
}

bmatch_status bm_stereo_on_cpu(bmatch_context *context, void *argument)
{
    bm_stereo_job *job = argument;
    BM_TRY(bm_set_up_stereo(context, job));
    bm_plan_stereo_levels(job);
    engine cpu = {.job = job,
                  .kernels = bm_stereo_kernels[context->resolved.isa],
                  .threads = context->resolved.threads};
    BM_TRY(bm_lay_out(context, &context->scratch[BM_SCRATCH_MATCH], lay_out, &cpu));
    bm_link_stereo_levels(job);
    for (int i = 0; i < job->level_count; i++)
        for (int view = 0; view < 2; view++)
            if (!job->sources[view].masked)
                mark_unmasked_view(&job->levels[i].views[view].usable);
    bm_stereo_level *finest = &job->levels[0];
    finest->disparity = job->disparity;
    finest->confidence = job->confidence;
    finest->pixel_state = job->pixel_state;
    finest->matched_pixels = &job->matched_pixels;
    bm_run_stereo_stages(job, run_stage, &cpu);
    return BMATCH_OK;
}
