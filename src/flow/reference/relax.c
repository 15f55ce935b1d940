/* RELAX: all equations first, and then one sweep after another over the whole level. The equations
 * mirror the floats of variational_rules.h, operation for operation. */
#include "flow/reference/stages.h"
#include "flow/variational_rules.h"

static const bm_vector links[BM_LINKS] = {{-1, 0}, {1, 0}, {0, -1}, {0, 1}};

/* The data term (p dx + q dy + residual)^2, and p and q times its weight. */
typedef struct term {
    float p, q, residual;
    float weighted_p, weighted_q;
} term;

static term term_of(float p, float q, float residual, bool seen)
{
    const float size = fabsf(p) + fabsf(q) + BM_CURVATURE_FLOOR;
    const float weight =
        seen ? 1 / (size * (fabsf(residual) + size * (BM_RESIDUAL_FLOOR / 256.0F))) : 0;
    return (term){p, q, residual, weight * p, weight * q};
}

/* The difference between the pixels (dx, dy) ahead and behind. */
static float change(const bm_float_frame *frame, int x, int y, int dx, int dy)
{
    return value_at(frame, x + dx, y + dy, 0) - value_at(frame, x - dx, y - dy, 0);
}

static float curvature(const bm_float_frame *frame, int x, int y, int dx, int dy)
{
    return change(frame, x + dx, y + dy, dx, dy) - change(frame, x - dx, y - dy, dx, dy);
}

static float link_weight(const bm_float_frame *luma, int x, int y, bm_vector link, float step)
{
    if (!within(x + link.x, luma->width) || !within(y + link.y, luma->height))
        return 0;
    const float unlike = fabsf(value_at(luma, x + link.x, y + link.y, 0) - value_at(luma, x, y, 0));
    return BM_LINK_STRENGTH * fmaxf(BM_LINK_LIKENESS - unlike, BM_LEAST_LINK_LIKENESS) /
           (16 * BM_LINK_FLOOR + step * (64 + step * (BM_LINK_FALL * 0.25F)));
}

static void linearise(const float_stage *stage, int x, int y)
{
    const bm_float_flow *flow = stage->flow;
    const bool seen = grey_at(&flow->guide, x, y) < BM_UNSEEN_GUIDE;
    const float xy = change(&flow->mean, x, y + 1, 1, 0) - change(&flow->mean, x, y - 1, 1, 0);
    const term u = term_of(curvature(&flow->mean, x, y, 1, 0), xy,
                           2 * change(&flow->difference, x, y, 1, 0), seen);
    const term v = term_of(xy, curvature(&flow->mean, x, y, 0, 1),
                           2 * change(&flow->difference, x, y, 0, 1), seen);

    float weights[BM_LINKS], total = BM_DAMPING / 256.0F, pull_x = 0, pull_y = 0;
    for (int i = 0; i < BM_LINKS; i++) {
        const float_vector step = minus(vector_at(&flow->field, x + links[i].x, y + links[i].y),
                                        vector_at(&flow->field, x, y));
        weights[i] = link_weight(stage->level->luma, x, y, links[i], (float)length(step));
        total += weights[i];
        pull_x += weights[i] * (float)step.x;
        pull_y += weights[i] * (float)step.y;
    }

    const float a = u.weighted_p * u.p + v.weighted_p * v.p + total;
    const float b = u.weighted_p * u.q + v.weighted_p * v.q;
    const float c = u.weighted_q * u.q + v.weighted_q * v.q + total;
    const float right_x =
        pull_x / FIELD_UNIT - (u.weighted_p * u.residual + v.weighted_p * v.residual);
    const float right_y =
        pull_y / FIELD_UNIT - (u.weighted_q * u.residual + v.weighted_q * v.residual);
    const float inverse = 1 / (a * c - b * b);
    const float matrix = BM_ALMOST_ONE * total * inverse;
    const float offset = (1 << BM_INCREMENT_BITS) * inverse;

    float *at = pixel_at(&flow->equations, x, y);
    for (int i = 0; i < BM_LINKS; i++)
        at[BM_SHARE_LEFT + i] = truncf(weights[i] * (BM_ALMOST_ONE / total));
    at[BM_MATRIX_XX] = truncf(c * matrix);
    at[BM_MATRIX_XY] = -truncf(b * matrix);
    at[BM_MATRIX_YY] = truncf(a * matrix);
    at[BM_OFFSET_X] = (float)limited(truncf((c * right_x - b * right_y) * offset), BM_MOST_OFFSET);
    at[BM_OFFSET_Y] = (float)limited(truncf((a * right_y - b * right_x) * offset), BM_MOST_OFFSET);
    put_vector(&flow->increments, x, y, (float_vector){0, 0});
}

static float_vector times(double coefficient, float_vector v)
{
    return in_units(scaled(v, coefficient), 32768);
}

/* A link that leaves the level has no share. */
static void relax_pixel(const bm_float_flow *flow, int x, int y)
{
    const float *at = pixel_at(&flow->equations, x, y);
    float_vector sum = {0, 0};
    for (int i = 0; i < BM_LINKS; i++)
        sum = plus(sum, times(at[BM_SHARE_LEFT + i],
                              vector_at(&flow->increments, x + links[i].x, y + links[i].y)));
    float_vector solved = {at[BM_OFFSET_X], at[BM_OFFSET_Y]};
    solved = plus(solved, times(sum.x, (float_vector){at[BM_MATRIX_XX], at[BM_MATRIX_XY]}));
    solved = plus(solved, times(sum.y, (float_vector){at[BM_MATRIX_XY], at[BM_MATRIX_YY]}));
    const float_vector beyond =
        times(BM_OVERRELAXATION, minus(solved, vector_at(&flow->increments, x, y)));
    put_vector(&flow->increments, x, y, confined(plus(solved, beyond), BM_MOST_INCREMENT));
}

static void relax_if_even(const float_stage *stage, int x, int y)
{
    if ((x + y) % 2 == 0)
        relax_pixel(stage->flow, x, y);
}

static void relax_if_odd(const float_stage *stage, int x, int y)
{
    if ((x + y) % 2 == 1)
        relax_pixel(stage->flow, x, y);
}

static void increment(const float_stage *stage, int x, int y)
{
    const bm_float_flow *flow = stage->flow;
    const float_vector step =
        in_units(vector_at(&flow->increments, x, y), 1 << (BM_INCREMENT_BITS - BM_FIELD_BITS));
    put_vector(&flow->next_field, x, y,
               confined(plus(vector_at(&flow->field, x, y), step),
                        stage->step->level.radius * FIELD_UNIT));
}

void bm_float_flow_relax(const float_stage *stage)
{
    const int width = stage->step->level.width, height = stage->step->level.height;
    bm_float_flow_apply(stage, linearise, width, height);
    for (int sweep = 0; sweep < BM_SWEEPS; sweep++)
        bm_float_flow_apply(stage, sweep % 2 ? relax_if_odd : relax_if_even, width, height);
    bm_float_flow_apply(stage, increment, width, height);
}
