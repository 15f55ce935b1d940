/* What the fit's kernels are given, and the shape of their blocks. */
#ifndef BM_FACETS_CUDA_LAUNCH_H
#define BM_FACETS_CUDA_LAUNCH_H

#include "facets/rules.h"

enum {
    BM_SPREAD_BLOCK_LINES = 4, /* few, so that the blocks reach most multiprocessors */
    BM_SPREAD_THREADS = 512,
    BM_MOMENT_ITEMS = 9, /* of a bm_moments */
    BM_FITS_PER_LAUNCH = 4
};

/* A block's y picks its fit. */
typedef struct bm_gpu_fits {
    bm_facet_fit fits[BM_FITS_PER_LAUNCH];
    int *scratch;
    size_t scratch_per_fit; /* in ints */
} bm_gpu_fits;

#endif
