#include "facets/cuda/backend.h"

#include <string.h>

#include "facets/cuda/launch.h"

/* Along either axis: the moments of both directions, for each cell of whole blocks of lines. */
uint64_t bm_gpu_facet_scratch_bytes(int columns, int rows)
{
    return 2 * sizeof(bm_moments) * (uint64_t)bm_round_up(columns, BM_SPREAD_BLOCK_LINES) *
           (uint64_t)bm_round_up(rows, BM_SPREAD_BLOCK_LINES);
}

static void launch_spread(bm_gpu *gpu, const char *kernel, const bm_gpu_fits *given, int count,
                          int lines)
{
    bm_launch launch = {kernel,
                        kernel,
                        {bm_divide_up(lines, BM_SPREAD_BLOCK_LINES), count},
                        {BM_SPREAD_THREADS},
                        0};
    bm_gpu_launch(gpu, &launch, given);
}

void bm_fit_facets_on_gpu(bm_gpu *gpu, const bm_facet_fit *fits, int count, void *scratch)
{
    const uint64_t bytes = bm_gpu_facet_scratch_bytes(fits->columns, fits->rows);
    bm_gpu_fits given = {.scratch = scratch, .scratch_per_fit = (size_t)(bytes / sizeof(int))};
    for (int first = 0; first < count; first += BM_FITS_PER_LAUNCH) {
        const int together = bm_min(count - first, BM_FITS_PER_LAUNCH);
        memcpy(given.fits, fits + first, (size_t)together * sizeof *fits);
        launch_spread(gpu, "facets_spread_rows", &given, together, fits->rows);
        launch_spread(gpu, "facets_spread_columns", &given, together, fits->columns);
    }
}
