/* Scales the features to each view's own contrast, so that neither exposure nor depth matters. */
#include "stereo/setup/setup.h"

enum {
    SAMPLE_ROWS = 32,
    SAMPLE_COLUMNS = 128,
    LEAST_GAIN = 8, /* still takes the largest difference to the clip */
    MOST_GAIN = INT16_MAX
};

bmatch_plane bm_exposure_rows(const bmatch_plane *plane)
{
    bmatch_plane rows = *plane;
    if (!plane->data)
        return rows;
    int spacing = bm_divide_up(plane->height, SAMPLE_ROWS);
    rows.data = BM_ROW(char, plane, (spacing - 1) / 2);
    rows.stride *= spacing;
    rows.height = bm_divide_up(plane->height - (spacing - 1) / 2, spacing);
    return rows;
}

/* Feature steps in the mean luma difference of a texture tap. Large images are soft: at that
 * distance they show less of the scene, and finer steps would only count their grain. */
static int steps_in_mean_contrast(const bmatch_plane *image)
{
    int megapixels = image->width * image->height >> 20;
    return megapixels < 2 ? 12 : megapixels < 4 ? 8 : 5;
}

static int gain_of(const bm_luma_source *rows, int steps)
{
    int width = rows->image.width;
    int spacing = bm_divide_up(width, SAMPLE_COLUMNS);
    int64_t contrast = 0;
    int64_t count = 0;
    for (int y = 0; y < rows->image.height; y++) {
        /* Staggered, so that a pattern of the same period is not met in one phase only. */
        for (int x = y % spacing; x + BM_TEXTURE_REACH < width; x += spacing) {
            int a = bm_source_luma(rows, x, y);
            int b = bm_source_luma(rows, x + BM_TEXTURE_REACH, y);
            bool counts = !rows->masked || (a && b);
            contrast += counts ? bm_abs(a - b) : 0;
            count += counts;
        }
    }
    int64_t gain = contrast ? (count * steps << 15) / contrast : MOST_GAIN;
    return gain < LEAST_GAIN ? LEAST_GAIN : gain > MOST_GAIN ? MOST_GAIN : (int)gain;
}

/* All the bits that any sample has. */
static int bits_in_use(const bm_luma_source *rows)
{
    int bits = 0;
    for (int y = 0; y < rows->image.height; y++)
        for (int x = 0; x < rows->image.width; x++)
            bits |= bm_source_luma(rows, x, y);
    return bits;
}

void bm_measure_exposure(bm_luma_source sources[2], const bm_luma_source rows[2], int prefilter)
{
    /* Two deep views share a shift, or equal luma would not match. */
    int deep_bits = 0;
    for (int i = 0; i < 2; i++)
        if (prefilter == BM_LUMA && rows[i].image.format == BMATCH_U16)
            deep_bits |= bits_in_use(&rows[i]);
    int deep_shift = bm_shift_into_byte(deep_bits);
    for (int i = 0; i < 2; i++) {
        sources[i].gain = gain_of(&rows[i], steps_in_mean_contrast(&sources[i].image));
        sources[i].luma_shift = rows[i].image.format == BMATCH_U16 ? deep_shift : 8;
    }
}
