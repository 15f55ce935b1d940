/* SGM: a block takes a tile through all its steps, so that its volumes are only as deep as its own
 * labels and mostly stay in the cache. */
#include "stereo/cuda/sgm_costs.h"
#include "stereo/cuda/sgm_labels.h"
#include "stereo/cuda/sgm_paths.h"
#include "stereo/cuda/sgm_winners.h"

BM_DEVICE void match_tile(sgm_tile &tile, const bm_stereo_level &level)
{
    choose_labels(tile, level);
    tile.added = tile.costs + SPAN * SPAN * tile.groups;
    compute_costs(tile, level);
    sync_block();
    if (tile.groups <= WARP) {
        walk_paths(tile, level);
        sync_block();
        find_rankings(tile);
    } else {
        walk_long_paths(tile, level);
        sync_block();
        find_long_rankings(tile);
    }
    sync_block();
    write_winners(tile, level);
}

BM_KERNEL(stereo_sgm, BM_SGM_THREADS, bm_gpu_sgm, given)
{
    BM_BLOCK_SHARED tile_memory memory;
    const bm_stereo_level &level = given.level;
    const int across = bm_divide_up(level.width, TILE);
    uint8_t *scratch = given.scratch + (size_t)block_x() * bm_sgm_block_bytes(&level);
    if (thread_x() == WARP) /* beside the first warp's wait for a tile */
        memory.tuning = bm_tuning_of(&level);
    for (;;) {
        if (thread_x() == 0)
            memory.index = (int)atomic_add(given.tiles_taken, 1U);
        sync_block();
        const int left = memory.index % across * TILE;
        const int top = memory.index / across * TILE;
        if (top >= level.height)
            return;
        sgm_tile tile = {memory,
                         dynamic_shared<int16_t>() + GROUP,
                         left,
                         top,
                         bm_min(TILE, level.width - left),
                         bm_min(TILE, level.height - top),
                         0,
                         0,
                         reinterpret_cast<group_bytes *>(scratch),
                         nullptr};
        match_tile(tile, level);
    }
}
