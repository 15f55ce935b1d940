/* Finds patches of the first view in the second, without assuming that rows correspond. */
#include <math.h>

#include "stereo/setup/survey.h"

enum {
    WANTED_LANDMARKS = 200,
    FAR_LANDMARKS = 48, /* for the costly search over much of the height */
    LEAST_SPACING = 6,
    LEAST_COMPANY = 3,
    /* Chance gives about 1 and 4. */
    AGREEING_NEIGHBOURS = 6,
    AGREEING_LANDMARKS = 12,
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

/* Searches around `expected`, and fits the rows. True if enough textured patches were found. */
static bool search_level(bm_survey *survey, int level, bm_alignment expected, int rows, int wanted)
{
    if (level < survey->finest)
        bm_survey_all_levels(survey);
    describe_level(survey, level);
    int width = survey->luma[level][0].width - BM_PATCH + 1;
    int height = survey->luma[level][0].height - BM_PATCH + 1;
    double spacing = fmax(sqrt((double)width * height / wanted), LEAST_SPACING);
    int down = bm_clamp((int)(height / spacing + 0.5), 1, wanted);
    int across = bm_clamp((int)(width / spacing + 0.5), 1, BM_MAX_LANDMARKS / down);
    survey->search = (bm_landmark_search){level, rows, across, down, expected};
    survey->landmark_count = across * down;
    survey->backend->run(survey, BM_SETUP_LANDMARKS);
    /* A later search overwrites the planes of the guess. */
    survey->guess = survey->guess == BM_GUESS_WANTED ? BM_GUESS_MADE : BM_NO_GUESS;
    if (survey->guess == BM_GUESS_MADE)
        bm_guess_coarse_probe(survey);
    survey->backend->wait(survey, BM_SETUP_LANDMARKS);

    survey->textured_count = survey->found_count = 0;
    for (int i = 0; i < survey->landmark_count; i++) {
        survey->textured_count += survey->landmarks[i].outcome != BM_LANDMARK_FLAT;
        survey->found_count += survey->landmarks[i].outcome == BM_LANDMARK_FOUND;
    }
    survey->backend->run(survey, BM_SETUP_ALIGNMENT);
    return survey->found_count > 0 &&
           100 * survey->found_count >= ENOUGH_FOUND_PERCENT * survey->textured_count;
}

static bool search_near(bm_survey *survey, int level, bm_alignment expected)
{
    int rows = bm_divide_up(bm_usual_rows(survey), 1 << level);
    return search_level(survey, level, expected, rows, WANTED_LANDMARKS);
}

static bool agree_along_row(const bm_landmark *a, const bm_landmark *b)
{
    return a->outcome != BM_LANDMARK_FLAT && b->outcome != BM_LANDMARK_FLAT && a->rough.y == 0 &&
           b->rough.y == 0 && bm_abs(a->rough.x - b->rough.x) <= 1;
}

/* In a dark view, noise spoils nearly every landmark; but their best places still agree more often
 * than by chance, either with a neighbour's or all over one surface. */
static bool agree_roughly(const bm_survey *survey)
{
    const bm_landmark *landmarks = survey->landmarks;
    const int across = survey->search.across;
    int neighbours = 0;
    int most_alike = 0;
    for (int n = 0; n < survey->landmark_count; n++) {
        neighbours += n % across > 0 && agree_along_row(&landmarks[n], &landmarks[n - 1]);
        neighbours += n >= across && agree_along_row(&landmarks[n], &landmarks[n - across]);
        int alike = 0;
        for (int i = 0; i < survey->landmark_count; i++)
            alike += agree_along_row(&landmarks[n], &landmarks[i]);
        most_alike = bm_max(most_alike, alike);
    }
    return neighbours >= AGREEING_NEIGHBOURS || most_alike >= AGREEING_LANDMARKS;
}

/* The dy that the most landmarks share, within the usual rows. False if too few do. */
static bool find_common_dy(const bm_survey *survey, double *dy)
{
    const bm_landmark *landmarks = survey->landmarks;
    int most = 0;
    for (int n = 0; n < survey->landmark_count; n++) {
        int company = 0;
        for (int i = 0; landmarks[n].outcome == BM_LANDMARK_FOUND && i < survey->landmark_count;
             i++)
            company += landmarks[i].outcome == BM_LANDMARK_FOUND &&
                       fabs(landmarks[i].dy - landmarks[n].dy) <= bm_usual_rows(survey) / 2.0;
        *dy = company > most ? landmarks[n].dy : *dy;
        most = bm_max(most, company);
    }
    return most >= LEAST_COMPANY;
}

/* Where the fit leaves the rows that were searched, or rests on the few landmarks of a far search,
 * a search around it finds the rest. */
static void search_around_fit(bm_survey *survey)
{
    const int level = survey->search.level;
    search_near(survey, level, bm_alignment_at_level(survey, level));
}

static bool search_usual_rows(bm_survey *survey, int level)
{
    if (!search_near(survey, level, (bm_alignment){{0}}))
        return false;
    if (survey->fit.verdict == BM_ROWS_MISALIGNED &&
        survey->fit.largest_offset > bm_usual_rows(survey))
        search_around_fit(survey);
    return true;
}

static bool search_far_rows(bm_survey *survey, int level)
{
    int rows = survey->luma[level][0].height / 4;
    bool enough = search_level(survey, level, (bm_alignment){{0}}, rows, FAR_LANDMARKS);
    if (enough && survey->fit.verdict == BM_ROWS_MISALIGNED)
        search_around_fit(survey);
    if (enough && survey->fit.verdict != BM_ROWS_UNKNOWN)
        return true;

    /* A scene with little to find gives too few landmarks for a fit, but may still show where. */
    double dy = 0;
    if (!find_common_dy(survey, &dy) || fabs(dy) <= bm_usual_rows(survey) / 2.0)
        return false;
    search_near(survey, level, (bm_alignment){{(int)(dy * 1024 / (1 << level))}});
    return survey->fit.verdict != BM_ROWS_UNKNOWN;
}

/* A search of the usual rows fails if the views are hand-held, or if fine grain leaves nothing to
 * match on a small copy. So it is tried again far above and below, and on larger copies. A far
 * search also tells unrectified views from unrelated ones. If all fail, the best of the usual
 * searches stands. */
void bm_find_landmarks(bm_survey *survey)
{
    survey->landmark_count = survey->textured_count = survey->found_count = 0;
    survey->roughly_related = false;
    survey->fit = (bm_row_fit){.verdict = BM_ROWS_UNKNOWN};
    if (bm_min(survey->width, survey->height) < BM_FITTED_PATCH)
        return;
    int best_level = survey->top;
    int most_found = 0;
    for (int level = survey->top; level >= 0; level--) {
        if (search_usual_rows(survey, level))
            return;
        best_level = survey->found_count > most_found ? level : best_level;
        most_found = bm_max(most_found, survey->found_count);
        if (level < survey->top)
            continue;
        survey->roughly_related = agree_roughly(survey);
        if (search_far_rows(survey, level) && survey->fit.verdict == BM_ROWS_MISALIGNED)
            return;
    }
    for (int level = survey->top; level >= survey->finest; level--)
        if (search_far_rows(survey, level))
            return;
    search_usual_rows(survey, best_level);
}
