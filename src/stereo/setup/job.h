/* The set-up as every back end sees it: what is measured on a pair before it is matched.
 *
 * Exposure gives each view a gain. The rest is the survey: a sparse, cheap look at the pair that
 * needs no range. Some two hundred landmarks are searched in x and y on a small copy, and followed
 * down the pyramid. They give the vertical alignment and the warnings. Two probes add the range: a
 * coarse one of the whole scene, and a fine one for small near objects.
 *
 * The files beside this one order the stages and decide from their results, on the host. A back end
 * runs the stages, by the *_rules.h here. No stage depends on the order in which it visits pixels
 * or cells. */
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
    BM_NEAR_THE_BEST = 2,    /* a place within so many columns of the best is not the second best */
    BM_RELATED_PERCENT = 10, /* of the textured landmarks are found in views of one scene */
    BM_WITNESSES = 4,        /* of one disparity's votes get a closer look */
    BM_NEAR_GROUP = 8        /* disparities that the near probe tries at a time */
};

typedef struct bm_contrast {
    int64_t sum, count; /* of |I(x + BM_TEXTURE_REACH) - I(x)|, over sampled, unmasked pairs */
    int brightest;      /* in all rows, where deep luma is matched without a prefilter */
} bm_contrast;

/* Bits. The views are compared by their luma on the finest level. Each is compared with its own
 * first sample at full size and without its mask, as the pyramid evens out the finest patterns. */
enum { BM_VIEWS_DIFFER = 1, BM_FIRST_VARIES = 2, BM_SECOND_VARIES = 4, BM_FULL_VARIETY = 7 };

enum bm_landmark_outcome { BM_LANDMARK_FLAT, BM_LANDMARK_LOST, BM_LANDMARK_FOUND };

typedef struct bm_landmark {
    enum bm_landmark_outcome outcome;
    /* In pixels of the full image. */
    double x, y;          /* in the first view */
    double disparity, dy; /* it lies at (x - disparity, y + dy) in the second */
    double dy_variance;
    bool fits_rows;  /* an inlier of the row fit */
    bm_vector rough; /* unless flat: the move to the best place that was tried, however poor */
} bm_landmark;

/* A grid of landmarks on one level. */
typedef struct bm_landmark_search {
    int level;
    int rows; /* searched above and below */
    int across, down;
    bm_alignment expected; /* the middle of those rows, in the level's pixels */
} bm_landmark_search;

typedef struct bm_row_fit {
    enum {
        BM_ROWS_UNKNOWN, /* too few landmarks */
        BM_ROWS_ALIGNED,
        BM_ROWS_MISALIGNED,
        BM_ROWS_UNRECTIFIED
    } verdict;
    bm_alignment alignment;
    double central_offset, typical_offset, largest_offset; /* in rows */
} bm_row_fit;

/* A probe for the range. The second view may be halved at both pixel phases, as fine grain matches
 * in only one of them. The rows of cells then take the phases in turn. */
typedef struct bm_range_probe {
    int phases;
    int scale; /* pixels of the image in one of the probed planes */
    /* In the latter: */
    bm_range searched;
    bm_range rivals;  /* the disparities that a witness must beat */
    bm_range settled; /* those that need no witness; min > max for none */
    bmatch_plane votes;
} bm_range_probe;

/* What the near probe knows of the scene, in its own pixels. */
typedef struct bm_near_search {
    bm_range ordinary; /* the range without near objects */
    bmatch_plane coarse_votes;
    int coarse_scale;
} bm_near_search;

/* What a witness weighs. Even a clear match of a tall patch may be that of two like edges, and
 * that of a plain edge is never more than fair. */
enum { BM_FAIR_WEIGHT = 1, BM_CLEAR_TALL_WEIGHT = 2, BM_CONVINCING_WEIGHT = 3 };

/* The votes for one disparity. A pair is two neighbouring cells that agree. */
typedef struct bm_vote_bin {
    int64_t witnesses[BM_WITNESSES]; /* keys of some of the pairs; 0 for none */
    int pairs;
    int confirmed; /* witnesses that match both ways */
    int weight;    /* the sum of theirs */
} bm_vote_bin;

/* A pair by its first cell. The second lies below it if the pair is tall, else to its right. */
typedef struct bm_witness {
    int agreeing; /* of the first cell's neighbours: at least 1 */
    bool tall;
    int column, row;
} bm_witness;

/* The largest key is that of the pair with the most support. */
BM_SHARED int64_t bm_witness_key(bm_witness witness)
{
    return (int64_t)witness.agreeing << 33 | (int64_t)!witness.tall << 32 | witness.row << 16 |
           witness.column;
}

BM_SHARED bm_witness bm_witness_of(int64_t key)
{
    bm_witness witness = {(int)(key >> 33), !(key >> 32 & 1), (int)(key & 0xffff),
                          (int)(key >> 16 & 0xffff)};
    return witness;
}

/* Of the coarse probe that is started before the landmarks are known. */
enum bm_guess { BM_NO_GUESS, BM_GUESS_WANTED, BM_GUESS_MADE };

/* All that the set-up's stages read and write. The planes are in the back end's memory. */
typedef struct bm_survey {
    const struct bm_setup_backend *backend;
    int prefilter;
    bool coarse; /* the match leaves out level 0 */
    bm_luma_source sources[2];
    bm_contrast contrasts[2];
    int variety;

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
    bool roughly_related; /* too few were found on the top level, but more than chance agree */
    bm_landmark landmarks[BM_MAX_LANDMARKS];
    bm_row_fit fit;

    enum bm_guess guess;
    bm_range_probe probe;
    bm_near_search near;
    bm_vote_bin *bins; /* one for each disparity of probe.searched; the host can read them */
} bm_survey;

/* Each has a file of its name in cpu/ and, but for ALIGNMENT, which is serial, in cuda/. Those of
 * DESCRIBE and PROBE there start with setup_. */
enum bm_setup_stage {
    BM_SETUP_EXPOSURE,  /* sources -> contrasts */
    BM_SETUP_DESCRIBE,  /* the views' sources -> their planes */
    BM_SETUP_VARIETY,   /* sources, luma -> variety */
    BM_SETUP_LAPLACIAN, /* the views' texture words -> the sum of their bytes, as the features */
    BM_SETUP_LANDMARKS, /* search, the views' features, luma -> landmarks */
    BM_SETUP_ALIGNMENT, /* landmarks -> fit, fits_rows */
    BM_SETUP_PROBE,     /* the views' features -> probe.votes */
    BM_SETUP_NEAR,      /* the views' features, near -> probe.votes */
    BM_SETUP_TALLY,     /* probe.votes -> the bins' pairs and witnesses */
    BM_SETUP_CONFIRM,   /* the witnesses, the views' features -> the bins' confirmed and weight */
    BM_SETUP_STAGES
};

/* What runs those stages. */
typedef struct bm_setup_backend {
    int isa, threads; /* of a CPU */
    void *engine;     /* of a GPU */
    bool runs_ahead;  /* its stages go on while the host does other work */
    /* Gives a survey that has its size `scratch`, `bins`, and what bm_take_survey_planes places. */
    bmatch_status (*reserve)(bmatch_context *context, bm_survey *survey);
    /* Places the features of a view that has its source and prefilter. */
    void (*take_features)(bm_layout *layout, bm_view_planes *view);
    /* Starts a stage, after those before it. The host may read its results only after `wait`. */
    void (*run)(bm_survey *survey, int stage);
    /* For a stage's last run. Returns the first error so far; after one, all results are 0. */
    bmatch_status (*wait)(bm_survey *survey, int stage);
} bm_setup_backend;

#endif
