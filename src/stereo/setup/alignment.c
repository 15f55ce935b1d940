/* Fits a quadratic vertical offset to the landmarks, by iteratively reweighted least squares with
 * Geman-McClure weights. */
#include <math.h>
#include <string.h>

#include "stereo/setup/survey.h"

enum {
    TERMS = BM_ALIGNMENT_TERMS,
    LEAST_LANDMARKS = 8,
    LEAST_INLIERS_PER_OUTLIER = 2,
    ROUNDS = 12
};

/* In pixels of the survey's finest level. */
static const double least_deviation = 0.06;  /* of a landmark, however sharp its patch */
static const double worth_correcting = 0.06; /* root mean square */
static const double off_the_fit = 1.5;
static const double first_slack = 4;
/* A patch's neighbouring pixels err together, so its own variance is too hopeful by about this. */
static const double variance_factor = 8;
/* Six terms fitted to noise alone explain a chi-square of about 6. */
static const double beyond_chance = 30;

/* The found landmarks, with all that is the same in every round. A GPU stands idle while the host
 * fits, so the rounds are kept lean. */
typedef struct samples {
    int count;
    double dy[BM_MAX_LANDMARKS];
    double variance[BM_MAX_LANDMARKS]; /* without the slack */
    double basis[BM_MAX_LANDMARKS][TERMS];
} samples;

typedef struct fit {
    const bm_survey *survey;
    double pixel; /* of the survey's finest level, in those of the image */
    double prior_scale;
    double terms[TERMS];
    double explained; /* the weighted sum of the fitted offsets' squares */
} fit;

static void basis_at(const bm_survey *survey, double x, double y, double basis[TERMS])
{
    double u = 2 * x / survey->width - 1;
    double v = 2 * y / survey->height - 1;
    const double values[TERMS] = {1, u, v, u * u, u * v, v * v};
    for (int i = 0; i < TERMS; i++)
        basis[i] = values[i];
}

static double offset_of(const fit *fit, const double basis[TERMS])
{
    double offset = 0;
    BM_UNROLL
    for (int i = 0; i < TERMS; i++)
        offset += fit->terms[i] * basis[i];
    return offset;
}

static double offset_at(const fit *fit, double x, double y)
{
    double basis[TERMS];
    basis_at(fit->survey, x, y, basis);
    return offset_of(fit, basis);
}

static double fitted_dy(const fit *fit, const bm_landmark *landmark)
{
    return offset_at(fit, landmark->x - landmark->disparity, landmark->y);
}

/* Gauss-Jordan; the matrix is positive definite, with the right side as its last column. */
static void solve(double system[TERMS][TERMS + 1], double solution[TERMS])
{
    for (int pivot = 0; pivot < TERMS; pivot++) {
        for (int row = 0; row < TERMS; row++) {
            double factor = system[row][pivot] / system[pivot][pivot];
            for (int column = pivot; row != pivot && column <= TERMS; column++)
                system[row][column] -= factor * system[pivot][column];
        }
    }
    for (int i = 0; i < TERMS; i++)
        solution[i] = system[i][TERMS] / system[i][i];
}

static void take_samples(const fit *fit, samples *found)
{
    const double floor = least_deviation * fit->pixel;
    found->count = 0;
    for (int n = 0; n < fit->survey->landmark_count; n++) {
        const bm_landmark *landmark = &fit->survey->landmarks[n];
        if (landmark->outcome != BM_LANDMARK_FOUND)
            continue;
        const int i = found->count++;
        found->dy[i] = landmark->dy;
        found->variance[i] = variance_factor * landmark->dy_variance + floor * floor;
        basis_at(fit->survey, landmark->x - landmark->disparity, landmark->y, found->basis[i]);
    }
}

/* `slack` widens what counts as an inlier. */
static void weigh(fit *fit, const samples *found, double slack, double *weights)
{
    double explained = 0;
    for (int n = 0; n < found->count; n++) {
        const double variance = found->variance[n] + slack * slack;
        const double fitted = offset_of(fit, found->basis[n]);
        const double misfit = (found->dy[n] - fitted) * (found->dy[n] - fitted) / (4 * variance);
        weights[n] = 1 / (variance * (1 + misfit) * (1 + misfit));
        explained += weights[n] * fitted * fitted;
    }
    fit->explained = explained;
}

/* A weak prior holds the terms that the landmarks leave open near 0: tilts within a few pixels,
 * bends within half of one. The system is summed row by row, so that the sums stay in registers. */
static void refit(fit *fit, const samples *found, double slack)
{
    static const double prior_spread[TERMS] = {1000, 3, 3, 0.5, 0.5, 0.5};
    double weights[BM_MAX_LANDMARKS];
    weigh(fit, found, slack, weights);
    double system[TERMS][TERMS + 1];
    for (int i = 0; i < TERMS; i++) {
        const double prior =
            1 / (prior_spread[i] * prior_spread[i] * fit->prior_scale * fit->prior_scale);
        double *restrict row = system[i];
        for (int j = 0; j <= TERMS; j++)
            row[j] = j == i ? prior : 0;
        for (int n = 0; n < found->count; n++) {
            const double factor = weights[n] * found->basis[n][i];
            BM_UNROLL
            for (int j = 0; j < TERMS; j++)
                row[j] += factor * found->basis[n][j];
            row[TERMS] += factor * found->dy[n];
        }
    }
    solve(system, fit->terms);
}

