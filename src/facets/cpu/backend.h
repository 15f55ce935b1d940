/* The fit of facets on the CPU. */
#ifndef BM_FACETS_CPU_BACKEND_H
#define BM_FACETS_CPU_BACKEND_H

#include "facets/rules.h"

/* For each thread. */
uint64_t bm_facet_scratch_bytes(int columns, int rows);

/* Runs both stages of `count` fits of one size. `scratch` has those bytes `threads` times. */
void bm_fit_facets_on_cpu(const bm_facet_fit *fits, int count, int isa, int threads, void *scratch);

#endif
