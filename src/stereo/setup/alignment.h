/* The stage ALIGNMENT. It is serial and small, so it runs on the host for every back end. A GPU
 * waits for it, which is why the sums of a round are a vectorised kernel. */
#ifndef BM_STEREO_SETUP_ALIGNMENT_H
#define BM_STEREO_SETUP_ALIGNMENT_H

#include "stereo/setup/job.h"

/* Doubles in the widest vector. A row of the normal equations has the six terms, the right side,
 * and a 0. */
enum { BM_EQUATION_SIZE = 8 };
static_assert(BM_MAX_LANDMARKS % BM_EQUATION_SIZE == 0, "the samples fill whole vectors");

/* The found landmarks, with all that is the same in every round. The arrays are filled up to whole
 * vectors. */
typedef struct bm_row_samples {
    int count;
    double dy[BM_MAX_LANDMARKS];
    double variance[BM_MAX_LANDMARKS];
    double basis[BM_ALIGNMENT_TERMS][BM_MAX_LANDMARKS];
    double equations[BM_MAX_LANDMARKS][BM_EQUATION_SIZE]; /* the basis and dy again, by sample */
} bm_row_samples;

typedef struct bm_row_sums {
    double system[BM_ALIGNMENT_TERMS][BM_EQUATION_SIZE];
    double explained; /* the weighted sum of the fitted offsets' squares */
} bm_row_sums;

/* Weighs each sample by its misfit to `terms`, and adds it to the sums. `slack` widens what counts
 * as an inlier. */
typedef void bm_row_summer(const bm_row_samples *samples, const double *terms, double slack,
                           bm_row_sums *sums);

bm_row_fit bm_fit_rows(bm_survey *survey, bm_row_summer *sum_rows);

#endif
