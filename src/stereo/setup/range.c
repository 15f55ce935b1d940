/* The automatic range: from a dense probe at half size, so that a small near object counts, and
 * from the landmarks. */
#include <math.h>

#include "base/tiles.h"
#include "stereo/setup/survey.h"

enum {
    FULL_SIZE_WIDTH = 400, /* up to here the probe is cheap enough at full size */
    LEAST_REACH = 128,
    LEAST_LEAP = 8,
    MOST_DOUBTS = 64,
    KITTI_PNG_MAX = 255
};

/* The second view is halved at both pixel phases: fine grain matches in only one of them. */
typedef struct probe {
    const bm_survey *survey;
    int phases;
    int scale;               /* pixels of the image in one of the probed planes */
    bm_view_planes views[3]; /* the first view, then each phase of the second */
    bmatch_plane votes[2];
    bm_range searched;
} probe;

/* Votes far outside all others that did not convince alone. */
typedef struct doubts {
    int disparities[MOST_DOUBTS];
    int count;
} doubts;

typedef enum evidence { NO_MATCH, FAIR_MATCH, CLEAR_MATCH } evidence;

typedef struct extent {
    int least, most;
} extent;

static void include(extent *found, int disparity)
{
    found->least = bm_min(found->least, disparity);
    found->most = bm_max(found->most, disparity);
}

static bm_luma_source probed_source(const bm_survey *survey, const bm_row_fit *fit, int index)
{
    bm_luma_source source = bm_survey_source(survey, survey->finest, index > 0);
    if (index > 0 && fit->verdict == BM_ROWS_MISALIGNED) {
        source.aligned = true;
        for (int i = 0; i < BM_ALIGNMENT_TERMS; i++)
            source.alignment.terms[i] = fit->alignment.terms[i] / (1 << survey->finest);
    }
    return source;
}

static void halve_views(probe *job, bm_layout *layout)
{
    for (int i = 0; i < 3; i++) {
        bmatch_plane *image = &job->views[i].source.image;
        image->data = BM_ROW(uint16_t, image, 0) + (i == 2);
        image->width--;
        job->views[i].half = bm_take_plane(layout, BMATCH_U16, (image->width + 1) / 2,
                                           (image->height + 1) / 2, 0, 0);
    }
    bm_describe_views(job->survey, job->views, 3);
    for (int i = 0; i < 3; i++) {
        bm_luma_source source = job->views[i].source;
        source.image = job->views[i].half;
        source.aligned = false;
        job->views[i] = (bm_view_planes){.source = source};
    }
}

static void probe_row(void *argument, int tile, int worker)
{
    const probe *job = argument;
    int phase = tile % job->phases;
    const bmatch_plane features[2] = {job->views[0].features, job->views[1 + phase].features};
    job->survey->kernels->probe(features, job->searched, true, &job->votes[phase],
                                tile / job->phases, bm_survey_scratch(job->survey, worker));
}

/* Far on the side where the landmarks lie; on the other, only a little past them. */
static bm_range search_bounds(const probe *job, extent landmarks)
{
    int width = job->survey->width;
    int reach = bm_min(bm_max(width / 2, LEAST_REACH), BM_MAX_RANGE_LENGTH / 3);
    extent bounds = {-reach, reach};
    if (bm_count_landmarks(job->survey, -1, INFINITY) >= 8 && landmarks.least > -reach / 16)
        bounds.least = -reach / 8;
    return (bm_range){bounds.least / job->scale, bounds.most / job->scale};
}

static void run_probe(probe *job, const bm_row_fit *fit, extent landmarks)
{
    const bm_survey *survey = job->survey;
    bm_layout layout = {(uintptr_t)survey->workspace, 0};
    job->phases = survey->width > FULL_SIZE_WIDTH ? 2 : 1;
    job->scale = job->phases << survey->finest;
    for (int i = 0; i <= job->phases; i++)
        job->views[i] = (bm_view_planes){.source = probed_source(survey, fit, i)};
    if (job->phases == 2)
        halve_views(job, &layout);
    for (int i = 0; i <= job->phases; i++)
        bm_take_survey_features(&layout, &job->views[i], BM_SOBEL);
    bm_describe_views(survey, job->views, 1 + job->phases);

    const bmatch_plane *features = &job->views[0].features;
    for (int i = 0; i < job->phases; i++)
        job->votes[i] =
            bm_take_plane(&layout, BMATCH_U16, bm_divide_up(features->width, BM_CELL_WIDTH),
                          bm_divide_up(features->height, BM_CELL_HEIGHT), 0, 0);
    job->searched = search_bounds(job, landmarks);
    bm_run_tiles(survey->threads, job->phases * job->votes[0].height, probe_row, job);
}

/* How well the patch around a cell finds its vote, and is found again from there. What one view
 * alone sees, or what repeats, often matches somewhere; but that place has a better partner. */
