/* The parts of the survey: see job.h. */
#ifndef BM_STEREO_SETUP_SURVEY_H
#define BM_STEREO_SETUP_SURVEY_H

#include "base/context.h"
#include "stereo/setup/job.h"

/* Builds the pyramid in the memory that the match on the CPU takes over. */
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

void bm_find_landmarks(bm_survey *survey);

static inline bool bm_too_few_found(const bm_survey *survey)
{
    return 100 * survey->found_count < BM_RELATED_PERCENT * survey->textured_count;
}

/* The largest vertical offset that counts as a misalignment, not as a lack of rectification. */
static inline int bm_correctable_rows(const bm_survey *survey)
{
    return bm_max(8, survey->width / 128);
}

/* The work of the stage ALIGNMENT, which is serial. */
bm_row_fit bm_fit_rows(bm_survey *survey);

bm_range bm_find_range(bm_survey *survey);

/* Widens the extent to include a disparity. */
static inline void bm_include(bm_range *extent, int disparity)
{
    extent->min = bm_min(extent->min, disparity);
    extent->max = bm_max(extent->max, disparity);
}

/* How many landmarks that fit the rows have a disparity from `least` to `most`. */
int bm_count_landmarks(const bm_survey *survey, double least, double most);

/* Warns of what is wrong with the pair. `given` is the range of the options. */
void bm_diagnose_pair(bmatch_context *context, const bm_survey *survey, bm_range given);

#endif
