/* The fit of facets on a GPU. */
#ifndef BM_FACETS_CUDA_BACKEND_H
#define BM_FACETS_CUDA_BACKEND_H

#include "facets/rules.h"
#include "gpu/gpu.h"

/* For each fit. */
uint64_t bm_gpu_facet_scratch_bytes(int columns, int rows);

/* Queues both stages of `count` fits of one size, up to four in a launch. Their planes are in
 * device memory, and so is `scratch`, which has those bytes `count` times. */
void bm_fit_facets_on_gpu(bm_gpu *gpu, const bm_facet_fit *fits, int count, void *scratch);

#endif
