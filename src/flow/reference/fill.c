/* FILL: the facets become a node's prior and slopes, and a node that needs it takes the prior. */
#include "flow/reference/stages.h"

void bm_float_flow_fill(const float_stage *stage, int column, int row)
{
    float_node *node = node_at(stage, column, row);
    const bool has_facets = stage->grid->level > 0;
    if (has_facets) {
        const bm_float_facet *dx = facet_at(stage, 0, column, row);
        const bm_float_facet *dy = facet_at(stage, 1, column, row);
        node->prior = (float_vector){dx->value, dy->value};
        node->across = confined((float_vector){dx->slope_x, dy->slope_x}, BM_MOST_NODE_SLOPE);
        node->down = confined((float_vector){dx->slope_y, dy->slope_y}, BM_MOST_NODE_SLOPE);
    }
    if (has_facets ? node->state != BMATCH_PIXEL_MATCHED : node->state == BM_BLANK_NODE)
        node->vector[stage->grid->turn] = node->prior;
}
