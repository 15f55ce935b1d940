/* The samples from which the stage EXPOSURE measures a view, for the CPU and the GPU. */
#ifndef BM_STEREO_SETUP_EXPOSURE_RULES_H
#define BM_STEREO_SETUP_EXPOSURE_RULES_H

#include "stereo/setup/job.h"

enum { BM_SAMPLE_ROWS = 32, BM_SAMPLE_COLUMNS = 128 };

/* Adds sample (column, row) of an evenly spaced grid, unless it lies outside the image. The rows
 * are staggered, so that a pattern of the same period is not met in one phase only. */
BM_SHARED_INLINE void bm_sample_contrast(const bm_luma_source *source, int column, int row,
                                         bm_contrast *contrast)
{
    const int across = bm_divide_up(source->image.width, BM_SAMPLE_COLUMNS);
    const int down = bm_divide_up(source->image.height, BM_SAMPLE_ROWS);
    const int x = column * across + row % across;
    const int y = row * down + (down - 1) / 2;
    if (x + BM_TEXTURE_REACH >= source->image.width || y >= source->image.height)
        return;
    const int a = bm_source_luma(source, x, y);
    const int b = bm_source_luma(source, x + BM_TEXTURE_REACH, y);
    const bool counts = !source->masked || (a && b);
    contrast->sum += counts ? bm_abs(a - b) : 0;
    contrast->count += counts;
}

/* Deep luma without a prefilter is shifted into a byte, by as much as any of its rows asks. */
BM_SHARED bool bm_needs_luma_shift(int prefilter, const bm_luma_source *source)
{
    return prefilter == BM_LUMA && source->image.format == BMATCH_U16;
}

/* The most that two neighbours in row y of a U16 view both reach, so that a stuck pixel does not
 * count. Only every `step`th pair from column `first` on is looked at. */
BM_SHARED_INLINE int bm_brightest_in_row(const bm_luma_source *source, int y, int first, int step)
{
    const int width = source->image.width;
    const int next = width > 1;
    const uint16_t *row = BM_ROW(const uint16_t, &source->image, y);
    const uint8_t *mask = source->mask.data ? BM_ROW(const uint8_t, &source->mask, y) : NULL;
    int brightest = 0;
    for (int x = first; x + next < width; x += step)
        if (!mask || (mask[x] && mask[x + next]))
            brightest = bm_max(brightest, bm_min(row[x], row[x + next]));
    return brightest;
}

#endif
