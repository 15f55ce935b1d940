/* The planes of the two probes for the range, and the order of their stages. */
#include "stereo/pipeline.h"
#include "stereo/setup/survey.h"
#include "stereo/setup/vote_rules.h"

enum { FULL_SIZE_WIDTH = 400 }; /* up to here the coarse probe is cheap enough at full size */

/* Resampling is dear, and features that are smoothed over three rows bear this much without. */
static const double borne_offset = 0.75;

static bool needs_alignment(const bm_survey *survey, int level)
{
    return survey->fit.verdict == BM_ROWS_MISALIGNED &&
           survey->fit.typical_offset >= borne_offset * (1 << level);
}

static void describe_for_probe(bm_survey *survey, bm_layout *layout, int level)
{
    const int count = 1 + survey->probe.phases;
    for (int i = 0; i < count; i++) {
        bm_luma_source *source = &survey->views[i].source;
        source->aligned = i > 0 && needs_alignment(survey, level);
        source->alignment = bm_alignment_at_level(survey, level);
        bm_take_survey_features(survey, layout, &survey->views[i], BM_SOBEL);
    }
    bm_describe_views(survey, count);
}

/* Halves a view of the finest level, from its column `phase` on. */
static bm_luma_source halved(bm_survey *survey, bm_layout *layout, int view, int phase)
{
    bm_luma_source source = bm_survey_source(survey, survey->finest, view);
    const int width = bm_at_level(source.image.width, 1);
    if (phase == 0 && survey->finest < survey->top)
        return bm_survey_source(survey, survey->finest + 1, view);
    bmatch_plane half =
        bm_take_plane(layout, BMATCH_U16, width, bm_at_level(source.image.height, 1), 0, 0);
    source.image.data = BM_ROW(uint16_t, &source.image, 0) + phase;
    source.image.width -= phase;
    survey->views[0] = (bm_view_planes){.source = source, .half = half};
    bm_describe_views(survey, 1);
    source.image = half;
    return source;
}

static void take_votes(bm_survey *survey, bm_layout *layout, int level)
{
    survey->probe.scale = 1 << level;
    survey->probe.votes = bm_take_votes(layout, bm_at_level(survey->width, level),
                                        bm_at_level(survey->height, level), 0);
}

static void weigh_votes(bm_survey *survey)
{
    survey->backend->run(survey, BM_SETUP_TALLY);
    survey->backend->run(survey, BM_SETUP_CONFIRM);
}

static int coarse_level(const bm_survey *survey)
{
    return survey->finest + (survey->width > FULL_SIZE_WIDTH);
}

/* `settled` is in the probe's pixels. */
static void start_coarse_probe(bm_survey *survey, bool parallel, bm_range settled)
{
    const bm_range searched = bm_probed_range(survey, parallel);
    bm_range_probe *probe = &survey->probe;
    bm_layout layout = {(uintptr_t)survey->workspace, 0};
    const int level = coarse_level(survey);
    const bool halve = level > survey->finest;
    probe->phases = 1 + halve;
    take_votes(survey, &layout, level);
    bm_luma_source sources[3];
    for (int i = 0; i <= probe->phases; i++)
        sources[i] =
            halve ? halved(survey, &layout, i > 0, i == 2) : bm_survey_source(survey, level, i);
    for (int i = 0; i <= probe->phases; i++)
        survey->views[i] = (bm_view_planes){.source = sources[i]};
    describe_for_probe(survey, &layout, level);

    const int width = sources[0].image.width;
    probe->searched = (bm_range){searched.min / probe->scale, searched.max / probe->scale};
    probe->rivals = (bm_range){-width, width};
    probe->settled = settled;
    survey->backend->run(survey, BM_SETUP_PROBE);
    weigh_votes(survey);
}

/* Nothing is settled yet, so every witness is checked. */
void bm_guess_coarse_probe(bm_survey *survey)
{
    start_coarse_probe(survey, true, (bm_range){1, 0});
}

void bm_run_coarse_probe(bm_survey *survey, bool parallel, bm_range settled)
{
    bm_range_probe *probe = &survey->probe;
    const int level = coarse_level(survey);
    settled = (bm_range){-(-settled.min >> level), settled.max >> level};
    if (survey->guess != BM_GUESS_MADE || !parallel || needs_alignment(survey, level))
        start_coarse_probe(survey, parallel, settled);
    survey->backend->wait(survey, BM_SETUP_CONFIRM);

    /* What a guess has checked needlessly must not count. */
    probe->settled = settled;
    for (int i = 0; i < bm_range_length(probe->searched); i++)
        if (!bm_needs_witnesses(probe, probe->searched.min + i))
            survey->bins[i].confirmed = survey->bins[i].weight = 0;
}

/* At the size of the match, unless that is over twice the survey's. */
bool bm_run_near_probe(bm_survey *survey, bm_range ordinary, int nearest)
{
    bm_range_probe *probe = &survey->probe;
    const int level = bm_max(survey->finest - 1, survey->coarse);
    const int last = bm_min(nearest, survey->width) >> level;
    ordinary = (bm_range){ordinary.min >> level, ordinary.max >> level};
    if (1 << level >= probe->scale || last <= ordinary.max)
        return false;
    survey->near = (bm_near_search){ordinary, probe->votes, probe->scale >> level};

    /* The coarse votes come first in the workspace, and stay. */
    bm_layout layout = {(uintptr_t)survey->workspace, 0};
    take_votes(survey, &layout, survey->finest + probe->phases - 1);
    take_votes(survey, &layout, level);
    probe->phases = 1;
    for (int i = 0; i < 2; i++) {
        bm_luma_source source = level || survey->has_all_levels ? bm_survey_source(survey, level, i)
                                                                : survey->sources[i];
        /* At the match's gain, strong texture is clipped to its signs, which repeat by chance. */
        source.gain /= 2;
        survey->views[i] = (bm_view_planes){.source = source};
    }
    describe_for_probe(survey, &layout, level);

    probe->searched = (bm_range){ordinary.max + 1,
                                 ordinary.max + bm_round_up(last - ordinary.max, BM_NEAR_GROUP)};
    probe->rivals = (bm_range){ordinary.min, probe->searched.max};
    probe->settled = ordinary;
    survey->backend->run(survey, BM_SETUP_NEAR);
    weigh_votes(survey);
    survey->backend->wait(survey, BM_SETUP_CONFIRM);
    return true;
}
