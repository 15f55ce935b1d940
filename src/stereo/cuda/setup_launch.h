/* What the set-up's kernels are given, and the shapes of their blocks. stereo/setup defines what
 * they compute. A pixel's feature is one byte, and each row of features has BM_SURVEY_PADDING more
 * on either side. `results` point into mapped memory of the host. */
#ifndef BM_STEREO_CUDA_SETUP_LAUNCH_H
#define BM_STEREO_CUDA_SETUP_LAUNCH_H

#include "stereo/cuda/launch.h"
#include "stereo/setup/exposure_rules.h"
#include "stereo/setup/landmark_rules.h"
#include "stereo/setup/vote_rules.h"

enum {
    /* The probe looks a group of columns beyond the view, in whole words. */
    BM_SURVEY_PADDING = BM_VIEW_GROUP + 8,

    BM_BRIGHTEST_ROWS = 8, /* that a block of EXPOSURE reads at once, if it must read all */
    BM_VARIETY_BLOCKS = 32,
    BM_VARIETY_THREADS = 512,
    BM_GRADIENT_ROWS = 4, /* of a thread, each one word */

    BM_SEARCH_THREADS = 256, /* of LANDMARKS, PROBE and NEAR */
    BM_CELL_LANES = 8,       /* share a cell of the two probes */
    BM_SEARCHED_CELLS = BM_SEARCH_THREADS / BM_CELL_LANES,
    BM_CONFIRM_WARPS = 2 * BM_WITNESSES
};

typedef struct bm_gpu_exposure {
    bm_luma_source sources[2];
    int prefilter;
    bm_contrast *results; /* by view and sampled row */
} bm_gpu_exposure;

typedef struct bm_gpu_variety {
    bmatch_plane images[2], luma[2];
    uint32_t *results; /* what each block has found */
} bm_gpu_variety;

/* For DESCRIBE and LAPLACIAN. */
typedef struct bm_gpu_views {
    bm_view_planes views[3];
} bm_gpu_views;

typedef struct bm_gpu_landmarks {
    bm_landmark_search search;
    bmatch_plane features[2];
    bmatch_plane luma[BM_MAX_SURVEY_LEVELS][2];
    int finest;
    bool masked;
    bm_landmark *results;
} bm_gpu_landmarks;

/* For PROBE or NEAR, which clear the bins; and for TALLY and CONFIRM. */
typedef struct bm_gpu_votes {
    bm_range_probe probe;
    bm_near_search near;
    bmatch_plane features[3];
    bm_vote_bin *bins, *results;
} bm_gpu_votes;

#endif
