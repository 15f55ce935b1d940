/* SPREAD_ROWS: spread.h along the rows of cells. */
#include "stereo/cuda/spread.h"

struct rows_of_cells {
    static constexpr bool ALONG_ROWS = true;
    static constexpr int ITEMS = BM_ROW_MOMENTS, EDGE = BM_RATING_ROW_EDGE;

    BM_DEVICE bm_moments own(const bm_stereo_level &level, int x, int y)
    {
        return bm_moments_of_cell(BM_RATING_ROW(&level.cells, y, BM_RATING_WEIGHT)[x],
                                  BM_CUE_ROW(&level.cells, y, BM_CUE_VALUE)[x]);
    }

    BM_DEVICE void write(const bm_stereo_level &level, int x, int y, const bm_moments &total)
    {
        const bmatch_plane &plane = level.cells.row_moments;
        store_moments<ITEMS>(BM_CELL_ROW(int, &plane, BM_ROW_MOMENTS, y, 0) + x,
                             (int)plane.stride / (int)sizeof(int), total);
    }
};

BM_KERNEL(stereo_spread_rows, BM_SPREAD_THREADS, bm_gpu_spread, given)
{
    BM_BLOCK_SHARED spread_chunk<rows_of_cells> chunk;
    spread(given, chunk);
}
