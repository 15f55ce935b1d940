/* The survey: a sparse, cheap look at a pair that needs no range. Some two hundred landmarks are
 * searched in both directions on a small copy, and followed down the pyramid. They give the
 * vertical alignment and the warnings; a probe of cells adds the range. */
#ifndef BM_STEREO_SETUP_SURVEY_H
#define BM_STEREO_SETUP_SURVEY_H

#include "base/context.h"
#include "stereo/cpu/kernels.h"

enum { BM_MAX_SURVEY_LEVELS = 8, BM_MAX_LANDMARKS = 256 };

typedef struct bm_landmark {
    enum { BM_LANDMARK_FLAT, BM_LANDMARK_LOST, BM_LANDMARK_FOUND } outcome;
    /* In pixels of the full image. */
    double x, y;            /* in the first view */
    double disparity, drop; /* it lies at (x - disparity, y + drop) in the second */
    double drop_variance;
    bool fits_rows; /* set by bm_fit_rows */
} bm_landmark;

typedef struct bm_survey {
    const bm_stereo_kernel_table *kernels;
    int threads;
    bm_luma_source sources[2];
    int width, height;

    int finest; /* the finest level in ordinary use; those below are made only on demand */
    int top;    /* where the search for landmarks starts */
    bool has_all_levels;
    bmatch_plane luma[BM_MAX_SURVEY_LEVELS][2];

    /* Room for one level's features, and for the range's probe. */
    uint8_t *workspace;
    uint8_t *scratch;
    uint64_t scratch_per_thread;

    int landmark_count, textured_count, found_count;
    bm_landmark landmarks[BM_MAX_LANDMARKS];
} bm_survey;

/* Builds the pyramid in the memory that the match on the CPU takes over. */
bmatch_status bm_begin_survey(bmatch_context *context, bm_survey *survey,
                              const bm_luma_source sources[2]);

/* Makes the levels below `finest` too. */
void bm_survey_all_levels(bm_survey *survey);

/* A level of the pyramid as the source of a description. */
bm_luma_source bm_survey_source(const bm_survey *survey, int level, int view);

/* Lays out the features of `view->source`; and runs the describing stage on `count` views. */
void bm_take_survey_features(bm_layout *layout, bm_view_planes *view, int prefilter);
void bm_describe_views(const bm_survey *survey, const bm_view_planes *views, int count);

static inline void *bm_survey_scratch(const bm_survey *survey, int worker)
{
    return survey->scratch + survey->scratch_per_thread * (uint64_t)worker;
}

void bm_find_landmarks(bm_survey *survey);

/* The largest vertical offset that counts as a misalignment, not as a lack of rectification. */
static inline int bm_correctable_rows(const bm_survey *survey)
{
    return bm_max(8, survey->width / 128);
}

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

bm_row_fit bm_fit_rows(bm_survey *survey);

bm_range bm_find_range(const bm_survey *survey, const bm_row_fit *fit);

/* How many landmarks that fit the rows have a disparity from `least` to `most`. */
int bm_count_landmarks(const bm_survey *survey, double least, double most);

/* Warns of what is wrong with the pair. `given` is the range of the options. */
void bm_diagnose_pair(bmatch_context *context, const bm_survey *survey, const bm_row_fit *fit,
                      bm_range given);

#endif
