/* Reading and writing a level's cells, and the pixels under them. */
#ifndef BM_STEREO_CUDA_CELLS_H
#define BM_STEREO_CUDA_CELLS_H

#include "stereo/cuda/pixels.h"

BM_DEVICE bool is_cell(const bm_stereo_level &level, int x, int y)
{
    return x < bm_cells_across(&level) && y < bm_cells_down(&level);
}

/* A cell's pixels in one row, which are one load or store. In the last cell of a row they may pass
 * its end: bm_take_plane leaves room for that. */
template <typename T> struct alignas(BM_CELL * sizeof(T)) cell_pixels {
    T at[BM_CELL];
};

/* Of the cells in column x, in row y of the image. */
template <typename T> BM_DEVICE cell_pixels<T> &pixels_of(const bmatch_plane &plane, int x, int y)
{
    return pixel<cell_pixels<T>>(plane, x, y);
}

/* The same, clamped at the right and at the bottom. */
template <typename T>
BM_DEVICE cell_pixels<T> nearest_pixels_of(const bmatch_plane &plane, int x, int y)
{
    cell_pixels<T> pixels = pixels_of<T>(plane, x, bm_min(y, plane.height - 1));
    BM_UNROLL
    for (int i = 1; i < BM_CELL; i++)
        pixels.at[i] = BM_CELL * x + i < plane.width ? pixels.at[i] : pixels.at[i - 1];
    return pixels;
}

#endif
