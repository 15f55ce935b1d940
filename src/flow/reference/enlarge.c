/* ENLARGE: a node lies half a node from the centre of the coarser one. */
#include "flow/reference/stages.h"

void bm_float_flow_enlarge(const float_stage *stage, int column, int row)
{
    const bm_node_grid *coarser = &stage->step->coarser[stage->frame];
    float_node *node = node_at(stage, column, row);
    *node = (float_node){0};
    if (!coarser->rows)
        return;
    const float_node *above = node_in(stage, coarser, stage->frame, column / 2, row / 2);
    const double x = column % 2 - 0.5, y = row % 2 - 0.5;
    node->prior = confined(along_slopes(scaled(above->prior, 2), above, x, y), node_limit(stage));
    if (stage->grid->level > 0) {
        node->across = above->across;
        node->down = above->down;
    }
    node->vector[stage->grid->turn] =
        along_slopes(scaled(above->vector[coarser->turn], 2), node, x, y);
}
