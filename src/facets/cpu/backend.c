#include "facets/cpu/backend.h"

#include "base/tiles.h"
#include "facets/cpu/kernels.h"
#include "simd/builds.h"

BM_ISA_TABLES(bm_facet_kernel_table, bm_facet_kernels);

typedef struct tiled_stage {
    const bm_facet_fit *fits;
    bm_facet_kernel *kernel;
    int tiles_per_fit;
    uint8_t *scratch;
} tiled_stage;

uint64_t bm_facet_scratch_bytes(int columns, int rows)
{
    return (uint64_t)(bm_max(columns, rows) + BM_SPREAD_LINES) * BM_SPREAD_STEP_BYTES;
}

static void run_tile(void *argument, int tile, int worker)
{
    const tiled_stage *stage = argument;
    const bm_facet_fit *fit = &stage->fits[tile / stage->tiles_per_fit];
    stage->kernel(fit, tile % stage->tiles_per_fit,
                  stage->scratch +
                      bm_facet_scratch_bytes(fit->columns, fit->rows) * (uint64_t)worker);
}

void bm_fit_facets_on_cpu(const bm_facet_fit *fits, int count, int isa, int threads, void *scratch)
{
    const bm_facet_kernel_table *kernels = bm_facet_kernels[isa];
    tiled_stage stages[] = {
        {fits, kernels->spread_rows, bm_divide_up(fits->rows, BM_SPREAD_LINES), scratch},
        {fits, kernels->spread_columns, bm_divide_up(fits->columns, BM_SPREAD_LINES), scratch}};
    for (int i = 0; i < BM_COUNT(stages); i++)
        bm_run_tiles(threads, count * stages[i].tiles_per_fit, run_tile, &stages[i]);
}
