#include "stereo/cuda/matchers.h"

#include "stereo/cuda/launch.h"

enum { MOST_VOLUME_BYTES = 1 << 30, MOST_STRIP_ROWS = 128 };

/* ---- SGM ---- */

typedef struct tile_batches {
    int tiles, batch; /* of the level, and at a time */
    size_t choice_bytes, volume_bytes;
} tile_batches;

static size_t in_cache_lines(size_t bytes) { return (bytes + 127) / 128 * 128; }

/* Any tile may need all labels, so there is room only for a batch that fills the device. */
static tile_batches batches_of(const bm_gpu *gpu, const bm_stereo_level *level)
{
    const size_t labels =
        (size_t)bm_round_up(bm_most_labels(level), BM_LABEL_GROUP << BM_BUNDLE_BITS);
    tile_batches plan = {
        .tiles = bm_divide_up(level->width, BM_SGM_TILE) * bm_divide_up(level->height, BM_SGM_TILE),
        .choice_bytes = in_cache_lines(
            sizeof(bm_tile_choice) + (labels + BM_LABEL_GROUP + BM_LABEL_GROUP) * sizeof(int16_t)),
        .volume_bytes =
            in_cache_lines(labels * (size_t)bm_sgm_bytes_per_label(level->settings.window))};
    const int most = bm_clamp((int)(MOST_VOLUME_BYTES / plan.volume_bytes), 1,
                              3 * bm_gpu_traits_of(gpu)->multiprocessors / 2);
    plan.batch = bm_divide_up(plan.tiles, bm_divide_up(plan.tiles, most));
    return plan;
}

static const char *cost_kernel(const bm_stereo_level *level)
{
    if (level->settings.window != 3)
        return "stereo_sgm_costs_wide";
    const bool plain = level->settings.prefilter == BM_TEXTURE && level->settings.cost == BM_SAD &&
                       !level->views[0].source.masked && !level->views[1].source.masked;
    return plain ? "stereo_sgm_costs_plain" : "stereo_sgm_costs";
}

static void launch(bm_gpu *gpu, const char *kernel, int across, int down, int threads,
                   const bm_gpu_sgm *given)
{
    bm_gpu_launch(gpu, &(bm_launch){kernel, kernel, {across, down}, {threads}, 0}, given);
}

void bm_launch_sgm(bm_gpu *gpu, const bm_stereo_level *level, void *scratch)
{
    const tile_batches plan = batches_of(gpu, level);
    bm_gpu_sgm given = {.level = *level,
                        .choices = scratch,
                        .volumes = (uint8_t *)scratch + (size_t)plan.tiles * plan.choice_bytes,
                        .choice_bytes = plan.choice_bytes,
                        .volume_bytes = plan.volume_bytes};
    launch(gpu, "stereo_sgm_labels", plan.tiles, 1, BM_LABEL_THREADS, &given);
    for (; given.first_tile < plan.tiles; given.first_tile += plan.batch) {
        const int tiles = bm_min(plan.batch, plan.tiles - given.first_tile);
        const bm_launch costs = {
            "stereo_sgm_costs", cost_kernel(level), {BM_COST_BLOCKS, tiles}, {BM_SGM_THREADS}, 0};
        bm_gpu_launch(gpu, &costs, &given);
        launch(gpu, "stereo_sgm", BM_PATH_BLOCKS, tiles, BM_SGM_THREADS, &given);
        launch(gpu, "stereo_sgm_winners", BM_WINNER_BLOCKS, tiles, BM_WINNER_THREADS, &given);
    }
}

/* ---- Block ---- */

typedef struct strip_grid {
    bm_launch launch;
    int strip_rows;
} strip_grid;

/* Each strip has to sum its first window afresh, so they are as tall as still fills the device. */
static strip_grid strip_grid_of(bm_gpu *gpu, const bm_stereo_level *level)
{
    const char *kernel = level->settings.cost == BM_SAD ? "stereo_block_sad" : "stereo_block_ssd";
    strip_grid grid = {{"stereo_block", kernel, {0}, {BM_WARP_SIZE}, 0}, 0};
    const int resident = bm_gpu_traits_of(gpu)->multiprocessors *
                         bm_max(bm_gpu_resident_blocks(gpu, &grid.launch), 1);
    const int across = bm_divide_up(level->width, BM_STRIP_COLUMNS);
    const int rounds =
        bm_divide_up(across * bm_divide_up(level->height, MOST_STRIP_ROWS), resident);
    grid.strip_rows = bm_divide_up(level->height, rounds * resident / across);
    grid.launch.blocks[0] = bm_min(across * bm_divide_up(level->height, grid.strip_rows), resident);
    return grid;
}

void bm_launch_block(bm_gpu *gpu, const bm_stereo_level *level, void *scratch)
{
    const strip_grid grid = strip_grid_of(gpu, level);
    bm_gpu_launch(gpu, &grid.launch,
                  &(bm_gpu_block){*level, bm_block_shifts_of(&level->settings),
                                  grid.launch.blocks[0], grid.strip_rows, scratch});
}

uint64_t bm_matcher_scratch_bytes(bm_gpu *gpu, const bm_stereo_level *level)
{
    if (level->settings.method == BM_SGM) {
        const tile_batches plan = batches_of(gpu, level);
        return (uint64_t)plan.tiles * plan.choice_bytes + (uint64_t)plan.batch * plan.volume_bytes;
    }
    if (bm_range_length(level->matched.range) <= BM_BLOCK_CHUNK)
        return 0;
    const strip_grid grid = strip_grid_of(gpu, level);
    return (uint64_t)(grid.launch.blocks[0] * grid.strip_rows) * BM_STRIP_COLUMNS *
           sizeof(bm_block_winner);
}
