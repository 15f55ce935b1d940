/* A tile of the block method on the CPU.
 *
 * Disparities lie along the vector, the largest first, so that the other view is read forward.
 * Each column keeps a running sum down the rows, and each row a running sum of those. */
#ifndef BM_STEREO_CPU_BLOCK_TILE_H
#define BM_STEREO_CPU_BLOCK_TILE_H

#include "stereo/cpu/kernels.h"

enum {
    BM_BLOCK_GROUP = 64, /* pixels that are searched before their winners are picked */
    BM_BLOCK_PLACE_BITS = 5,
    BM_MAX_KEYED_WINDOW = 9
};
static_assert(BM_MAX_KEYED_WINDOW * BM_MAX_SOBEL_DIFFERENCE <= INT8_MAX &&
                  (BM_MAX_KEYED_WINDOW * BM_MAX_KEYED_WINDOW * BM_MAX_SOBEL_DIFFERENCE + 1)
                          << BM_BLOCK_PLACE_BITS <
                      UINT16_MAX,
              "two columns differ by a signed byte, and a key fits 16 bits");

typedef struct bm_block_shape {
    int width, height; /* of a tile */
    int across, down;  /* tiles in the image */
    bool wide;         /* sums take 32 bits, not 15 */
    bool keyed;        /* they are small enough for block_keys.c */
    int depth;         /* bytes of sums per pixel: the range, padded to pairs of vectors */
    int columns;       /* of a tile and its aprons */
    bm_block_shifts shifts;
} bm_block_shape;

typedef struct bm_block_buffers {
    bm_block_shape shape;
    uint8_t *columns;  /* `depth` bytes per column, by chunk of disparities and then by column */
    uint8_t *windows;  /* `depth` bytes per pixel of a group, bm_window_step apart */
    uint8_t *running;  /* one pixel's: the row's sum between groups */
    uint8_t *padding;  /* one pixel's: the lanes past the range */
    uint8_t *pairs[2]; /* by view and plane: the entering and the leaving row, interleaved */
    ptrdiff_t pair_step;
    uint8_t *spare[2];
} bm_block_buffers;

typedef struct bm_block_tile {
    const bm_stereo_level *level;
    bm_block_buffers buffers;
    int x, width;
} bm_block_tile;

/* The gap between pixels gives the ends of the range a neighbour, and spreads them over the cache.
 */
static inline int bm_window_step(int depth) { return depth + BM_ALIGNMENT; }

/* With the gap before the first pixel. */
static inline size_t bm_windows_size(const bm_block_shape *shape)
{
    return BM_ALIGNMENT + BM_BLOCK_GROUP * (size_t)bm_window_step(shape->depth);
}

/* Tiles grow with the window, so that the aprons' share of the work stays small. */
static inline bm_block_shape bm_block_shape_of(const bm_stereo_level *level)
{
    int window = level->settings.window;
    bm_block_shape shape;
    shape.width = bm_round_up(4 * window, 2 * BM_BLOCK_GROUP);
    shape.columns = shape.width + window - 1;
    shape.across = bm_divide_up(level->width, shape.width);
    shape.down = bm_divide_up(level->height, bm_max(192, 4 * window));
    shape.height = bm_divide_up(level->height, shape.down);
    shape.wide = bm_block_is_wide(&level->settings);
    shape.keyed = level->settings.prefilter == BM_SOBEL && level->settings.cost == BM_SAD &&
                  window <= BM_MAX_KEYED_WINDOW;
    shape.shifts = bm_block_shifts_of(&level->settings);
    shape.depth =
        bm_round_up(bm_range_length(level->matched.range) * (shape.wide ? 4 : 2), 2 * BM_ALIGNMENT);
    return shape;
}

static inline bm_block_buffers bm_take_block_buffers(const bm_stereo_level *level,
                                                     bm_layout *layout)
{
    bm_block_shape shape = bm_block_shape_of(level);
    uint64_t depth = (uint64_t)shape.depth;
    bm_block_buffers buffers = {.shape = shape};
    buffers.columns = bm_take(layout, (uint64_t)shape.columns * depth);
    bm_take(layout, BM_ALIGNMENT);
    buffers.windows = bm_take(layout, bm_windows_size(&shape) - BM_ALIGNMENT);
    buffers.running = bm_take(layout, depth);
    buffers.padding = bm_take(layout, depth);
    buffers.pair_step = bm_scratch_row(shape.columns + shape.depth / 2, 4);
    for (int i = 0; i < 2; i++) {
        buffers.pairs[i] = bm_take(layout, 4 * (uint64_t)buffers.pair_step);
        buffers.spare[i] = bm_take(layout, (uint64_t)buffers.pair_step);
    }
    return buffers;
}

#endif