/* Moves the values under `limit`, or with `or_equal` up to it, to the front. Returns their number.
 */
static int partition(double *values, int count, double limit, bool or_equal)
{
    int front = 0;
    for (int i = 0; i < count; i++) {
        const double value = values[i];
        values[i] = values[front];
        values[front] = value;
        front += or_equal ? value <= limit : value < limit;
    }
    return front;
}

/* The value that sorting would put at `rank`, by quickselect. It reorders the values. */
static double value_of_rank(double *values, int count, int rank)
{
    for (;;) {
        const double pivot = values[rank];
        const int less = partition(values, count, pivot, false);
        if (rank < less) {
            count = less;
            continue;
        }
        const int passed = less + partition(values + less, count - less, pivot, true);
        if (rank < passed)
            return pivot;
        values += passed;
        count -= passed;
        rank -= passed;
    }
}

/* From the median, with a slack that halves each round. A turned view spreads dy over many rows:
 * it gets further rounds, from that spread down, and a prior that allows for such a tilt. */
static void converge(fit *fit)
{
    samples found;
    take_samples(fit, &found);
    const int count = found.count;
    double dys[BM_MAX_LANDMARKS];
    memcpy(dys, found.dy, (size_t)count * sizeof *dys);
    fit->terms[0] = value_of_rank(dys, count, count / 2);
    const double upper_quartile = value_of_rank(dys, count, 3 * count / 4);
    const double spread = upper_quartile - value_of_rank(dys, count, count / 4);
    int doublings = 0;
    while (first_slack * fit->pixel * (1 << doublings) < spread)
        doublings++;
    fit->prior_scale = fit->pixel * (1 << doublings);
    for (int round = 0; round < doublings + ROUNDS; round++)
        refit(fit, &found, first_slack * fit->prior_scale / (1 << round));
}

static double largest_offset(const fit *fit)
{
    double largest = 0;
    for (int j = 0; j <= 2; j++)
        for (int i = 0; i <= 2; i++)
            largest = fmax(largest, fabs(offset_at(fit, i * fit->survey->width / 2.0,
                                                   j * fit->survey->height / 2.0)));
    return largest;
}

/* Marks the landmarks that the fit explains; returns their number and their offsets' size. */
static int mark_inliers(bm_survey *survey, const fit *fit, double *root_mean_square)
{
    int inliers = 0;
    double squares = 0;
    for (int n = 0; n < survey->landmark_count; n++) {
        bm_landmark *landmark = &survey->landmarks[n];
        double fitted = fitted_dy(fit, landmark);
        landmark->fits_rows = landmark->outcome == BM_LANDMARK_FOUND &&
                              fabs(landmark->dy - fitted) <= off_the_fit * fit->pixel;
        inliers += landmark->fits_rows;
        squares += landmark->fits_rows ? fitted * fitted : 0;
    }
    *root_mean_square = sqrt(squares / bm_max(inliers, 1));
    return inliers;
}

/* False if a term had to be cut. */
static bool round_terms(const fit *fit, bm_alignment *alignment)
{
    enum { SHIFT = 1 << 15, TILT = 700, BEND = 200 };
    static_assert(2 * TILT + 3 * BEND < 2048, "bm_row_offset's products fit 32 bits");
    static const double bounds[TERMS] = {SHIFT, TILT, TILT, BEND, BEND, BEND};
    bool in_bounds = true;
    for (int i = 0; i < TERMS; i++) {
        double term = fmax(-bounds[i], fmin(fit->terms[i], bounds[i]));
        alignment->terms[i] = (int)floor(term * 1024 + 0.5);
        in_bounds &= fabs(fit->terms[i]) <= bounds[i];
    }
    return in_bounds;
}

bm_row_fit bm_fit_rows(bm_survey *survey)
{
    bm_row_fit result = {.verdict = BM_ROWS_UNKNOWN};
    fit fit = {.survey = survey, .pixel = 1 << survey->finest};
    if (survey->found_count >= LEAST_LANDMARKS)
        converge(&fit);
    double typical;
    int inliers = mark_inliers(survey, &fit, &typical);
    if (survey->found_count < LEAST_LANDMARKS || bm_too_few_found(survey))
        return result;

    result.central_offset = fit.terms[0];
    result.typical_offset = typical;
    result.largest_offset = largest_offset(&fit);
    bool in_bounds = round_terms(&fit, &result.alignment);
    if (inliers < LEAST_INLIERS_PER_OUTLIER * (survey->found_count - inliers) ||
        typical > bm_correctable_rows(survey) + fit.pixel / 2 || !in_bounds)
        result.verdict = BM_ROWS_UNRECTIFIED;
    else if (typical < worth_correcting * fit.pixel || fit.explained < beyond_chance)
        result.verdict = BM_ROWS_ALIGNED;
    else
        result.verdict = BM_ROWS_MISALIGNED;
    return result;
}

bm_alignment bm_alignment_at_level(const bm_survey *survey, int level)
{
    bm_alignment alignment = survey->fit.alignment;
    for (int i = 0; i < TERMS; i++)
        alignment.terms[i] /= 1 << level;
    return alignment;
}

int bm_count_landmarks(const bm_survey *survey, double least, double most)
{
    int count = 0;
    for (int n = 0; n < survey->landmark_count; n++) {
        const bm_landmark *landmark = &survey->landmarks[n];
        count += landmark->fits_rows && landmark->disparity >= least && landmark->disparity <= most;
    }
    return count;
}
