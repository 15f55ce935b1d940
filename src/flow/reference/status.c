/* STATUS, naively. */
#include "flow/reference/stages.h"
#include "flow/status_rules.h"

static int status_at(const float_stage *stage, int x, int y)
{
    const int side = BM_NODE_SPACING << stage->grid->level;
    const float_node *node = node_at(stage, x / side, y / side);
    const float_vector v = scaled(vector_at(&stage->flow->flow, x, y), FIELD_UNIT);
    if (node->state == BM_BLANK_NODE)
        return BMATCH_PIXEL_AMBIGUOUS;
    if (!stays_in(&stage->flow->flow, x, y, v))
        return BMATCH_PIXEL_OUT_OF_VIEW;

    const bm_node_grid *backward = &stage->step->backward;
    const int backward_side = BM_NODE_SPACING << backward->level;
    const float_vector whole = in_units(v, FIELD_UNIT);
    const float_node *back = node_in(stage, backward, 1, (x + (int)whole.x) / backward_side,
                                     (y + (int)whole.y) / backward_side);
    const float_vector returned =
        scaled(back->vector[backward->turn], 2.0 * FIELD_UNIT / NODE_UNIT);
    if (length(plus(v, returned)) <= (is_weak(node) ? BM_WEAK_MISS : BM_STRONG_MISS))
        return BMATCH_PIXEL_MATCHED;
    return node->state == BMATCH_PIXEL_OCCLUDED ? BMATCH_PIXEL_OCCLUDED : BMATCH_PIXEL_AMBIGUOUS;
}

void bm_float_flow_status(const float_stage *stage, int x, int y)
{
    *pixel_at(&stage->flow->status, x, y) = (float)status_at(stage, x, y);
}
