/* The stage LANDMARKS, for the CPU and the GPU. A landmark's patch is searched for exhaustively on
 * the search's level, and then followed down the pyramid by Lucas-Kanade steps.
 *
 * A step compares two patches of equal mean and contrast: its shift s solves
 * sum(g g') s = sum(g (a - b)), where g is the mean of their gradients. This part of the set-up is
 * in float. A sum over a patch goes down each column, and then folds the columns' sums in halves,
 * so that it rounds alike on every back end. */
#ifndef BM_STEREO_SETUP_LANDMARK_RULES_H
#define BM_STEREO_SETUP_LANDMARK_RULES_H

#include "stereo/setup/job.h"

/* ---- The search ---- */

enum {
    BM_FLAT_LAPLACIAN = 4 * BM_STEREO_TEXTURE_CLIP,
    BM_LEAST_PATCH_TEXTURE = 48, /* a patch's summed distance from the flat feature */
    /* The ratio test is mild, as the correlation and the row fit reject more. */
    BM_LANDMARK_RATIO_PERCENT = 90,
    BM_PATCH_ROW_BITS = 16 /* key = cost << 16 | row; of equal keys, the leftmost wins */
};

/* Where a landmark's patch has its corner, and where that may lie in the second view. */
typedef struct bm_patch_search {
    bm_vector corner;
    bm_range columns, rows;
    bool in_view; /* false if the second view does not show the patch */
} bm_patch_search;

/* The best two places for a patch. The second is over BM_NEAR_THE_BEST columns from the first. */
typedef struct bm_patch_match {
    bm_vector corner;
    int cost, second_cost;
} bm_patch_match;

/* For landmark `index`, on a level of the size of `features`. */
BM_SHARED_INLINE bm_patch_search bm_plan_patch_search(const bm_landmark_search *search,
                                                      const bmatch_plane *features, int index)
{
    const int last_x = features->width - BM_PATCH;
    const int last_y = features->height - BM_PATCH;
    const int x = (2 * (index % search->across) + 1) * last_x / (2 * search->across);
    const int y = (2 * (index / search->across) + 1) * last_y / (2 * search->down);
    const int reach = bm_max(features->width / 2, 128 >> search->level);
    bm_luma_source lowered;
    lowered.image = *features;
    lowered.alignment = search->expected;
    const int middle = y + bm_round_shift(bm_row_offset(&lowered, x, y), BM_OFFSET_BITS);
    const bm_patch_search planned = {
        {x, y},
        {bm_max(x - reach, 0), bm_min(x + reach, last_x)},
        {bm_max(middle - search->rows, 0), bm_min(middle + search->rows, last_y)},
        middle >= 0 && middle <= last_y};
    return planned;
}

BM_SHARED bool bm_is_worth_following(bm_patch_match match)
{
    return 100 * (match.cost + BM_PATCH_COST_BIAS) < BM_LANDMARK_RATIO_PERCENT * match.second_cost;
}

/* ---- One Lucas-Kanade step ---- */

/* How far a patch of the second view must move to lie on one of the first, to first order. */
typedef struct bm_patch_shift {
    float dx, dy;
    float correlation; /* before that move; 0 for a flat or masked patch */
    float dy_variance;
} bm_patch_shift;

/* Sums of products over two patches. */
typedef struct bm_patch_sums {
    double energies[2], cross; /* of their lumas less the means */
    double xx, xy, yy;         /* of the gradient, less its mean */
    double along_x, along_y;   /* of that with their difference */
    double difference;         /* of the difference with itself */
} bm_patch_sums;

/* The factor that gives the second patch the contrast of the first. Neither energy is 0. */
BM_SHARED float bm_patch_gain(const bm_patch_sums *sums)
{
    return (float)__builtin_sqrt(sums->energies[0] / sums->energies[1]);
}

