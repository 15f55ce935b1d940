/* VARIETY: whether the views differ from each other, and each within itself. It is one tile, which
 * ends at the first differences. */
#include <string.h>

#include "stereo/cpu/kernels.h"

static bool differ(const bmatch_plane luma[2])
{
    for (int y = 0; y < luma[0].height; y++)
        if (memcmp(BM_ROW(uint16_t, &luma[0], y), BM_ROW(uint16_t, &luma[1], y),
                   (size_t)luma[0].width * sizeof(uint16_t)) != 0)
            return true;
    return false;
}

static bool varies(const bmatch_plane *view)
{
    const size_t pixel = (size_t)bm_pixel_size(view->format);
    const size_t bytes = pixel * (size_t)view->width;
    const uint8_t *first = view->data;
    if (memcmp(first, first + pixel, bytes - pixel) != 0)
        return true;
    for (int y = 1; y < view->height; y++)
        if (memcmp(first, BM_ROW(const uint8_t, view, y), bytes) != 0)
            return true;
    return false;
}

void bm_setup_variety(bm_survey *survey, int tile, void *scratch)
{
    (void)tile;
    (void)scratch;
    survey->variety = (differ(survey->luma[survey->finest]) ? BM_VIEWS_DIFFER : 0) |
                      (varies(&survey->sources[0].image) ? BM_FIRST_VARIES : 0) |
                      (varies(&survey->sources[1].image) ? BM_SECOND_VARIES : 0);
}
