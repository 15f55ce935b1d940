/* SPREAD_ROWS: spread.h along the rows of cells. */
#include "facets/cuda/spread.h"

struct rows_of_cells {
    static constexpr bool ALONG_ROWS = true;
    static constexpr int ITEMS = BM_ROW_MOMENTS;

    BM_DEVICE bm_moments own(const bm_facet_fit &fit, int x, int y)
    {
        return bm_moments_of_cell(BM_ROW(int16_t, &fit.weights, y)[x],
                                  BM_ROW(int16_t, &fit.values, y)[x]);
    }

    BM_DEVICE void write(const bm_facet_fit &fit, int x, int y, const bm_moments &total)
    {
        store_moments<ITEMS>(BM_MOMENT_ROW(&fit, y, 0) + x,
                             (int)fit.row_moments.stride / (int)sizeof(int), total);
    }
};

BM_KERNEL_FOR_BLOCKS(facets_spread_rows, BM_SPREAD_THREADS, 1, bm_gpu_fits, given)
{
    BM_BLOCK_SHARED spread_chunk<rows_of_cells> chunk;
    spread(given, chunk);
}
