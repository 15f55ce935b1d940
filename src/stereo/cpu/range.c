/* RANGE: widens the extent by the votes that survive a closer look. It is one tile, as whether a
 * vote is examined depends on the extent so far. */
#include "stereo/cpu/kernels.h"
#include "stereo/setup/survey.h"

enum {
    /* The best cost as a share of the second best's: what passes at all, and what passes alone. */
    FAIR_RATIO_PERCENT = 70,
    CLEAR_RATIO_PERCENT = 50,
    LEAST_OUTLIER_GAP = 8,
    MOST_OUTLIERS = 64
};

/* The last fair matches that lay far outside the extent. */
typedef struct outliers {
    int disparities[MOST_OUTLIERS];
    int count;
} outliers;

typedef enum evidence { NO_MATCH, FAIR_MATCH, CLEAR_MATCH } evidence;

/* A left-right check on the patch around a cell: it must find its vote, and be found again from
 * there. What one view alone sees, or what repeats, often matches somewhere; but that place has a
 * better partner. */
static evidence match_both_ways(const bm_survey *survey, int phase, int column, int row, int vote,
                                void *scratch)
{
    bmatch_plane planes[2] = {survey->views[0].features, survey->views[1 + phase].features};
    bm_range xs = {0, planes[0].width - BM_PATCH};
    int y = bm_min(row * BM_PROBE_CELL_HEIGHT, planes[0].height - BM_PATCH);
    if (xs.max < 0 || y < 0)
        return CLEAR_MATCH;
    evidence weaker = CLEAR_MATCH;
    int x =
        bm_clamp(column * BM_PROBE_CELL_WIDTH - (BM_PATCH - BM_PROBE_CELL_WIDTH) / 2, 0, xs.max);
    int places[2] = {x, bm_clamp(x - vote, 0, xs.max)};
    for (int from = 0; from < 2; from++) {
        bm_patch_match match =
            bm_survey_kernels(survey)->find_patch((bmatch_plane[2]){planes[from], planes[!from]},
                                                  places[from], y, xs, (bm_range){y, y}, scratch);
        int best = 100 * (match.cost + BM_PATCH_COST_BIAS);
        if (bm_abs(match.x - places[!from]) > 1 || best > FAIR_RATIO_PERCENT * match.second_cost)
            return NO_MATCH;
        weaker = best > CLEAR_RATIO_PERCENT * match.second_cost ? FAIR_MATCH : weaker;
    }
    return weaker;
}

/* Towards the camera disparities spread out, so the gap there grows by a quarter of the extent. */
static bool is_outlier(bm_range extent, int disparity)
{
    return extent.min <= extent.max &&
           (disparity < extent.min - LEAST_OUTLIER_GAP ||
            disparity > extent.max + LEAST_OUTLIER_GAP + (extent.max - extent.min) / 4);
}

/* Two like edges can match fairly, in both phases; a third vote takes a surface. */
static bool is_third_of_its_kind(outliers *earlier, int disparity, int tolerance)
{
    int alike = 0;
    for (int i = 0; i < bm_min(earlier->count, MOST_OUTLIERS); i++)
        alike += bm_abs(earlier->disparities[i] - disparity) <= tolerance;
    earlier->disparities[earlier->count++ % MOST_OUTLIERS] = disparity;
    return alike >= 2;
}

/* Among so many candidates even neighbouring cells agree by chance, so a vote must pass more.
 * Small objects are near ones: on the far side it takes two agreeing neighbours. */
void bm_setup_range(bm_survey *survey, int tile, void *scratch)
{
    (void)tile;
    const int scale = survey->probe.scale;
    bm_range extent = survey->extent;
    outliers unconfirmed = {.count = 0};
    for (int phase = 0; phase < survey->probe.phases; phase++) {
        const bmatch_plane *votes = &survey->probe.votes[phase];
        for (int y = 0; y < votes->height; y++) {
            const int16_t *row = BM_ROW(int16_t, votes, y);
            for (int x = 0; x < votes->width; x++) {
                int disparity = row[x] * scale - phase * scale / 2;
                bool widens =
                    (row[x] != BM_NO_VOTE) & ((disparity < extent.min) | (disparity > extent.max));
                if (!widens || bm_agreeing_cells(votes, x, y) <= (disparity < extent.min))
                    continue;
                evidence match = match_both_ways(survey, phase, x, y, row[x], scratch);
                if (match == CLEAR_MATCH ||
                    (match == FAIR_MATCH &&
                     (!is_outlier(extent, disparity) ||
                      is_third_of_its_kind(&unconfirmed, disparity, 2 * scale))))
                    bm_include(&extent, disparity);
            }
        }
    }
    survey->extent = extent;
}