BM_SHARED_INLINE bm_patch_shift bm_solve_patch_shift(const bm_patch_sums *sums)
{
    bm_patch_shift shift = {0, 0, 0, 0};
    /* Along an edge, the shift is anyone's guess. */
    const double damping = (sums->xx + sums->yy) / 1000;
    const double xx = sums->xx + damping;
    const double yy = sums->yy + damping;
    const double determinant = xx * yy - sums->xy * sums->xy;
    if (determinant <= 0)
        return shift;
    const double dx = (yy * sums->along_x - sums->xy * sums->along_y) / determinant;
    const double dy = (xx * sums->along_y - sums->xy * sums->along_x) / determinant;
    const double left = sums->difference - dx * sums->along_x - dy * sums->along_y;
    const double residual = left > 0 ? left : 0;
    shift.dx = (float)dx;
    shift.dy = (float)dy;
    shift.correlation =
        (float)(sums->cross / __builtin_sqrt(sums->energies[0] * sums->energies[1]));
    shift.dy_variance = (float)(residual / (BM_FITTED_PATCH * BM_FITTED_PATCH) * xx / determinant);
    return shift;
}

/* ---- Down the pyramid ---- */

enum { BM_MAX_PATCH_MOVES = 3 };

/* The two patches that the next step compares. */
typedef struct bm_patch_track {
    int level;
    int moves; /* by whole pixels, on this level */
    bm_vector centres[2];
} bm_patch_track;

BM_SHARED bm_patch_track bm_start_track(int level, bm_vector corner, bm_vector matched)
{
    const int half = BM_PATCH / 2;
    const bm_patch_track track = {
        level, 0, {{corner.x + half, corner.y + half}, {matched.x + half, matched.y + half}}};
    return track;
}

/* It takes over half a pixel, so that a patch does not swing between two places. */
BM_SHARED int bm_whole_move(float shift) { return (shift > 0.6F) - (shift < -0.6F); }

BM_SHARED int bm_doubled_place(int place, float shift)
{
    return 2 * place + (int)__builtin_floorf(2 * shift + 0.5F);
}

BM_SHARED_INLINE void bm_place_landmark(const bm_patch_track *track, bm_patch_shift shift,
                                        bm_landmark *landmark)
{
    const bm_vector first = track->centres[0], second = track->centres[1];
    const double scale = 1 << track->level;
    landmark->outcome = BM_LANDMARK_FOUND;
    landmark->x = scale * first.x;
    landmark->y = scale * first.y;
    landmark->disparity = scale * (first.x - second.x - (double)shift.dx);
    landmark->dy = scale * (second.y - first.y + (double)shift.dy);
    landmark->dy_variance = scale * scale * shift.dy_variance;
}

/* Takes the result of a step. The second patch moves by whole pixels until what is left is a
 * fraction, and then both go to the next level. False at the end of the track: the landmark has
 * then been placed, or is left as it was. */
BM_SHARED_INLINE bool bm_follow_shift(bm_patch_track *track, bm_patch_shift shift, int finest,
                                      bm_landmark *landmark)
{
    const double least_correlation = 0.7;
    bm_vector *first = &track->centres[0], *second = &track->centres[1];
    const bm_vector move = bm_vector_of(bm_whole_move(shift.dx), bm_whole_move(shift.dy));
    if (shift.correlation != 0 && track->moves < BM_MAX_PATCH_MOVES && (move.x || move.y)) {
        *second = bm_vector_of(second->x + move.x, second->y + move.y);
        track->moves++;
        return true;
    }
    if (!(shift.correlation > 0 && __builtin_fabsf(shift.dx) < 1 && __builtin_fabsf(shift.dy) < 1))
        return false;
    if (track->level <= finest) {
        if (shift.correlation >= least_correlation)
            bm_place_landmark(track, shift, landmark);
        return false;
    }
    *first = bm_vector_of(2 * first->x, 2 * first->y);
    *second =
        bm_vector_of(bm_doubled_place(second->x, shift.dx), bm_doubled_place(second->y, shift.dy));
    track->level--;
    track->moves = 0;
    return true;
}

#endif
