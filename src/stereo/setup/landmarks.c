/* Finds patches of the first view in the second, without assuming that rows correspond. */
#include <math.h>

#include "stereo/setup/survey.h"

enum {
    WANTED_LANDMARKS = 200,
    FAR_LANDMARKS = 48, /* for the costly search over much of the height */
    LEAST_SPACING = 6,
    ENOUGH_FOUND_PERCENT = 20 /* of the textured patches */
};

static void describe_level(bm_survey *survey, int level)
{
    bm_layout layout = {(uintptr_t)survey->workspace, 0};
    for (int i = 0; i < 2; i++) {
        survey->views[i] = (bm_view_planes){.source = bm_survey_source(survey, level, i)};
        bm_take_survey_features(survey, &layout, &survey->views[i], BM_TEXTURE);
    }
    bm_describe_views(survey, 2);
    survey->backend->run(survey, BM_SETUP_LAPLACIAN);
}

/* True if enough of the textured patches were found. */
static bool search_level(bm_survey *survey, int level, int rows, int wanted)
{
    if (level < survey->finest)
        bm_survey_all_levels(survey);
    describe_level(survey, level);
    int width = survey->luma[level][0].width - BM_PATCH + 1;
    int height = survey->luma[level][0].height - BM_PATCH + 1;
    double spacing = fmax(sqrt((double)width * height / wanted), LEAST_SPACING);
    int down = bm_clamp((int)(height / spacing + 0.5), 1, wanted);
    int across = bm_clamp((int)(width / spacing + 0.5), 1, BM_MAX_LANDMARKS / down);
    survey->search = (bm_landmark_search){level, rows, across, down};
    survey->landmark_count = across * down;
    survey->backend->run(survey, BM_SETUP_LANDMARKS);

    survey->textured_count = survey->found_count = 0;
    for (int i = 0; i < survey->landmark_count; i++) {
        survey->textured_count += survey->landmarks[i].outcome != BM_LANDMARK_FLAT;
        survey->found_count += survey->landmarks[i].outcome == BM_LANDMARK_FOUND;
    }
    return survey->found_count > 0 &&
           100 * survey->found_count >= ENOUGH_FOUND_PERCENT * survey->textured_count;
}

static int near_rows(const bm_survey *survey, int level)
{
    return bm_divide_up(bm_correctable_rows(survey), 1 << level);
}

/* Fine grain may leave nothing to match on a small copy, so a search that fails is tried again on
 * larger ones; and then far above and below, to tell unrectified views from unrelated ones. If
 * that fails too, the best of the ordinary searches stands. */
void bm_find_landmarks(bm_survey *survey)
{
    survey->landmark_count = survey->textured_count = survey->found_count = 0;
    if (bm_min(survey->width, survey->height) < BM_FITTED_PATCH)
        return;
    int best_level = survey->top;
    int most_found = 0;
    for (int level = survey->top; level >= 0; level--) {
        if (search_level(survey, level, near_rows(survey, level), WANTED_LANDMARKS))
            return;
        best_level = survey->found_count > most_found ? level : best_level;
        most_found = bm_max(most_found, survey->found_count);
    }
    for (int level = survey->top; level >= survey->finest; level--)
        if (search_level(survey, level, survey->luma[level][0].height / 4, FAR_LANDMARKS))
            return;
    search_level(survey, best_level, near_rows(survey, best_level), WANTED_LANDMARKS);
}
