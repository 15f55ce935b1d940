/* The CPU's stereo kernels, and what their callers must know: tiles, padding, private buffers. */
#ifndef BM_STEREO_CPU_KERNELS_H
#define BM_STEREO_CPU_KERNELS_H

#include "stereo/pull_rules.h"
#include "stereo/setup/alignment.h"
#include "stereo/setup/landmark_rules.h"
#include "stereo/setup/vote_rules.h"
#include "stereo/sgm_rules.h"

enum {
    BM_DESCRIBED_ROWS = 32, /* of a strip of the describing stage; even */
    BM_STRIP_ROWS = 8,      /* of the stages after the match, which have no apron to pay for */
    BM_LINE = 64,           /* lanes across an SGM tile, whatever the vector's width */
    /* Around feature, usable and guide planes. A line may start anywhere inside it. */
    BM_FEATURE_PAD_X = 2 * BM_LINE,
    BM_FEATURE_PAD_Y = BM_LINE + 2,
    BM_GUIDE_PADDING = BM_SGM_APRON + 1
};

/* Each gets a private buffer of the size that its stage's function below gives. */
typedef void bm_stereo_kernel(const bm_stereo_level *level, int tile, void *scratch);
typedef void bm_setup_kernel(bm_survey *survey, int tile, void *scratch);

typedef struct bm_stereo_kernel_table {
    bm_stereo_kernel *stages[BM_STEREO_STAGES]; /* but for FACETS */
    bm_setup_kernel *setup_stages[BM_SETUP_STAGES];
    /* Looks for a patch of planes[0] in planes[1]. */
    bm_patch_match (*find_patch)(const bmatch_plane planes[2], const bm_patch_search *search,
                                 void *scratch);
    /* Compares the BM_FITTED_PATCH pixels square around the centres in two U16 planes. */
    bm_patch_shift (*fit_patch)(const bmatch_plane luma[2], const bm_vector centres[2],
                                bool masked);
    bm_row_summer *sum_rows;
} bm_stereo_kernel_table;

extern const bm_stereo_kernel_table *const bm_stereo_kernels[BM_ISA_COUNT];

/* The set-up's scalar kernels. They reach the vectorised ones through the table. */
bm_setup_kernel bm_setup_exposure, bm_setup_variety, bm_setup_laplacian, bm_setup_landmarks,
    bm_setup_alignment, bm_setup_tally;

static inline const bm_stereo_kernel_table *bm_survey_kernels(const bm_survey *survey)
{
    return bm_stereo_kernels[survey->backend->isa];
}

/* A texture word takes two planes, with a difference in each nibble. */
static inline int bm_stored_planes(int prefilter) { return prefilter == BM_TEXTURE ? 2 : 1; }

/* Places the feature planes of a view that has its prefilter, one behind the other. */
static inline void bm_take_features(bm_layout *layout, bm_view_planes *view, int width, int height,
                                    int pad_y)
{
    uint64_t start = layout->used;
    view->features = bm_take_plane(layout, BMATCH_U8, width, height, BM_FEATURE_PAD_X, pad_y);
    view->plane_step = (ptrdiff_t)(layout->used - start);
    bm_take(layout, (uint64_t)view->plane_step * (uint64_t)(bm_stored_planes(view->prefilter) - 1));
}

/* ---- Private buffers ---- */

/* Bytes of a row of `pixels` of `size` bytes, with room for whole vectors at both ends. */
static inline int bm_scratch_row(int pixels, int size)
{
    return bm_round_up(pixels * size, BM_ALIGNMENT) + 4 * BM_ALIGNMENT;
}

enum { BM_BLUR_ROWS = 4 }; /* three as they were loaded, and their blur down the columns */

static inline size_t bm_describe_scratch(int width)
{
    return (size_t)bm_scratch_row(width, 2) *
           (BM_DESCRIBED_ROWS + 2 * BM_TEXTURE_REACH + BM_BLUR_ROWS);
}

/* A spare row, those of the first view, and those of the second at twice their size. */
static inline size_t bm_probe_scratch(int width, bm_range range)
{
    return (size_t)bm_scratch_row(width + bm_range_length(range), 1) *
           (1 + 3 * BM_PROBE_CELL_HEIGHT);
}

static inline size_t bm_patch_scratch(int width) { return (size_t)bm_scratch_row(width, 4) * 2; }

static inline size_t bm_near_scratch(int width)
{
    return (size_t)bm_scratch_row(width + BM_ALIGNMENT, BM_PROBE_CELL_HEIGHT) * 4;
}

/* Of the other stages after the match. */
static inline size_t bm_row_stage_scratch(int width)
{
    return (size_t)bm_scratch_row(width, 2) * 8;
}

#endif
