/* EXPOSURE: each view's contrast, from a few thousand samples. It is one tile. */
#include "stereo/cpu/kernels.h"

enum { SAMPLE_COLUMNS = 128 };

static bm_contrast contrast_of(const bm_luma_source *rows)
{
    int width = rows->image.width;
    int spacing = bm_divide_up(width, SAMPLE_COLUMNS);
    bm_contrast contrast = {0};
    for (int y = 0; y < rows->image.height; y++) {
        /* Staggered, so that a pattern of the same period is not met in one phase only. */
        for (int x = y % spacing; x + BM_TEXTURE_REACH < width; x += spacing) {
            int a = bm_source_luma(rows, x, y);
            int b = bm_source_luma(rows, x + BM_TEXTURE_REACH, y);
            bool counts = !rows->masked || (a && b);
            contrast.sum += counts ? bm_abs(a - b) : 0;
            contrast.count += counts;
        }
    }
    return contrast;
}

static int bits_in_use(const bm_luma_source *rows)
{
    int bits = 0;
    for (int y = 0; y < rows->image.height; y++)
        for (int x = 0; x < rows->image.width; x++)
            bits |= bm_source_luma(rows, x, y);
    return bits;
}

void bm_setup_exposure(bm_survey *survey, int tile, void *scratch)
{
    (void)tile;
    (void)scratch;
    for (int i = 0; i < 2; i++) {
        const bm_luma_source *rows = &survey->sources[i];
        survey->contrasts[i] = contrast_of(rows);
        if (survey->prefilter == BM_LUMA && rows->image.format == BMATCH_U16)
            survey->contrasts[i].bits_in_use = bits_in_use(rows);
    }
}
