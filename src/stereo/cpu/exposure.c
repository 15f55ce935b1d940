/* EXPOSURE: each view's contrast, from a few thousand samples, and where it is needed its
 * brightest luma. It is one tile. */
#include "stereo/cpu/kernels.h"
#include "stereo/setup/setup.h"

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

/* The most that two neighbours both reach, so that a stuck pixel does not count. */
static int brightest_of(const bm_luma_source *source)
{
    const int width = source->image.width;
    const int step = width > 1;
    int brightest = 0;
    for (int y = 0; y < source->image.height; y++) {
        const uint16_t *row = BM_ROW(const uint16_t, &source->image, y);
        const uint8_t *mask = source->mask.data ? BM_ROW(const uint8_t, &source->mask, y) : NULL;
        for (int x = 0; x + step < width; x++)
            if (row[x] > brightest && row[x + step] > brightest &&
                (!mask || (mask[x] && mask[x + step])))
                brightest = bm_min(row[x], row[x + step]);
    }
    return brightest;
}

void bm_setup_exposure(bm_survey *survey, int tile, void *scratch)
{
    (void)tile;
    (void)scratch;
    for (int i = 0; i < 2; i++) {
        const bm_luma_source *source = &survey->sources[i];
        bm_luma_source rows = *source;
        rows.image = bm_exposure_rows(&source->image);
        rows.mask = bm_exposure_rows(&source->mask);
        survey->contrasts[i] = contrast_of(&rows);
        if (bm_needs_luma_shift(survey->prefilter, source))
            survey->contrasts[i].brightest = brightest_of(source);
    }
}
