/* DIFFERENCE, naively. */
#include "flow/reference/stages.h"

static double blurred(const bm_float_frame *frame, int x, int y)
{
    return (4 * grey_at(frame, x, y) + grey_at(frame, x - 1, y) + grey_at(frame, x + 1, y) +
            grey_at(frame, x, y - 1) + grey_at(frame, x, y + 1)) /
           8;
}

void bm_float_flow_difference(const float_stage *stage, int x, int y)
{
    const double a = blurred(stage->level->luma, x, y), b = blurred(&stage->flow->warped, x, y) / 4;
    *pixel_at(&stage->flow->mean, x, y) = (float)rounded(8 * (a + b) / 2);
    *pixel_at(&stage->flow->difference, x, y) = (float)rounded(8 * (b - a));
}
