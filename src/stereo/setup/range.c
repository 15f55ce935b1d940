/* The automatic range, from the landmarks and the bins of the two probes. */
#include <math.h>

#include "stereo/pipeline.h"
#include "stereo/setup/survey.h"

enum {
    LEAST_POSITIVE_LANDMARKS = 8, /* show that the views are in their usual order */
    LEAST_COMPANY = 3,            /* landmarks of about one disparity */
    LEAST_GAP = 8,                /* between the scene and what stands apart from it */
    /* What shows a surface, and not two like edges. */
    SURFACE_WITNESSES = 3,
    SURFACE_PAIRS = 8,
    LARGE_SURFACE_PAIRS = 32,
    FAR_PART_PERCENT = 3, /* of all pairs */
    FAR_SLACK_PERCENT = 20,
    NEAR_SLACK_PERCENT = 28,
    KITTI_PNG_MAX = 255
};

static const bm_range nothing = {BM_MAX_DISPARITY, -BM_MAX_DISPARITY};

static bool is_empty(bm_range extent) { return extent.min > extent.max; }

/* Those with company within two pixels and an eighth: a repeated pattern can mislead one. */
static bm_range landmark_extent(const bm_survey *survey)
{
    bm_range extent = nothing;
    for (int n = 0; n < survey->landmark_count; n++) {
        double disparity = survey->landmarks[n].disparity;
        const int whole = (int)floor(disparity + 0.5);
        const bool widens = whole < extent.min || whole > extent.max;
        double near = 2 + fabs(disparity) / 8;
        if (survey->landmarks[n].fits_rows && widens &&
            bm_count_landmarks(survey, disparity - near, disparity + near) >= LEAST_COMPANY)
            bm_include(&extent, whole);
    }
    return extent;
}

/* Whether the landmarks show parallel cameras, for which disparity 0 is infinity. */
static bool ends_at_zero(const bm_survey *survey, bm_range landmarks)
{
    return bm_count_landmarks(survey, -1, INFINITY) >= LEAST_POSITIVE_LANDMARKS &&
           landmarks.min > -bm_probed_reach(survey) / 16;
}

/* The sums of a bin and its two neighbours, among which a surface's votes spread. */
static bm_vote_bin evidence_at(const bm_survey *survey, int vote)
{
    const bm_range searched = survey->probe.searched;
    bm_vote_bin sum = {.pairs = 0};
    for (int d = bm_max(vote - 1, searched.min); d <= bm_min(vote + 1, searched.max); d++) {
        const bm_vote_bin *bin = &survey->bins[d - searched.min];
        sum.pairs += bin->pairs;
        sum.confirmed += bin->confirmed;
        sum.weight += bin->weight;
    }
    return sum;
}

static bool has_witness(const bm_survey *survey, int vote)
{
    return survey->bins[vote - survey->probe.searched.min].confirmed > 0;
}

/* The coarse probe tries so many disparities that no single witness is enough. */
static bool stands_alone(bm_vote_bin evidence)
{
    return evidence.weight >= BM_CONVINCING_WEIGHT && evidence.confirmed >= 2;
}

static int count_pairs(const bm_survey *survey)
{
    int pairs = 0;
    for (int i = 0; i < bm_range_length(survey->probe.searched); i++)
        pairs += survey->bins[i].pairs;
    return pairs;
}

/* The disparity with the most pairs among those that stand alone; of equals, the least. */
static bm_range busiest_bin(const bm_survey *survey)
{
    const bm_range_probe *probe = &survey->probe;
    bm_range extent = nothing;
    int most = 0;
    for (int vote = probe->searched.min; vote <= probe->searched.max; vote++) {
        int pairs = survey->bins[vote - probe->searched.min].pairs;
        if (pairs > most && stands_alone(evidence_at(survey, vote))) {
            most = pairs;
            extent = (bm_range){vote * probe->scale, vote * probe->scale};
        }
    }
    return extent;
}

/* Next to the scene, one witness will do. Toward the camera disparities spread out, so "next to"
 * grows by a quarter of the extent. */
static void extend_nearer(const bm_survey *survey, bm_range *extent)
{
    const bm_range_probe *probe = &survey->probe;
    for (int vote = probe->searched.min; vote <= probe->searched.max; vote++) {
        int disparity = vote * probe->scale;
        if (disparity <= extent->max || !has_witness(survey, vote))
            continue;
        int gap = LEAST_GAP + (extent->max - extent->min) / 4;
        if (disparity <= extent->max + gap || stands_alone(evidence_at(survey, vote)))
            bm_include(extent, disparity);
    }
}

/* Small objects are near ones, so the far side takes more pairs. Beyond infinity lie flare and
 * reflections: there it takes a part of the scene. */
