#include "stereo/cuda/grids.h"

#include "stereo/cuda/launch.h"

/* A block for each `columns` by `rows` pixels. */
static bm_launch tiled(const char *module, const char *kernel, const bm_stereo_level *level,
                       int columns, int rows)
{
    return (bm_launch){module,
                       kernel,
                       {bm_divide_up(level->width, columns), bm_divide_up(level->height, rows)},
                       {BM_PIXEL_COLUMNS, BM_PIXEL_ROWS},
                       0};
}

static bm_launch per_pixel(const char *kernel, const bm_stereo_level *level)
{
    return tiled(kernel, kernel, level, BM_PIXEL_COLUMNS, BM_PIXEL_ROWS);
}

static bm_launch tall(const char *kernel, const bm_stereo_level *level)
{
    return tiled(kernel, kernel, level, BM_PIXEL_COLUMNS, BM_TALL_ROWS);
}

static bm_launch per_cell(const char *kernel, const bm_stereo_level *level)
{
    return tiled(kernel, kernel, level, BM_CELL * BM_PIXEL_COLUMNS, BM_CELL * BM_PIXEL_ROWS);
}

static bm_launch per_row(const char *kernel, const bm_stereo_level *level)
{
    return (bm_launch){kernel, kernel, {level->height}, {BM_ROW_THREADS}, 0};
}

static bm_launch for_both_views(bm_launch launch)
{
    launch.blocks[2] = 2;
    return launch;
}

static bm_launch describe_launch(const bm_stereo_level *level)
{
    const char *module = "stereo_describe";
    if (!level->views[0].features.data)
        return tiled(module, "stereo_describe_half", level, 2 * BM_PIXEL_COLUMNS,
                     2 * BM_PIXEL_ROWS);
    return tiled(module, bm_adapts(level) ? "stereo_describe_adapted" : module, level,
                 BM_PIXEL_COLUMNS, BM_TALL_ROWS);
}

static bm_launch probe_launch(const bm_stereo_level *level)
{
    return (bm_launch){"stereo_probe",
                       "stereo_probe",
                       {bm_divide_up(level->votes.width, BM_PROBE_CELLS), level->votes.height},
                       {BM_PROBE_THREADS},
                       bm_probe_span(level) * BM_PROBE_CELL_HEIGHT * (int)sizeof(uint32_t)};
}

bm_launch bm_stereo_launch(const bm_stereo_level *level, int stage)
{
    switch (stage) {
    case BM_STEREO_DESCRIBE: return for_both_views(describe_launch(level));
    case BM_STEREO_ACTIVITY: return for_both_views(per_cell("stereo_activity", level));
    case BM_STEREO_PROBE: return probe_launch(level);
    case BM_STEREO_LEFT_RIGHT_CHECK: return per_row("stereo_left_right_check", level);
    case BM_STEREO_SPECKLE: return tall("stereo_speckle", level);
    case BM_STEREO_FILL: return per_row("stereo_fill", level);
    case BM_STEREO_WEIGHTED_MEDIAN: return tall("stereo_weighted_median", level);
    case BM_STEREO_MEDIAN: return tall("stereo_median", level);
    case BM_STEREO_POOL: return per_cell("stereo_pool", level);
    case BM_STEREO_RATE: return per_cell("stereo_rate", level);
    case BM_STEREO_PULL:
        return tiled("stereo_pull", "stereo_pull", level, BM_CELL * BM_PIXEL_COLUMNS,
                     BM_PIXEL_ROWS);
    case BM_STEREO_UPSAMPLE: return per_pixel("stereo_upsample", level);
    default: return tall("stereo_finish", level);
    }
}
