/* The options of a context. The table in options.c is their only description. */
#ifndef BM_BASE_OPTIONS_H
#define BM_BASE_OPTIONS_H

#include <limits.h>
#include <stdint.h>

#include "base/geometry.h"
#include "bmatch.h"

/* A value that the job, the other options or the images decide. */
#define BM_AUTO INT_MIN

enum { BM_MAX_DISPARITY = 32767, BM_MAX_RANGE_LENGTH = 16384, BM_MAX_RADIUS = 1024 };

/* Each in the order of its names in the table. */
enum bm_cost { BM_SAD, BM_SSD };
enum bm_prefilter { BM_TEXTURE, BM_SOBEL, BM_LUMA };
enum bm_backend { BM_CPU, BM_CUDA };
enum bm_isa { BM_ISA_C, BM_ISA_SSE2, BM_ISA_AVX2, BM_ISA_AVX512, BM_ISA_NEON, BM_ISA_COUNT };
enum bm_method { BM_SGM, BM_BLOCK };
enum bm_align { BM_ALIGN_OFF };
enum bm_view { BM_LEFT, BM_RIGHT };
enum bm_detail { BM_FINE, BM_COARSE };
enum bm_search { BM_FAST, BM_FULL };

enum { BM_NANOMETRES_PER_METRE = 1000000000, BM_MAX_METRES = 1000000000, BM_OPEN_END = -1 };

/* In nanometres, inclusive. An end that was left out is BM_OPEN_END. */
typedef struct bm_depth_range {
    int64_t min, max;
} bm_depth_range;

typedef struct bm_options {
    int cost, prefilter, raw, backend, device, isa, threads;

    int method, window, align, no_fill, view, detail, min_confidence;
    int smoothness; /* in thousandths */
    bm_range range; /* min is BM_AUTO for an automatic range */
    bm_depth_range depth_range;

    int search, block, radius;
    int subpixel_bits; /* log2 of the steps per pixel */
} bm_options;

void bm_default_options(bm_options *options);

#endif
