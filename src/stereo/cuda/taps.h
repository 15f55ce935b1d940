/* The taps of the filters. A block stages its BM_PIXEL_COLUMNS x BM_TALL_ROWS pixels with a rim, so
 * that a tap needs no clamping and lies at a constant offset. */
#ifndef BM_STEREO_CUDA_TAPS_H
#define BM_STEREO_CUDA_TAPS_H

#include "stereo/cuda/cells.h"

enum { TAPS = 9, CENTRE = 4, BLOCK_CELLS = BM_PIXEL_COLUMNS / BM_CELL };
static_assert(BLOCK_CELLS * BM_TALL_ROWS == BM_PIXEL_THREADS, "a thread for each row of a cell");

BM_DEVICE int block_left() { return block_x() * BM_PIXEL_COLUMNS; }
BM_DEVICE int block_top() { return block_y() * BM_TALL_ROWS; }

/* At the sides, the rim is whole cells. */
template <typename T, int RIM> struct staged_plane {
    enum { RIM_CELLS = (RIM + BM_CELL - 1) / BM_CELL, CELLS = BLOCK_CELLS + 2 * RIM_CELLS };
    cell_pixels<T> cells[(BM_TALL_ROWS + 2 * RIM) * CELLS];
};

/* A barrier must follow. */
template <typename T, int RIM>
BM_DEVICE void stage(staged_plane<T, RIM> &staged, const bmatch_plane &plane)
{
    using shape = staged_plane<T, RIM>;
    stage_cells<shape::CELLS, BM_PIXEL_THREADS>(
        staged.cells, plane, block_x() * BLOCK_CELLS - shape::RIM_CELLS, block_top() - RIM);
}

/* (x, y) counts from the block's first pixel. */
template <typename T, int RIM>
BM_DEVICE const T *staged_at(const staged_plane<T, RIM> &staged, int x, int y)
{
    using shape = staged_plane<T, RIM>;
    return reinterpret_cast<const T *>(staged.cells) +
           ((y + RIM) * shape::CELLS + shape::RIM_CELLS) * BM_CELL + x;
}

/* The pixels x and x + 1 of a map, for an even x. */
template <int RIM>
BM_DEVICE uint32_t staged_pair(const staged_plane<int16_t, RIM> &map, int x, int y)
{
    return load_words<1>(staged_at(map, x, y)).at[0];
}

/* 3x3 taps that lie RIM apart, row after row. */
template <typename T, int RIM>
BM_DEVICE void load_taps(int (&taps)[TAPS], const staged_plane<T, RIM> &staged, int x, int y)
{
    BM_UNROLL
    for (int i = 0; i < TAPS; i++)
        taps[i] = *staged_at(staged, x + (i % 3 - 1) * RIM, y + (i / 3 - 1) * RIM);
}

/* Where a thread takes a cell's pixels in one row. */
struct cell_row {
    int x, y;      /* of the first, in the block */
    int cell, row; /* in the level */
    bool in_image;
};

BM_DEVICE cell_row cell_row_of_thread(const bm_stereo_level &level)
{
    const int cell = (int)((uint32_t)thread_in_block() % BLOCK_CELLS);
    const int y = (int)((uint32_t)thread_in_block() / BLOCK_CELLS);
    return {cell * BM_CELL, y, block_x() * BLOCK_CELLS + cell, block_top() + y,
            block_left() + cell * BM_CELL < level.width && block_top() + y < level.height};
}

#endif
