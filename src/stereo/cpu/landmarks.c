/* LANDMARKS: a tile is one landmark. Its patch is searched for exhaustively on the search's level,
 * and then followed down the pyramid by Lucas-Kanade steps. */
#include <math.h>

#include "stereo/cpu/kernels.h"

enum {
    LEAST_TEXTURE = 48, /* a patch's summed distance from the flat feature */
    FLAT_FEATURE = 4 * BM_STEREO_TEXTURE_CLIP,
    MAX_MOVES = 3,
    /* The ratio test is mild, as the correlation and the row fit reject more. */
    RATIO_PERCENT = 90
};

static const double least_correlation = 0.7;

/* Over half a pixel, so that a patch does not swing between two places. */
static const float worth_a_move = 0.6F;

static bool is_textured(const bmatch_plane *features, int x, int y)
{
    int texture = 0;
    for (int j = 0; j < BM_PATCH; j++)
        for (int i = 0; i < BM_PATCH; i++)
            texture += bm_abs(BM_ROW(uint8_t, features, y + j)[x + i] - FLAT_FEATURE);
    return texture >= LEAST_TEXTURE;
}

static int whole_move(float shift) { return (shift > worth_a_move) - (shift < -worth_a_move); }

/* Moves the second patch by whole pixels until what is left is a fraction. */
static bool settle(const bm_survey *survey, int level, int x[2], int y[2], bm_patch_shift *shift)
{
    bool masked = survey->sources[0].masked || survey->sources[1].masked;
    for (int moves = 0;; moves++) {
        *shift = bm_survey_kernels(survey)->fit_patch(survey->luma[level], x, y, masked);
        if (shift->correlation == 0 || moves == MAX_MOVES ||
            (whole_move(shift->dx) == 0 && whole_move(shift->dy) == 0))
            return shift->correlation > 0 && fabsf(shift->dx) < 1 && fabsf(shift->dy) < 1;
        x[1] += whole_move(shift->dx);
        y[1] += whole_move(shift->dy);
    }
}

/* From the patches' centres on the searched level down to the finest. */
static void follow(const bm_survey *survey, int x[2], int y[2], bm_landmark *landmark)
{
    int level = survey->search.level;
    bm_patch_shift shift;
    for (;; level--) {
        if (!settle(survey, level, x, y, &shift))
            return;
        if (level <= survey->finest)
            break;
        x[0] *= 2;
        y[0] *= 2;
        x[1] = 2 * x[1] + (int)floorf(2 * shift.dx + 0.5F);
        y[1] = 2 * y[1] + (int)floorf(2 * shift.dy + 0.5F);
    }
    if (shift.correlation < least_correlation)
        return;
    double scale = 1 << level;
    *landmark = (bm_landmark){.outcome = BM_LANDMARK_FOUND,
                              .x = scale * x[0],
                              .y = scale * y[0],
                              .disparity = scale * (x[0] - x[1] - (double)shift.dx),
                              .dy = scale * (y[1] - y[0] + (double)shift.dy),
                              .dy_variance = scale * scale * shift.dy_variance};
}

void bm_setup_landmarks(bm_survey *survey, int tile, void *scratch)
{
    const bmatch_plane features[2] = {survey->views[0].features, survey->views[1].features};
    const bm_landmark_search *search = &survey->search;
    bm_landmark *landmark = &survey->landmarks[tile];
    int last_x = features[0].width - BM_PATCH;
    int last_y = features[0].height - BM_PATCH;
    int x = (2 * (tile % search->across) + 1) * last_x / (2 * search->across);
    int y = (2 * (tile / search->across) + 1) * last_y / (2 * search->down);
    *landmark = (bm_landmark){.outcome = BM_LANDMARK_FLAT};
    if (!is_textured(&features[0], x, y))
        return;
    landmark->outcome = BM_LANDMARK_LOST;
    int reach = bm_max(features[0].width / 2, 128 >> search->level);
    bm_range xs = {bm_max(x - reach, 0), bm_min(x + reach, last_x)};
    const bm_luma_source lowered = {.image = features[1], .alignment = search->expected};
    int middle = y + bm_round_shift(bm_row_offset(&lowered, x, y), BM_OFFSET_BITS);
    bm_range ys = {bm_max(middle - search->rows, 0), bm_min(middle + search->rows, last_y)};
    if (middle < 0 || middle > last_y) {
        landmark->outcome = BM_LANDMARK_FLAT; /* the second view does not show it */
        return;
    }
    bm_patch_match match = bm_survey_kernels(survey)->find_patch(features, x, y, xs, ys, scratch);
    if (100 * (match.cost + BM_PATCH_COST_BIAS) < RATIO_PERCENT * match.second_cost)
        follow(survey, (int[2]){x + BM_PATCH / 2, match.x + BM_PATCH / 2},
               (int[2]){y + BM_PATCH / 2, match.y + BM_PATCH / 2}, landmark);
    landmark->rough = bm_vector_of(match.x - x, match.y - y);
}