static evidence match_both_ways(const probe *job, int phase, int column, int row, int vote)
{
    bmatch_plane planes[2] = {job->views[0].features, job->views[1 + phase].features};
    bm_range xs = {0, planes[0].width - BM_PATCH};
    int y = bm_min(row * BM_CELL_HEIGHT, planes[0].height - BM_PATCH);
    if (xs.max < 0 || y < 0)
        return CLEAR_MATCH;
    evidence weaker = CLEAR_MATCH;
    int x = bm_clamp(column * BM_CELL_WIDTH - (BM_PATCH - BM_CELL_WIDTH) / 2, 0, xs.max);
    int places[2] = {x, bm_clamp(x - vote, 0, xs.max)};
    for (int from = 0; from < 2; from++) {
        bm_patch_match match = job->survey->kernels->find_patch(
            (bmatch_plane[2]){planes[from], planes[!from]}, places[from], y, xs, (bm_range){y, y},
            job->survey->scratch);
        if (bm_abs(match.x - places[!from]) > 1 || 10 * (match.cost + 4) > 7 * match.rival_cost)
            return NO_MATCH;
        weaker = 2 * (match.cost + 4) > match.rival_cost ? FAIR_MATCH : weaker;
    }
    return weaker;
}

/* Towards the camera, disparities spread out. */
static bool is_leap(extent found, int disparity)
{
    return found.least <= found.most &&
           (disparity < found.least - LEAST_LEAP ||
            disparity > found.most + LEAST_LEAP + (found.most - found.least) / 4);
}

/* Two like edges can match fairly, in both phases; a third vote takes a surface. */
static bool is_third_of_its_kind(doubts *earlier, int disparity, int tolerance)
{
    int alike = 0;
    for (int i = 0; i < bm_min(earlier->count, MOST_DOUBTS); i++)
        alike += bm_abs(earlier->disparities[i] - disparity) <= tolerance;
    earlier->disparities[earlier->count++ % MOST_DOUBTS] = disparity;
    return alike >= 2;
}

/* Among so many candidates even neighbouring cells agree by chance, so a vote must pass more.
 * Small objects are near ones: on the far side it takes two seconders. */
static void include_votes(const probe *job, extent *found)
{
    doubts leaps = {.count = 0};
    for (int phase = 0; phase < job->phases; phase++) {
        const bmatch_plane *votes = &job->votes[phase];
        for (int y = 0; y < votes->height; y++) {
            const int16_t *row = BM_ROW(int16_t, votes, y);
            for (int x = 0; x < votes->width; x++) {
                int disparity = row[x] * job->scale - phase * job->scale / 2;
                bool widens = (row[x] != BM_NO_VOTE) &
                              ((disparity < found->least) | (disparity > found->most));
                if (!widens || bm_seconding_cells(votes, x, y) <= (disparity < found->least))
                    continue;
                evidence match = match_both_ways(job, phase, x, y, row[x]);
                if (match == CLEAR_MATCH ||
                    (match == FAIR_MATCH &&
                     (!is_leap(*found, disparity) ||
                      is_third_of_its_kind(&leaps, disparity, 2 * job->scale))))
                    include(found, disparity);
            }
        }
    }
}

/* Those with company: a repeated pattern can mislead a single one. */
static extent landmark_extent(const bm_survey *survey)
{
    extent found = {INT_MAX, INT_MIN};
    for (int n = 0; n < survey->landmark_count; n++) {
        double disparity = survey->landmarks[n].disparity;
        double near = 2 + fabs(disparity) / 8;
        if (survey->landmarks[n].fits_rows &&
            bm_count_landmarks(survey, disparity - near, disparity + near) >= 3)
            include(&found, (int)floor(disparity + 0.5));
    }
    return found;
}

/* Slanted and bare surfaces get no votes, hence the margin. It does not cross the bounds of
 * KITTI's PNG encoding by itself, where one stray pixel would cost the file its usual scale. */
static bm_range with_margin(extent found, int scale)
{
    int margin = 2 + 2 * scale + (found.most - found.least) / 5;
    bm_range range = {found.least - margin, found.most + margin};
    if (found.least >= -scale)
        range.min = bm_max(range.min, -1);
    if (found.most <= KITTI_PNG_MAX - scale)
        range.max = bm_min(range.max, KITTI_PNG_MAX);
    range.min = bm_max(range.min, 1 - BM_MAX_RANGE_LENGTH / 2);
    range.max = bm_clamp(range.max, range.min,
                         bm_min(range.min + BM_MAX_RANGE_LENGTH - 1, BM_MAX_DISPARITY));
    return range;
}

bm_range bm_find_range(const bm_survey *survey, const bm_row_fit *fit)
{
    extent found = landmark_extent(survey);
    probe job = {.survey = survey};
    run_probe(&job, fit, found);
    include_votes(&job, &found);
    if (found.least > found.most)
        return (bm_range){0, bm_min(survey->width / 4, KITTI_PNG_MAX)};
    return with_margin(found, job.scale);
}
