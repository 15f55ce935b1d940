/* SMOOTH, naively. */
#include "flow/field_rules.h"
#include "flow/reference/stages.h"

static float middle_of(const float v[3])
{
    return fmaxf(fminf(v[0], v[1]), fminf(fmaxf(v[0], v[1]), v[2]));
}

static double smoothed(const bm_float_frame *field, int x, int y, int part)
{
    float medians[3];
    for (int j = 0; j < 3; j++) {
        float row[3];
        for (int i = 0; i < 3; i++)
            row[i] = value_at(field, x + (i - 1) * BM_SMOOTH_MEDIAN_SPACING,
                              y + (j - 1) * BM_SMOOTH_MEDIAN_SPACING, part);
        medians[j] = middle_of(row);
    }
    const double median = middle_of(medians);
    double sum = 0;
    for (int j = -3; j <= 3; j += 2) {
        for (int i = -3; i <= 3; i += 2) {
            const double tap = value_at(field, x + i, y + j, part);
            sum += fabs(tap - median) <= BM_SMOOTH_TOLERANCE ? tap : median;
        }
    }
    return rounded(sum / BM_SMOOTH_TAPS);
}

void bm_float_flow_smooth(const float_stage *stage, int x, int y)
{
    const bm_float_flow *flow = stage->flow;
    const float_vector v = {smoothed(&flow->field, x, y, 0), smoothed(&flow->field, x, y, 1)};
    const int state = node_at(stage, x / BM_NODE_SPACING, y / BM_NODE_SPACING)->state;
    const bool seen = stays_in(&flow->field, x, y, v) && state != BMATCH_PIXEL_OCCLUDED;
    put_vector(&flow->next_field, x, y, v);
    *pixel_at(&flow->guide, x, y) =
        (float)(grey_at(stage->level->luma, x, y) + (seen ? 0 : BM_UNSEEN_GUIDE));
}
