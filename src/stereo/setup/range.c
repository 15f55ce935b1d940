/* The automatic range: from a dense probe at half size, so that a small near object counts, and
 * from the landmarks. */
#include <math.h>

#include "stereo/pipeline.h"
#include "stereo/setup/survey.h"

enum {
    FULL_SIZE_WIDTH = 400, /* up to here the probe is cheap enough at full size */
    LEAST_REACH = 128,
    LEAST_POSITIVE_LANDMARKS = 8, /* show that the views are in their usual order */
    LEAST_COMPANY = 3,            /* landmarks of about one disparity */
    SLACK_PERCENT = 20,           /* of the extent, added at both ends */
    KITTI_PNG_MAX = 255
};

static bm_luma_source probed_source(const bm_survey *survey, int index)
{
    bm_luma_source source = bm_survey_source(survey, survey->finest, index > 0);
    if (index > 0 && survey->fit.verdict == BM_ROWS_MISALIGNED) {
        source.aligned = true;
        for (int i = 0; i < BM_ALIGNMENT_TERMS; i++)
            source.alignment.terms[i] = survey->fit.alignment.terms[i] / (1 << survey->finest);
    }
    return source;
}

static void halve_views(bm_survey *survey, bm_layout *layout)
{
    bm_view_planes *views = survey->views;
    for (int i = 0; i < 3; i++) {
        bmatch_plane *image = &views[i].source.image;
        image->data = BM_ROW(uint16_t, image, 0) + (i == 2);
        image->width--;
        views[i].half = bm_take_plane(layout, BMATCH_U16, (image->width + 1) / 2,
                                      (image->height + 1) / 2, 0, 0);
    }
    bm_describe_views(survey, 3);
    for (int i = 0; i < 3; i++) {
        bm_luma_source source = views[i].source;
        source.image = views[i].half;
        source.aligned = false;
        views[i] = (bm_view_planes){.source = source};
    }
}

/* Half the width on the side where the landmarks lie; on the other, an eighth of that. */
static bm_range search_bounds(const bm_survey *survey)
{
    int reach = bm_min(bm_max(survey->width / 2, LEAST_REACH), BM_MAX_RANGE_LENGTH / 3);
    bm_range bounds = {-reach, reach};
    if (bm_count_landmarks(survey, -1, INFINITY) >= LEAST_POSITIVE_LANDMARKS &&
        survey->extent.min > -reach / 16)
        bounds.min = -reach / 8;
    return (bm_range){bounds.min / survey->probe.scale, bounds.max / survey->probe.scale};
}

static void run_probe(bm_survey *survey)
{
    bm_range_probe *probe = &survey->probe;
    bm_layout layout = {(uintptr_t)survey->workspace, 0};
    probe->phases = survey->width > FULL_SIZE_WIDTH ? 2 : 1;
    probe->scale = probe->phases << survey->finest;
    for (int i = 0; i <= probe->phases; i++)
        survey->views[i] = (bm_view_planes){.source = probed_source(survey, i)};
    if (probe->phases == 2)
        halve_views(survey, &layout);
    for (int i = 0; i <= probe->phases; i++)
        bm_take_survey_features(survey, &layout, &survey->views[i], BM_SOBEL);
    bm_describe_views(survey, 1 + probe->phases);

    const bmatch_plane *features = &survey->views[0].features;
    for (int i = 0; i < probe->phases; i++)
        probe->votes[i] = bm_take_votes(&layout, features->width, features->height, 0);
    probe->searched = search_bounds(survey);
    survey->backend->run(survey, BM_SETUP_PROBE);
}

/* Those with company within two pixels and an eighth: a repeated pattern can mislead a single one.
 */
static bm_range landmark_extent(const bm_survey *survey)
{
    bm_range extent = {INT_MAX, INT_MIN};
    for (int n = 0; n < survey->landmark_count; n++) {
        double disparity = survey->landmarks[n].disparity;
        double near = 2 + fabs(disparity) / 8;
        if (survey->landmarks[n].fits_rows &&
            bm_count_landmarks(survey, disparity - near, disparity + near) >= LEAST_COMPANY)
            bm_include(&extent, (int)floor(disparity + 0.5));
    }
    return extent;
}

/* Slanted and bare surfaces get no votes, hence the slack. It does not cross the bounds of
 * KITTI's PNG encoding by itself, where one stray pixel would cost the file its usual scale. */
static bm_range with_slack(bm_range extent, int scale)
{
    int slack = 2 + 2 * scale + (extent.max - extent.min) * SLACK_PERCENT / 100;
    bm_range range = {extent.min - slack, extent.max + slack};
    if (extent.min >= -scale)
        range.min = bm_max(range.min, -1);
    if (extent.max <= KITTI_PNG_MAX - scale)
        range.max = bm_min(range.max, KITTI_PNG_MAX);
    range.min = bm_max(range.min, 1 - BM_MAX_RANGE_LENGTH / 2);
    range.max = bm_clamp(range.max, range.min,
                         bm_min(range.min + BM_MAX_RANGE_LENGTH - 1, BM_MAX_DISPARITY));
    return range;
}

bm_range bm_find_range(bm_survey *survey)
{
    survey->extent = landmark_extent(survey);
    run_probe(survey);
    survey->backend->run(survey, BM_SETUP_RANGE);
    if (survey->extent.min > survey->extent.max)
        return (bm_range){0, bm_min(survey->width / 4, KITTI_PNG_MAX)};
    return with_slack(survey->extent, survey->probe.scale);
}
