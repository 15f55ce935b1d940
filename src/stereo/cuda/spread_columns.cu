/* SPREAD_COLUMNS: spread.h along the columns of cells, and the facets from its totals. */
#include "stereo/cuda/spread.h"

struct columns_of_cells {
    static constexpr bool ALONG_ROWS = false;
    static constexpr int ITEMS = BM_MOMENT_ITEMS, EDGE = BM_RATING_COLUMN_EDGE;

    BM_DEVICE bm_moments own(const bm_stereo_level &level, int x, int y)
    {
        const bmatch_plane &plane = level.cells.row_moments;
        return load_moments<BM_ROW_MOMENTS>(BM_CELL_ROW(int, &plane, BM_ROW_MOMENTS, y, 0) + x,
                                            (int)plane.stride / (int)sizeof(int));
    }

    BM_DEVICE void write(const bm_stereo_level &level, int x, int y, const bm_moments &total)
    {
        const bm_cells *cells = &level.cells;
        const bm_facet facet = bm_fit_facet(total, BM_RATING_ROW(cells, y, BM_RATING_WEIGHT)[x],
                                            bm_greatest_value(&level.matched));
        BM_FACET_ROW(cells, y, BM_FACET_VALUE)[x] = (int16_t)facet.value;
        BM_FACET_ROW(cells, y, BM_FACET_SLOPE_X)[x] = (int16_t)facet.slope_x;
        BM_FACET_ROW(cells, y, BM_FACET_SLOPE_Y)[x] = (int16_t)facet.slope_y;
        BM_FACET_ROW(cells, y, BM_FACET_SUPPORT)[x] = (int16_t)facet.support;
    }
};

BM_KERNEL(stereo_spread_columns, BM_SPREAD_THREADS, bm_gpu_spread, given)
{
    BM_BLOCK_SHARED spread_chunk<columns_of_cells> chunk;
    spread(given, chunk);
}
