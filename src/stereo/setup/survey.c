/* The survey's memory and pyramid. */
#include "stereo/setup/survey.h"

#include "stereo/pipeline.h"

enum { FINEST_WIDTH = 1600, TOP_WIDTH = 320, LEAST_TOP_HEIGHT = 24 };

void bm_take_survey_features(const bm_survey *survey, bm_layout *layout, bm_view_planes *view,
                             int prefilter)
{
    view->prefilter = prefilter;
    survey->backend->take_features(layout, view);
}

static void take_level(bm_survey *survey, bm_layout *layout, int level)
{
    for (int view = 0; view < 2; view++)
        survey->luma[level][view] =
            bm_take_plane(layout, BMATCH_U16, bm_at_level(survey->width, level),
                          bm_at_level(survey->height, level), 0, 0);
}

/* Room for either of its uses. The landmarks take two views' texture. The probes take at most two
 * planes of votes, two views' gradients, and three halved views with theirs. */
static void take_workspace(bm_survey *survey, bm_layout *layout)
{
    survey->workspace = bm_take(layout, 0);
    bm_layout probes = *layout;
    bm_view_planes view = {.source = survey->sources[0]};
    for (int i = 0; i < 2; i++) {
        bm_take_survey_features(survey, layout, &view, BM_TEXTURE);
        bm_take_survey_features(survey, &probes, &view, BM_SOBEL);
        bm_take_votes(&probes, survey->width, survey->height, 0);
    }
    for (int i = 0; i < 3; i++) {
        view.source.image = bm_take_plane(&probes, BMATCH_U16, bm_at_level(survey->width, 1),
                                          bm_at_level(survey->height, 1), 0, 0);
        bm_take_survey_features(survey, &probes, &view, BM_SOBEL);
    }
    if (probes.used > layout->used)
        layout->used = probes.used;
}

/* What ordinary pairs touch comes first, and close together: the rest then costs no page. */
void bm_take_survey_planes(bm_survey *survey, bm_layout *layout)
{
    for (int level = survey->top; level >= survey->finest; level--)
        take_level(survey, layout, level);
    take_workspace(survey, layout);
    for (int level = survey->finest - 1; level >= 0; level--)
        take_level(survey, layout, level);
}

void bm_describe_views(bm_survey *survey, int count)
{
    survey->view_count = count;
    survey->backend->run(survey, BM_SETUP_DESCRIBE);
}

bm_luma_source bm_survey_source(const bm_survey *survey, int level, int view)
{
    return (bm_luma_source){.image = survey->luma[level][view],
                            .masked = survey->sources[view].masked,
                            .gain = survey->sources[view].gain};
}

/* Makes level + 1 if there is one, and with `keep` a copy of the full image. */
static void halve(bm_survey *survey, int level, bool keep)
{
    bm_view_planes *views = survey->views;
    for (int i = 0; i < 2; i++) {
        views[i] = (bm_view_planes){.source = level ? bm_survey_source(survey, level, i)
                                                    : survey->sources[i]};
        if (keep)
            views[i].luma = survey->luma[0][i];
        if (level < survey->top)
            views[i].half = survey->luma[level + 1][i];
    }
    bm_describe_views(survey, 2);
}

void bm_survey_all_levels(bm_survey *survey)
{
    if (!survey->has_all_levels)
        halve(survey, 0, true);
    survey->has_all_levels = true;
}

bmatch_status bm_begin_survey(bmatch_context *context, bm_survey *survey,
                              const bm_setup_backend *backend, const bm_luma_source sources[2])
{
    survey->backend = backend;
    survey->sources[0] = sources[0];
    survey->sources[1] = sources[1];
    survey->width = sources[0].image.width;
    survey->height = sources[0].image.height;
    survey->finest = survey->top = 0;
    while (bm_at_level(survey->width, survey->top) > TOP_WIDTH &&
           bm_at_level(survey->height, survey->top + 1) >= LEAST_TOP_HEIGHT) {
        survey->finest += bm_at_level(survey->width, survey->top) > FINEST_WIDTH;
        survey->top++;
    }
    survey->has_all_levels = survey->finest == 0;
    BM_TRY(backend->reserve(context, survey));
    for (int level = 0; level < bm_max(survey->top, 1); level++)
        halve(survey, level, level == 0 && survey->has_all_levels);
    return BMATCH_OK;
}
