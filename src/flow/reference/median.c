/* MEDIAN, naively: each tap adds up the weights of those above it. */
#include "flow/field_rules.h"
#include "flow/reference/stages.h"

static float grain_at(const bm_float_frame *luma, int x, int y)
{
    float sum = 0;
    for (int top = y - 1; top <= y; top++)
        for (int left = x - 1; left <= x; left++)
            sum += fabsf(value_at(luma, left, top, 0) + value_at(luma, left + 1, top + 1, 0) -
                         value_at(luma, left + 1, top, 0) - value_at(luma, left, top + 1, 0));
    return fminf(fmaxf(sum - BM_GRAIN_FLOOR, 0), BM_MOST_GRAIN);
}

void bm_float_flow_median(const float_stage *stage, int x, int y)
{
    const bm_float_flow *flow = stage->flow;
    const float luma = value_at(stage->level->luma, x, y, 0);
    const float *taps[BM_TAPS];
    float weights[BM_TAPS], total = 0;
    for (int i = 0; i < BM_TAPS; i++) {
        const int tap_x = x + (i % 3 - 1) * stage->step->spacing;
        const int tap_y = y + (i / 3 - 1) * stage->step->spacing;
        const float unlike = fabsf(value_at(&flow->guide, tap_x, tap_y, 0) - luma);
        taps[i] = pixel_at(&flow->field, tap_x, tap_y);
        weights[i] = fmaxf(BM_MEDIAN_LIKENESS - unlike, 1);
        if (i == BM_TAPS / 2)
            weights[i] += grain_at(stage->level->luma, x, y);
        total += weights[i];
    }
    for (int part = 0; part < 2; part++) {
        float median = INFINITY;
        for (int i = 0; i < BM_TAPS; i++) {
            if (taps[i][part] >= median)
                continue;
            float above = 0;
            for (int j = 0; j < BM_TAPS; j++)
                above += taps[j][part] > taps[i][part] ? weights[j] : 0;
            if (above <= total / 2)
                median = taps[i][part];
        }
        pixel_at(&flow->next_field, x, y)[part] = median;
    }
}
