/* WARP: Keys' cubic. Its taps are rounded to 64ths as the rules round them, and add up to 1. */
#include "flow/reference/stages.h"
#include "flow/variational_rules.h"

/* Returns the first of the four columns or rows. */
static int find_taps(double taps[4], double position)
{
    const double f = position - floor(position), sharpness = BM_CUBIC_SHARPNESS / 16.0;
    taps[0] = -rounded(64 * sharpness * f * (1 - f) * (1 - f)) / 64;
    taps[3] = -rounded(64 * sharpness * f * f * (1 - f)) / 64;
    taps[2] = rounded(64 * f * f * (3 - 2 * f)) / 64 - taps[0];
    taps[1] = 1 - taps[0] - taps[2] - taps[3];
    return (int)floor(position) - 1;
}

void bm_float_flow_warp(const float_stage *stage, int x, int y)
{
    const float_vector v = scaled(vector_at(&stage->flow->field, x, y), 1.0 / FIELD_UNIT);
    double across[4], down[4], sum = 0;
    const int left = find_taps(across, x + v.x), top = find_taps(down, y + v.y);
    for (int j = 0; j < 4; j++)
        for (int i = 0; i < 4; i++)
            sum += across[i] * down[j] * grey_at(&stage->level->luma[1], left + i, top + j);
    *pixel_at(&stage->flow->warped, x, y) = (float)rounded(4 * sum);
}
