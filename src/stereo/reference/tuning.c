/* A level's tuning, mirroring the rounding of its factors. */
#include "stereo/reference/cells.h"

static int between(int clean, int noisy, double noisiness)
{
    return clean + (int)rounded((noisy - clean) * noisiness);
}

static int penalty(int given, int factor, int most)
{
    return (int)fmin(rounded((double)given * factor / BM_WHOLE_FACTOR), most);
}

void bm_reference_tune(float_level *level)
{
    const bm_stereo_level *plan = level->plan;
    const bm_stereo_settings *settings = &plan->settings;
    bm_tuning *tuning = &level->tuning;
    *tuning =
        (bm_tuning){.gain_factor = BM_WHOLE_FACTOR,
                    .p1 = {settings->p1[0], settings->p1[1]},
                    .p2 = settings->p2,
                    .prior_penalty = plan->prior_penalty,
                    .least_slope = plan->finest ? BM_FINEST_LEAST_SLOPE : BM_COARSE_LEAST_SLOPE};
    if (!plan->finest) {
        tuning->p1[0] = penalty(settings->p1[0], BM_COARSE_ROW_P1, BM_MAX_P1);
        tuning->p1[1] = penalty(settings->p1[1], BM_COARSE_COLUMN_P1, BM_MAX_P1);
    }
    if (!plan->finest || !level->coarser)
        return;
    double above_clean = (level->coarser->noise - BM_CLEAN_NOISE) / BM_NOISE_SPAN;
    double noisiness = fmin(fmax(floor(256 * above_clean) / 256, 0), 1);
    bool masked = plan->views[0].source.masked || plan->views[1].source.masked;
    tuning->gain_factor = between(BM_CLEAN_GAIN, BM_NOISY_GAIN, noisiness);
    tuning->blur = masked ? 0 : between(0, BM_NOISY_BLUR, noisiness);
    tuning->p1[0] =
        penalty(settings->p1[0], between(BM_CLEAN_ROW_P1, BM_NOISY_ROW_P1, noisiness), BM_MAX_P1);
    tuning->p1[1] = penalty(settings->p1[1],
                            between(BM_CLEAN_COLUMN_P1, BM_NOISY_COLUMN_P1, noisiness), BM_MAX_P1);
    tuning->p2 = penalty(settings->p2, between(BM_CLEAN_P2, BM_NOISY_P2, noisiness), BM_MAX_P2);
    tuning->prior_penalty =
        (int)fmin(plan->prior_penalty + rounded(BM_NOISY_PRIOR_PENALTY * noisiness / 16),
                  BM_MAX_PRIOR_PENALTY);
    tuning->least_slope =
        (int)rounded(between(BM_CLEAN_LEAST_SLOPE, BM_NOISY_LEAST_SLOPE, noisiness) / 8.0);
}
