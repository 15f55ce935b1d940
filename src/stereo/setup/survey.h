/* The parts of the survey: see job.h. */
#ifndef BM_STEREO_SETUP_SURVEY_H
#define BM_STEREO_SETUP_SURVEY_H

#include "base/context.h"
#include "stereo/setup/job.h"

enum { BM_LEAST_REACH = 128 }; /* of the search for the range, in however narrow a view */

/* For a back end's `reserve`: the pyramid and the workspace. */
void bm_take_survey_planes(bm_survey *survey, bm_layout *layout);

/* Reserves the memory, and builds the pyramid. */
bmatch_status bm_begin_survey(bmatch_context *context, bm_survey *survey,
                              const bm_setup_backend *backend, const bm_luma_source sources[2]);

/* Makes the levels below `finest` too. */
void bm_survey_all_levels(bm_survey *survey);

/* A level of the pyramid as the source of a description. */
bm_luma_source bm_survey_source(const bm_survey *survey, int level, int view);

/* Lays out the features of `view->source`. */
void bm_take_survey_features(const bm_survey *survey, bm_layout *layout, bm_view_planes *view,
                             int prefilter);

/* Runs the describing stage on the survey's first `count` views. */
void bm_describe_views(bm_survey *survey, int count);

/* Also fits the rows to them. */
void bm_find_landmarks(bm_survey *survey);

static inline bool bm_too_few_found(const bm_survey *survey)
{
    return 100 * survey->found_count < BM_RELATED_PERCENT * survey->textured_count;
}

/* The vertical offset that a rig may have: the first search for landmarks goes so far. */
static inline int bm_usual_rows(const bm_survey *survey) { return bm_max(8, survey->width / 128); }

/* The largest that counts as a misalignment, not as a lack of rectification. */
static inline int bm_correctable_rows(const bm_survey *survey)
{
    return bm_max(bm_usual_rows(survey), bm_divide_up(survey->height, 10));
}

/* The fit's alignment in the pixels of a level. */
bm_alignment bm_alignment_at_level(const bm_survey *survey, int level);

/* What the landmarks and the coarse probe have seen. All is 0 without that probe. */
typedef struct bm_scene {
    bm_range extent;  /* of the disparities; min > max for none */
    bool has_surface; /* a patch of cells matches beyond chance, however small a part of the view */
    bool has_negative; /* something lies behind disparity 0, be it too little for the extent */
} bm_scene;

/* Each leaves its evidence in the survey's bins. The near probe follows the coarse one, and goes
 * from the end of `ordinary` to `nearest`; it is false if there is nothing for it to search. */
void bm_run_coarse_probe(bm_survey *survey, bool parallel, bm_range settled);
bool bm_run_near_probe(bm_survey *survey, bm_range ordinary, int nearest);

/* Starts the coarse probe while the landmarks are still being searched for, on the guess that they
 * will show an ordinary pair. If they do, bm_run_coarse_probe need only wait for it. */
void bm_guess_coarse_probe(bm_survey *survey);

/* How far the coarse probe goes on the side where the scene lies: half the width. */
static inline int bm_probed_reach(const bm_survey *survey)
{
    return bm_min(bm_max(survey->width / 2, BM_LEAST_REACH), BM_MAX_RANGE_LENGTH / 3);
}

/* With parallel cameras, it goes only an eighth of that beyond infinity. */
static inline bm_range bm_probed_range(const bm_survey *survey, bool parallel)
{
    const int reach = bm_probed_reach(survey);
    return (bm_range){parallel ? -reach / 8 : -reach, reach};
}

/* Neither probe searches more disparities than this. */
static inline int bm_most_bins(const bm_survey *survey)
{
    return survey->width + 4 * BM_LEAST_REACH;
}

bm_scene bm_probe_scene(bm_survey *survey);
/* An `exhaustive` match tries each disparity at every pixel, so its time grows with the range. */
bm_range bm_find_range(bm_survey *survey, const bm_scene *scene, bool exhaustive);

/* Widens the extent to include a disparity. */
static inline void bm_include(bm_range *extent, int disparity)
{
    extent->min = bm_min(extent->min, disparity);
    extent->max = bm_max(extent->max, disparity);
}

/* How many landmarks that fit the rows have a disparity from `least` to `most`. */
int bm_count_landmarks(const bm_survey *survey, double least, double most);

typedef enum bm_view_order {
    BM_ORDER_PLAUSIBLE,
    BM_ORDER_NEGATIVE, /* swapped, or converged: only the sign of the disparities tells */
    BM_ORDER_REVERSED  /* the ground recedes toward the bottom */
} bm_view_order;

bm_view_order bm_judge_order(const bm_survey *survey, const bm_scene *scene);

/* Of many textured ones. The views may be unrelated, or show little but noise. */
bool bm_few_landmarks_found(const bm_survey *survey);

/* Warns of what is wrong with the pair. `given` is the range of the options. */
void bm_diagnose_pair(bmatch_context *context, const bm_survey *survey, const bm_scene *scene,
                      bm_range given);

#endif
