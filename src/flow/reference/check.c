/* CHECK: a node's state, and what it brings to the fit of the facets. */
#include "flow/check_rules.h"
#include "flow/reference/stages.h"

static const bm_float_frame *node_luma(const float_stage *stage)
{
    return &stage->level[BM_NODE_SPACING_BITS].luma[stage->frame];
}

static double contrast_at(const float_stage *stage, int column, int row)
{
    const int spacing = stage->grid->level == 0 ? 2 : 1;
    double least = INFINITY, greatest = -INFINITY;
    for (int y = row - spacing; y <= row + spacing; y += spacing) {
        for (int x = column - spacing; x <= column + spacing; x += spacing) {
            least = fmin(least, grey_at(node_luma(stage), x, y));
            greatest = fmax(greatest, grey_at(node_luma(stage), x, y));
        }
    }
    return greatest - least;
}

static int state_of(const float_stage *stage, int column, int row)
{
    if (is_weak(node_at(stage, column, row)) &&
        contrast_at(stage, column, row) <= BM_BLANK_CONTRAST)
        return BM_BLANK_NODE;
    bm_vector cell;
    if (!find_landing(stage, column, row, &cell))
        return BMATCH_PIXEL_OUT_OF_VIEW;

    const float_vector v = latest_at(stage, column, row);
    const float_claim *claim = &node_at(stage, cell.x, cell.y)->claim[stage->grid->turn];
    const bool ousted = distance(v, scaled(claim->whole, NODE_UNIT)) > BM_CLAIM_TOLERANCE;
    const int level = stage->grid->level;
    if (level == 0)
        return ousted ? BMATCH_PIXEL_OCCLUDED : BMATCH_PIXEL_MATCHED;

    const bm_node_grid *other = &stage->step->level.nodes[!stage->frame];
    const float_node *back = node_in(stage, other, !stage->frame, cell.x, cell.y);
    const double tolerance = (level > 1 ? BM_RETURN_TOLERANCE : BM_FINE_RETURN_TOLERANCE) +
                             length(v) * BM_RETURN_SHARE / 256;
    if (length(plus(v, back->vector[other->turn])) <= tolerance)
        return BMATCH_PIXEL_MATCHED;
    return ousted ? BMATCH_PIXEL_OCCLUDED : BMATCH_PIXEL_AMBIGUOUS;
}

static float_vector camera_vote(const float_stage *stage)
{
    const bm_vector *camera = stage->flow->plan.job.camera;
    const float_vector shift = scaled((float_vector){camera->x, camera->y}, stage->frame ? -1 : 1);
    return confined(in_units(shift, 1 << stage->grid->level), node_limit(stage));
}

/* Along the direction (dx, dy). */
static double bend_at(const float_stage *stage, int column, int row, int dx, int dy)
{
    const float_vector ends =
        plus(latest_at(stage, column - dx, row - dy), latest_at(stage, column + dx, row + dy));
    return fmin(distance(ends, scaled(latest_at(stage, column, row), 2)), BM_MOST_BEND);
}

static double edge_at(const float_stage *stage, int column, int row, int dx, int dy)
{
    const bm_float_frame *luma = node_luma(stage);
    const double step = fabs(grey_at(luma, column + dx, row + dy) - grey_at(luma, column, row));
    return fmin(BM_NODE_EDGE_PER_LUMA * step, BM_MOST_NODE_EDGE);
}

void bm_float_flow_check(const float_stage *stage, int column, int row)
{
    const int state = state_of(stage, column, row);
    node_at(stage, column, row)->state = state;
    if (stage->grid->level == 0)
        return;
    const bool matched = state == BMATCH_PIXEL_MATCHED;
    const float_vector value = matched ? latest_at(stage, column, row) : camera_vote(stage);
    const double roughness = bend_at(stage, column, row, 1, 0) + bend_at(stage, column, row, 0, 1);
    const double loss = matched ? 0 : state == BM_BLANK_NODE ? BM_BLANK_LOSS : BM_REJECTED_LOSS;
    for (int part = 0; part < 2; part++)
        *facet_at(stage, part, column, row) = (bm_float_facet){
            .own_value = part ? value.y : value.x,
            .weight = -BM_ROUGHNESS_LOSS * roughness - loss,
            .edge = {edge_at(stage, column, row, 1, 0), edge_at(stage, column, row, 0, 1)}};
}
