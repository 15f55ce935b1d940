/* Fits a quadratic vertical offset to the landmarks, by iteratively reweighted least squares with
 * Geman-McClure weights. */
#include "stereo/setup/alignment.h"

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

typedef struct fit {
    const bm_survey *survey;
    bm_row_summer *sum_rows;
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

static double offset_at(const fit *fit, double x, double y)
{
    double basis[TERMS];
    basis_at(fit->survey, x, y, basis);
    double offset = 0;
    for (int i = 0; i < TERMS; i++)
        offset += fit->terms[i] * basis[i];
    return offset;
}

static double fitted_dy(const fit *fit, const bm_landmark *landmark)
{
    return offset_at(fit, landmark->x - landmark->disparity, landmark->y);
}

/* Gauss-Jordan; the matrix is positive definite, and the right side follows its columns. */
static void solve(double system[TERMS][BM_EQUATION_SIZE], double solution[TERMS])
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

static void put_sample(bm_row_samples *samples, int n, const double basis[TERMS], double dy,
                       double variance)
{
    for (int i = 0; i < TERMS; i++)
        samples->basis[i][n] = samples->equations[n][i] = basis[i];
    samples->dy[n] = samples->equations[n][TERMS] = dy;
    samples->equations[n][TERMS + 1] = 0;
    samples->variance[n] = variance;
}

static void take_samples(const fit *fit, bm_row_samples *found)
{
    const double floor = least_deviation * fit->pixel;
    double basis[TERMS] = {0};
    found->count = 0;
    for (int n = 0; n < fit->survey->landmark_count; n++) {
        const bm_landmark *landmark = &fit->survey->landmarks[n];
        if (landmark->outcome != BM_LANDMARK_FOUND)
            continue;
        basis_at(fit->survey, landmark->x - landmark->disparity, landmark->y, basis);
        put_sample(found, found->count++, basis, landmark->dy,
                   variance_factor * landmark->dy_variance + floor * floor);
    }
    for (int n = found->count; n % BM_EQUATION_SIZE; n++)
        put_sample(found, n, basis, 0, 1);
}

/* A weak prior holds the terms that the landmarks leave open near 0: tilts within a few pixels,
 * bends within half of one. */
static void refit(fit *fit, const bm_row_samples *found, double slack)
{
    static const double prior_spread[TERMS] = {1000, 3, 3, 0.5, 0.5, 0.5};
    bm_row_sums sums = {.explained = 0};
    for (int i = 0; i < TERMS; i++)
        sums.system[i][i] =
            1 / (prior_spread[i] * prior_spread[i] * fit->prior_scale * fit->prior_scale);
    fit->sum_rows(found, fit->terms, slack, &sums);
    fit->explained = sums.explained;
    solve(sums.system, fit->terms);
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
    bm_row_samples found;
    take_samples(fit, &found);
    const int count = found.count;
    double dys[BM_MAX_LANDMARKS] = {0};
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

bm_row_fit bm_fit_rows(bm_survey *survey, bm_row_summer *sum_rows)
{
    bm_row_fit result = {.verdict = BM_ROWS_UNKNOWN};
    fit fit = {.survey = survey, .sum_rows = sum_rows, .pixel = 1 << survey->finest};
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
