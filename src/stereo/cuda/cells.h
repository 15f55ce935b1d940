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

/* Where the nearest pixels to those of any cell column lie. */
struct nearest_cell {
    int x;
    uint32_t picks; /* in each four bits, a pixel of that cell */
};

BM_DEVICE nearest_cell nearest_cell_of(const bmatch_plane &plane, int x)
{
    const int last = plane.width - 1;
    nearest_cell nearest = {bm_clamp(x, 0, last / BM_CELL), 0};
    BM_UNROLL
    for (int i = 0; i < BM_CELL; i++)
        nearest.picks += (uint32_t)(bm_clamp(BM_CELL * x + i, 0, last) & (BM_CELL - 1)) << 4 * i;
    return nearest;
}

template <typename T> BM_DEVICE cell_pixels<T> picked(cell_pixels<T> pixels, uint32_t picks)
{
    words<sizeof(T)> all;
    __builtin_memcpy(&all, &pixels, sizeof all);
    if constexpr (sizeof(T) == 1) {
        all = {{prmt(all.at[0], 0, picks)}};
    } else { /* pick i becomes the bytes 2 i and 2 i + 1 */
        const auto pair = [&](uint32_t two) {
            return prmt(all.at[0], all.at[1], ((two & 3) + (two & 0x30) * 16) * 0x22 + 0x1010);
        };
        all = {{pair(picks), pair(picks >> 8)}};
    }
    __builtin_memcpy(&pixels, &all, sizeof all);
    return pixels;
}

/* As pixels_of for any x and y, each from the nearest pixel. */
template <typename T>
BM_DEVICE cell_pixels<T> nearest_pixels_of(const bmatch_plane &plane, int x, int y)
{
    const nearest_cell nearest = nearest_cell_of(plane, x);
    return picked(pixels_of<T>(plane, nearest.x, bm_clamp(y, 0, plane.height - 1)), nearest.picks);
}

/* Copies rows of ACROSS cells from (x, y) on, by a block of THREADS. A barrier must follow. */
template <int ACROSS, int THREADS, typename T, int COUNT>
BM_DEVICE void stage_cells(cell_pixels<T> (&staged)[COUNT], const bmatch_plane &plane, int x, int y)
{
    enum { AT_ONCE = THREADS / ACROSS, ROWS = COUNT / ACROSS, TURNS = (ROWS - 1) / AT_ONCE + 1 };
    const int row = (int)((uint32_t)thread_in_block() / ACROSS);
    x += (int)((uint32_t)thread_in_block() % ACROSS);
    const nearest_cell nearest = nearest_cell_of(plane, x);
    cell_pixels<T> loaded[TURNS];
    BM_UNROLL
    for (int i = 0; i < TURNS; i++)
        loaded[i] =
            pixels_of<T>(plane, nearest.x, bm_clamp(y + row + i * AT_ONCE, 0, plane.height - 1));
    BM_UNROLL
    for (int i = 0; i < TURNS; i++)
        if (row < AT_ONCE && row + i * AT_ONCE < ROWS)
            staged[thread_in_block() + i * AT_ONCE * ACROSS] = picked(loaded[i], nearest.picks);
}

/* Writes the states, and to `map` the values of the pixels that are matched. */
BM_DEVICE void write_states(const bm_stereo_level &level, const bmatch_plane &map, int x, int y,
                            cell_pixels<uint8_t> states, cell_pixels<int16_t> values)
{
    BM_UNROLL
    for (int i = 0; i < BM_CELL; i++)
        values.at[i] = states.at[i] == BMATCH_PIXEL_MATCHED ? values.at[i] : (int16_t)BM_REJECTED;
    pixels_of<uint8_t>(level.state, x, y) = states;
    pixels_of<int16_t>(map, x, y) = values;
}

#endif
