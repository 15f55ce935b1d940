/* CLAIM: of two claims, the lower cost stays; then the lower dy, and then the lower dx. */
#include "flow/reference/stages.h"
#include "flow/rules.h"

static bool precedes(float_claim a, float_claim b)
{
    if (a.cost != b.cost)
        return a.cost < b.cost;
    return a.whole.y != b.whole.y ? a.whole.y < b.whole.y : a.whole.x < b.whole.x;
}

void bm_float_flow_claim(const float_stage *stage, int column, int row)
{
    bm_vector cell;
    if (!find_landing(stage, column, row, &cell))
        return;
    const float_claim own = {floor(node_at(stage, column, row)->cost / (1 << BM_CLAIM_COST_SHIFT)),
                             in_units(latest_at(stage, column, row), NODE_UNIT)};
    float_claim *held = &node_at(stage, cell.x, cell.y)->claim[stage->grid->turn];
    if (precedes(own, *held))
        *held = own;
}
