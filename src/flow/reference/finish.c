/* FINISH, naively. */
#include "flow/field_rules.h"
#include "flow/reference/stages.h"

static double upsampled(const bm_float_flow *flow, int x, int y, int part)
{
    static const double weights[4] = {9, 3, 3, 1};
    const double luma = grey_at(flow->levels[0].luma, x, y);
    double values[4], likest = 0, least = INFINITY;
    for (int i = 0; i < 4; i++) {
        const int near_x = x / 2 + i % 2 * (x % 2 ? 1 : -1);
        const int near_y = y / 2 + i / 2 * (y % 2 ? 1 : -1);
        const double unlike = fabs(grey_at(flow->levels[1].luma, near_x, near_y) - luma);
        values[i] = value_at(&flow->field, near_x, near_y, part);
        if (unlike < least) {
            least = unlike;
            likest = values[i];
        }
    }
    double sum = 0;
    for (int i = 0; i < 4; i++)
        sum +=
            weights[i] * (fabs(values[i] - likest) <= BM_UPSAMPLE_TOLERANCE ? values[i] : likest);
    return limited(rounded(2 * sum / 16), flow->plan.job.radius * FIELD_UNIT);
}

void bm_float_flow_finish(const float_stage *stage, int x, int y)
{
    const bm_float_flow *flow = stage->flow;
    const float_vector v = flow->plan.finest
                               ? (float_vector){upsampled(flow, x, y, 0), upsampled(flow, x, y, 1)}
                               : vector_at(&flow->field, x, y);
    put_vector(&flow->flow, x, y, scaled(v, 1.0 / FIELD_UNIT));
}
