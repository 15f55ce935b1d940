/* The CPU's kernels of the fit, and their tiles. */
#ifndef BM_FACETS_CPU_KERNELS_H
#define BM_FACETS_CPU_KERNELS_H

#include "facets/rules.h"

enum {
    BM_SPREAD_LINES = 16, /* of a tile: rows or columns whose moments are spread side by side */
    BM_SPREAD_STEP_BYTES =
        16 * sizeof(int32_t) * BM_SPREAD_LINES /* of scratch, per step along them */
};

typedef void bm_facet_kernel(const bm_facet_fit *fit, int tile, void *scratch);

typedef struct bm_facet_kernel_table {
    bm_facet_kernel *spread_rows, *spread_columns;
} bm_facet_kernel_table;

#endif
