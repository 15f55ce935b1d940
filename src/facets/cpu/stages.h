/* The fit's kernels of the instruction set being compiled. */
#ifndef BM_FACETS_CPU_STAGES_H
#define BM_FACETS_CPU_STAGES_H

#include "facets/cpu/kernels.h"
#include "simd/simd.h"

bm_facet_kernel BM_PER_ISA(bm_facets_spread_rows);
bm_facet_kernel BM_PER_ISA(bm_facets_spread_columns);

#endif
