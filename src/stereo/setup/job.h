/* The set-up as every back end sees it: what is measured on a pair before it is matched.
 *
 * Exposure gives each view a gain. The rest is the survey: a sparse, cheap look at the pair that
 * needs no range. Some two hundred landmarks are searched in x and y on a small copy, and followed
 * down the pyramid. They give the vertical alignment and the warnings; a probe adds the range.
 * The files beside this one order the stages and decide from their results. */
#ifndef BM_STEREO_SETUP_JOB_H
#define BM_STEREO_SETUP_JOB_H

#include "stereo/rules.h"

enum {
    BM_MAX_SURVEY_LEVELS = 8,
    BM_MAX_LANDMARKS = 256,
    BM_PATCH = 8,         /* the side of a patch that is searched for */
    BM_FITTED_PATCH = 16, /* and of one whose shift Lucas-Kanade refines */
    BM_PATCH_COST_BIAS =
        4, /* added to the best cost in a ratio test, so that 0 does not always pass */
    BM_RELATED_PERCENT = 10 /* of the textured landmarks are found in views of one scene */
};

/* Of a view's sampled rows. */
typedef struct bm_contrast {
    int64_t sum, count; /* of |I(x + BM_TEXTURE_REACH) - I(x)|, over unmasked pairs */
    int bits_in_use;    /* the OR of all samples, where deep luma is matched without a prefilter */
} bm_contrast;

typedef struct bm_landmark {
    enum { BM_LANDMARK_FLAT, BM_LANDMARK_LOST, BM_LANDMARK_FOUND } outcome;
    /* In pixels of the full image. */
    double x, y;          /* in the first view */
    double disparity, dy; /* it lies at (x - disparity, y + dy) in the second */
    double dy_variance;
    bool fits_rows; /* an inlier of the row fit */
} bm_landmark;

/* A grid of landmarks on one level. */
typedef struct bm_landmark_search {
    int level;
    int rows; /* searched above and below */
    int across, down;
} bm_landmark_search;

typedef struct bm_row_fit {
    enum {
        BM_ROWS_UNKNOWN, /* too few landmarks */
        BM_ROWS_ALIGNED,
        BM_ROWS_MISALIGNED,
        BM_ROWS_UNRECTIFIED
    } verdict;
    bm_alignment alignment;
    double central_offset, largest_offset; /* in rows */
} bm_row_fit;

/* The probe for the range. The second view may be halved at both pixel phases, as fine grain
 * matches in only one of them. */
typedef struct bm_range_probe {
    int phases;
    int scale;             /* pixels of the image in one of the probed planes */
    bm_range searched;     /* in the latter */
    bmatch_plane votes[2]; /* by phase */
} bm_range_probe;

/* All that the set-up's stages read and write. */
typedef struct bm_survey {
    const struct bm_setup_backend *backend;
    int prefilter;
    bm_luma_source sources[2];
    bm_contrast contrasts[2];

    int width, height;
    int finest; /* the finest level in ordinary use; those below are made only on demand */
    int top;    /* where the search for landmarks starts */
    bool has_all_levels;
    bmatch_plane luma[BM_MAX_SURVEY_LEVELS][2];

    /* The first view, then the second or each phase of it. Their planes lie in `workspace`. */
    bm_view_planes views[3];
    int view_count;
    uint8_t *workspace;
    uint8_t *scratch; /* the back end's */

    bm_landmark_search search;
    int landmark_count, textured_count, found_count;
    bm_landmark landmarks[BM_MAX_LANDMARKS];
    bm_row_fit fit;

    bm_range_probe probe;
    bm_range extent; /* of the disparities seen so far; min > max for none */
} bm_survey;

/* Each has a file of its name in cpu/. */
enum bm_setup_stage {
    BM_SETUP_EXPOSURE,  /* sources, cut to their sampled rows -> contrasts */
    BM_SETUP_DESCRIBE,  /* the views' sources -> their planes */
    BM_SETUP_LAPLACIAN, /* the views' texture words -> the sum of their bytes, as the features */
    BM_SETUP_LANDMARKS, /* search, the views' features, luma -> landmarks */
    BM_SETUP_ALIGNMENT, /* landmarks -> fit, fits_rows */
    BM_SETUP_PROBE,     /* the views' features -> probe.votes */
    BM_SETUP_RANGE,     /* probe.votes, the views' features, extent -> a wider extent */
    BM_SETUP_STAGES
};

/* What runs those stages. Their results are there when `run` returns. */
typedef struct bm_setup_backend {
    int isa, threads;
    /* Places `features` and `usable` of a view that has its source and prefilter. */
    void (*take_features)(bm_layout *layout, bm_view_planes *view);
    uint64_t (*scratch_bytes)(const bm_survey *survey);
    void (*run)(bm_survey *survey, int stage);
} bm_setup_backend;

#endif
