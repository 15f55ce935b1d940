/* One round of the row fit, with Geman-McClure weights:
 *
 *     variance = the sample's + slack^2,  misfit = (dy - fitted)^2 / (4 variance),
 *     weight = 1 / (variance (1 + misfit)^2).
 *
 * The weights are vectorised across samples, and the sums along an equation. Each sum takes the
 * samples in their order, so every build rounds alike. */
#include "stereo/cpu/stages.h"

enum { TERMS = BM_ALIGNMENT_TERMS, SIZE = BM_EQUATION_SIZE };

typedef struct weighted {
    double basis[TERMS][BM_MAX_LANDMARKS];
    double explained[BM_MAX_LANDMARKS];
} weighted;

static void weigh(weighted *restrict to, const bm_row_samples *restrict samples,
                  const double *restrict terms, double slack)
{
    const int count = (samples->count + SIZE - 1) & -SIZE;
    for (int n = 0; n < count; n++) {
        double fitted = 0;
        BM_UNROLL
        for (int i = 0; i < TERMS; i++)
            fitted += terms[i] * samples->basis[i][n];
        const double variance = samples->variance[n] + slack * slack;
        const double error = samples->dy[n] - fitted;
        const double misfit = error * error / (4 * variance);
        const double weight = 1 / (variance * (1 + misfit) * (1 + misfit));
        BM_UNROLL
        for (int i = 0; i < TERMS; i++)
            to->basis[i][n] = weight * samples->basis[i][n];
        to->explained[n] = weight * fitted * fitted;
    }
}

void BM_PER_ISA(bm_sum_rows)(const bm_row_samples *samples, const double *terms, double slack,
                             bm_row_sums *sums)
{
    weighted by_sample;
    weigh(&by_sample, samples, terms, slack);
    bm_row_sums total = *sums;
    for (int n = 0; n < samples->count; n++) {
        BM_UNROLL
        for (int i = 0; i < TERMS; i++)
            for (int j = 0; j < SIZE; j++)
                /* NOLINTNEXTLINE(clang-analyzer-core.Undefined*): all were weighed */
                total.system[i][j] += by_sample.basis[i][n] * samples->equations[n][j];
        total.explained += by_sample.explained[n];
    }
    *sums = total;
}