static void extend_farther(const bm_survey *survey, bool parallel, bm_range *extent)
{
    const bm_range_probe *probe = &survey->probe;
    const int all_pairs = count_pairs(survey);
    for (int vote = probe->searched.max; vote >= probe->searched.min; vote--) {
        int disparity = vote * probe->scale;
        if (disparity >= extent->min || !has_witness(survey, vote))
            continue;
        bm_vote_bin evidence = evidence_at(survey, vote);
        bool beyond_infinity = parallel && vote < -1;
        if (evidence.pairs >= 2 &&
            (!beyond_infinity || 100 * evidence.pairs >= FAR_PART_PERCENT * all_pairs) &&
            (disparity >= extent->min - LEAST_GAP || stands_alone(evidence)))
            bm_include(extent, disparity);
    }
}

bm_scene bm_probe_scene(bm_survey *survey)
{
    bm_scene scene = {.extent = landmark_extent(survey)};
    const bool parallel = ends_at_zero(survey, scene.extent);
    bm_run_coarse_probe(survey, parallel, scene.extent);
    if (is_empty(scene.extent))
        scene.extent = busiest_bin(survey);
    if (!is_empty(scene.extent)) {
        extend_nearer(survey, &scene.extent);
        extend_farther(survey, parallel, &scene.extent);
    }
    const int all_pairs = count_pairs(survey);
    for (int vote = survey->probe.searched.min; vote <= survey->probe.searched.max; vote++) {
        bm_vote_bin evidence = evidence_at(survey, vote);
        bool surface = evidence.pairs >= SURFACE_PAIRS && evidence.confirmed >= SURFACE_WITNESSES;
        scene.has_surface |=
            surface && (2 * evidence.pairs > all_pairs || evidence.pairs >= LARGE_SURFACE_PAIRS);
        scene.has_negative |= surface && vote < -2;
    }
    return scene;
}

/* Slanted and bare surfaces get no votes, hence the slack. On the near side it lets a table or a
 * slope run a quarter nearer than all that was seen. Where most landmarks are lost, a dim
 * background may be too: the far side then goes to infinity, if that at most doubles the extent.
 * The slack avoids the bounds of KITTI's PNG encoding, as one stray pixel beyond them would cost
 * the file its usual scale. */
static bm_range with_slack(const bm_survey *survey, bm_range extent)
{
    const int scale = survey->probe.scale;
    const bool mostly_unseen = 2 * survey->found_count < survey->landmark_count;
    const int length = extent.max - extent.min;
    bm_range range = {extent.min - 2 - 2 * scale - length * FAR_SLACK_PERCENT / 100,
                      extent.max + 2 + scale +
                          bm_max(extent.max, length) * NEAR_SLACK_PERCENT / 100};
    if (extent.min >= -scale && (range.min < 0 || (mostly_unseen && extent.min <= length)))
        range.min = -1;
    if (extent.max + extent.max / 4 <= KITTI_PNG_MAX)
        range.max = bm_min(range.max, KITTI_PNG_MAX);
    return range;
}

/* The nearest disparity that the near probe vouches for, with a little slack. */
static int nearest_object(const bm_survey *survey, int ordinary_max)
{
    const bm_range_probe *probe = &survey->probe;
    for (int vote = probe->searched.max; vote >= probe->searched.min; vote--) {
        bm_vote_bin evidence = evidence_at(survey, vote);
        if (has_witness(survey, vote) && evidence.weight >= BM_CONVINCING_WEIGHT)
            return (vote + 3) * probe->scale + bm_abs(vote) * probe->scale / 16;
    }
    return ordinary_max;
}

bm_range bm_find_range(bm_survey *survey, const bm_scene *scene, bool exhaustive)
{
    enum { MOST_GUESSED_EXHAUSTIVELY = 127 };
    const int sixth = bm_divide_up(survey->width, 6);
    /* A guess, for a pair in which nothing was found. */
    bm_range range = {0, bm_max(bm_min(survey->width / 4, KITTI_PNG_MAX), sixth)};
    if (exhaustive)
        range.max = bm_min(range.max, MOST_GUESSED_EXHAUSTIVELY);
    if (!is_empty(scene->extent)) {
        range = with_slack(survey, scene->extent);
        /* Twice the scene, of which the extent may fall a little short. */
        int nearest = bm_max(sixth, 2 * scene->extent.max + scene->extent.max / 4);
        if (bm_run_near_probe(survey, range, nearest))
            range.max = nearest_object(survey, range.max);
    }
    range.min = bm_max(range.min, 1 - BM_MAX_RANGE_LENGTH / 2);
    range.max = bm_clamp(range.max, range.min,
                         bm_min(range.min + BM_MAX_RANGE_LENGTH - 1, BM_MAX_DISPARITY));
    return range;
}
