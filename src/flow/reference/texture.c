/* TEXTURE, naively: level 0 is blurred afresh for each tap. */
#include "flow/reference/stages.h"
#include "flow/rules.h"

static double quarters_at(const bm_float_frame *luma, int x, int y, bool blurs)
{
    if (!blurs)
        return 4 * grey_at(luma, x, y);
    double sum = 0;
    for (int j = -1; j <= 1; j++)
        for (int i = -1; i <= 1; i++)
            sum += (i ? 1 : 2) * (j ? 1 : 2) * grey_at(luma, x + i, y + j);
    return rounded(sum / 4);
}

void bm_float_flow_texture(const float_stage *stage, int x, int y)
{
    static const bm_vector taps[4] = {{2, 0}, {-2, 0}, {0, 2}, {0, -2}};
    const bm_float_frame *luma = &stage->level->luma[stage->frame];
    const int level = stage->step->level.index;
    const double clip = level == 0 ? BM_FINEST_CLIP : level == 1 ? BM_FINE_CLIP : BM_COARSE_CLIP;
    const double gain = floor(16 * BM_TEXTURE_MIDDLE / clip) / 16;
    const double own = quarters_at(luma, x, y, level == 0);
    float *word = pixel_at(&stage->level->texture[stage->frame], x, y);
    for (int i = 0; i < 4; i++) {
        const double other = quarters_at(luma, x + taps[i].x, y + taps[i].y, level == 0);
        word[i] = (float)(BM_TEXTURE_MIDDLE + rounded(limited(other - own, clip) * gain));
    }
}
