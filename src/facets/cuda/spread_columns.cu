/* SPREAD_COLUMNS: spread.h along the columns of cells, and the facets from its totals. */
#include "facets/cuda/spread.h"

struct columns_of_cells {
    static constexpr bool ALONG_ROWS = false;
    static constexpr int ITEMS = BM_MOMENT_ITEMS;

    BM_DEVICE bm_moments own(const bm_facet_fit &fit, int x, int y)
    {
        return load_moments<BM_ROW_MOMENTS>(BM_MOMENT_ROW(&fit, y, 0) + x,
                                            (int)fit.row_moments.stride / (int)sizeof(int));
    }

    BM_DEVICE void write(const bm_facet_fit &fit, int x, int y, const bm_moments &total)
    {
        const bm_facet facet =
            bm_fit_facet(total, BM_ROW(int16_t, &fit.weights, y)[x], fit.limits, fit.ridge);
        BM_FACET_ROW(&fit, y, BM_FACET_VALUE)[x] = (int16_t)facet.value;
        BM_FACET_ROW(&fit, y, BM_FACET_SLOPE_X)[x] = (int16_t)facet.slope_x;
        BM_FACET_ROW(&fit, y, BM_FACET_SLOPE_Y)[x] = (int16_t)facet.slope_y;
        BM_FACET_ROW(&fit, y, BM_FACET_SUPPORT)[x] = (int16_t)facet.support;
    }
};

BM_KERNEL_FOR_BLOCKS(facets_spread_columns, BM_SPREAD_THREADS, 1, bm_gpu_fits, given)
{
    BM_BLOCK_SHARED spread_chunk<columns_of_cells> chunk;
    spread(given, chunk);
}
