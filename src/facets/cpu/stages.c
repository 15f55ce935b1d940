#include "facets/cpu/stages.h"

const bm_facet_kernel_table BM_PER_ISA(bm_facet_kernels) = {
    .spread_rows = BM_PER_ISA(bm_facets_spread_rows),
    .spread_columns = BM_PER_ISA(bm_facets_spread_columns),
};
