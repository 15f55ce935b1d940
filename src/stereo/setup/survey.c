/* The survey's memory and pyramid. */
#include "stereo/setup/survey.h"

#include "base/tiles.h"

enum { FINEST_WIDTH = 1600, TOP_WIDTH = 320, LEAST_TOP_HEIGHT = 24 };

void bm_take_survey_features(bm_layout *layout, bm_view_planes *view, int prefilter)
{
    int width = view->source.image.width;
    int height = view->source.image.height;
    view->prefilter = prefilter;
    bm_take_features(layout, view, width, height, 0);
    view->usable = bm_take_plane(layout, BMATCH_U8, width, height, BM_FEATURE_PAD_X, 0);
}

static void take_level(bm_survey *survey, bm_layout *layout, int level)
{
    for (int view = 0; view < 2; view++)
        survey->luma[level][view] =
            bm_take_plane(layout, BMATCH_U16, bm_at_level(survey->width, level),
                          bm_at_level(survey->height, level), 0, 0);
}

/* What ordinary pairs touch comes first, and close together: the rest then costs no page. */
static void lay_out(void *argument, bm_layout *layout)
{
    bm_survey *survey = argument;
    bm_range widest = {-survey->width, survey->width};
    size_t describing = bm_describe_scratch(survey->width);
    size_t probing = bm_probe_scratch(survey->width, widest) + bm_patch_scratch(survey->width);
    survey->scratch_per_thread = describing > probing ? describing : probing;
    survey->scratch = bm_take(layout, survey->scratch_per_thread * (uint64_t)survey->threads);
    for (int level = survey->top; level >= survey->finest; level--)
        take_level(survey, layout, level);

    /* The largest use: two views' texture at full size. The range's planes fit in it too. */
    survey->workspace = bm_take(layout, 0);
    bm_view_planes largest = {.source = survey->sources[0]};
    for (int view = 0; view < 2; view++)
        bm_take_survey_features(layout, &largest, BM_TEXTURE);
    bm_take_survey_features(layout, &largest, BM_SOBEL);
    for (int level = survey->finest - 1; level >= 0; level--)
        take_level(survey, layout, level);
}

typedef struct description {
    const bm_survey *survey;
    const bm_view_planes *views;
    int count;
} description;

static void describe_strip(void *argument, int tile, int worker)
{
    const description *job = argument;
    job->survey->kernels->describe(&job->views[tile % job->count], tile / job->count,
                                   bm_survey_scratch(job->survey, worker));
}

void bm_describe_views(const bm_survey *survey, const bm_view_planes *views, int count)
{
    description job = {survey, views, count};
    int strips = bm_divide_up(views[0].source.image.height, BM_DESCRIBED_ROWS);
    bm_run_tiles(survey->threads, count * strips, describe_strip, &job);
}

bm_luma_source bm_survey_source(const bm_survey *survey, int level, int view)
{
    return (bm_luma_source){.image = survey->luma[level][view],
                            .masked = survey->sources[view].masked,
                            .gain = survey->sources[view].gain};
}

/* Makes level + 1 if there is one, and with `keep` a copy of the full image. */
static void halve(const bm_survey *survey, int level, bool keep)
{
    bm_view_planes views[2];
    for (int i = 0; i < 2; i++) {
        views[i] = (bm_view_planes){.source = level ? bm_survey_source(survey, level, i)
                                                    : survey->sources[i]};
        if (keep)
            views[i].luma = survey->luma[0][i];
        if (level < survey->top)
            views[i].half = survey->luma[level + 1][i];
    }
    bm_describe_views(survey, views, 2);
}

void bm_survey_all_levels(bm_survey *survey)
{
    if (!survey->has_all_levels)
        halve(survey, 0, true);
    survey->has_all_levels = true;
}

bmatch_status bm_begin_survey(bmatch_context *context, bm_survey *survey,
                              const bm_luma_source sources[2])
{
    survey->kernels = bm_stereo_kernels[context->resolved.isa];
    survey->threads = context->resolved.threads;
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
    BM_TRY(bm_lay_out(context, &context->scratch[BM_SCRATCH_MATCH], lay_out, survey));
    for (int level = 0; level < bm_max(survey->top, 1); level++)
        halve(survey, level, level == 0 && survey->has_all_levels);
    return BMATCH_OK;
}
