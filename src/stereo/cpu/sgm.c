/* SGM: a tile's labels, then a sweep along the rows and one along the columns. sgm_tile.h has the
 * layout, and sgm_costs.c, sgm_paths.h and sgm_winners.c the arithmetic. */
#include "stereo/cpu/sgm_paths.h"

static void finish_costs(const sweep *sweep, int line)
{
    const bm_tile *tile = sweep->tile;
    uint8_t *costs = tile->costs[sweep->axis] + bm_max(line, 0) * tile->volume_step;
    if (tile->level->settings.window == 3) {
        small_window_costs(sweep, line, costs);
    } else if (line >= 0 && tile->tuning.prior_penalty) {
        for (int at = 0; at < tile->label_count * BM_LINE; at += VEC_BYTES) {
            vec prior = load(line_of(sweep->prior, line) + at % BM_LINE);
            store(costs + at,
                  with_prior_penalty(load(costs + at), splat_32(tile->label_bytes[at / BM_LINE]),
                                     sub_8(prior, splat_8(BM_PRIOR_TOLERANCE)),
                                     splat_8(tile->tuning.prior_penalty)));
        }
    }
}

/* Costs are made just before the forward path needs them, and the winners of a row are picked as
 * soon as the last path has passed it, each while the line is in the first-level cache. */
static void run_sweep(const bm_tile *tile, int axis)
{
    sweep sweep = stage_sweep(tile, axis);
    int inner_end = sweep.length - BM_SGM_APRON;
    path forward = start_path(&sweep, 0);
    for (int line = -2; line < sweep.length; line++) {
        if (axis == BM_ALONG_COLUMNS)
            prefetch_next_tile(tile, line - BM_SGM_APRON);
        finish_costs(&sweep, line);
        if (line >= 0 && line < inner_end)
            advance(&forward, line, 1);
    }
    path backward = start_path(&sweep, sweep.length - 1);
    for (int line = sweep.length - 1; line >= BM_SGM_APRON; line--) {
        advance(&backward, line, -1);
        int row = line - BM_SGM_APRON;
        if (axis == BM_ALONG_COLUMNS && line < inner_end)
            select_winners(tile, row, tile->costs[axis] + line * tile->volume_step,
                           tile->added[axis] + row * tile->volume_step);
    }
}

void BM_PER_ISA(bm_stereo_sgm)(const bm_stereo_level *level, int index, void *scratch)
{
    int across = bm_divide_up(level->width, BM_SGM_TILE);
    bm_tile tile = {.level = level,
                    .x = index % across * BM_SGM_TILE,
                    .y = index / across * BM_SGM_TILE,
                    .tuning = bm_tuning_of(level)};
    tile.width = bm_min(BM_SGM_TILE, level->width - tile.x);
    tile.height = bm_min(BM_SGM_TILE, level->height - tile.y);
    bm_layout layout = {(uintptr_t)scratch, 0};
    bm_take_tile_buffers(&tile, &layout);
    choose_labels(&tile);
    bm_take_tile_volumes(&tile, &layout);
    stage_other_view(&tile);

    if (level->settings.window != 3)
        large_window_costs(&tile);
    run_sweep(&tile, BM_ALONG_ROWS);
    for (int k = 0; k < tile.label_count; k++)
        transpose(tile.added[BM_ALONG_COLUMNS] + k * BM_LINE, tile.volume_step,
                  tile.added[BM_ALONG_ROWS] + k * BM_LINE, tile.volume_step, BM_LINE, tile.height);
    run_sweep(&tile, BM_ALONG_COLUMNS);
    write_winners(&tile);
}
