/* EXPOSURE: each view's contrast, from a few thousand samples, and where it is needed its
 * brightest luma. It is one tile. */
#include "stereo/cpu/kernels.h"
#include "stereo/setup/exposure_rules.h"

void bm_setup_exposure(bm_survey *survey, int tile, void *scratch)
{
    (void)tile;
    (void)scratch;
    for (int i = 0; i < 2; i++) {
        const bm_luma_source source = survey->sources[i];
        bm_contrast contrast = {0};
        for (int row = 0; row < BM_SAMPLE_ROWS; row++)
            for (int column = 0; column < BM_SAMPLE_COLUMNS; column++)
                bm_sample_contrast(&source, column, row, &contrast);
        if (bm_needs_luma_shift(survey->prefilter, &source))
            for (int y = 0; y < source.image.height; y++)
                contrast.brightest =
                    bm_max(contrast.brightest, bm_brightest_in_row(&source, y, 0, 1));
        survey->contrasts[i] = contrast;
    }
}
