/* A disparity map in shades of grey, for image and video editors. */
#include <math.h>

#include "base/plane.h"
#include "io/preview.h"
#include "io/preview/percentile.h"

enum { UNKNOWN = 0, FARTHEST = 1, NEAREST = 255, STRAY_PERCENT = 1 };

io_colour_scale io_choose_grey_scale(const bmatch_plane *disparity)
{
    float low = io_percentile(disparity, STRAY_PERCENT);
    float high = io_percentile(disparity, 100 - STRAY_PERCENT);
    if (high == low) /* a flat scene takes the middle grey */
        return (io_colour_scale){low - 1, high + 1};
    return (io_colour_scale){low, high};
}

static uint8_t shade_of(float disparity, io_colour_scale scale)
{
    if (!isfinite(disparity))
        return UNKNOWN;
    float share = (disparity - scale.low) / (scale.high - scale.low);
    share = share > 0 ? share : 0;
    share = share < 1 ? share : 1;
    return (uint8_t)(FARTHEST + (int)(share * (NEAREST - FARTHEST) + 0.5F));
}

void io_shade_disparity(const bmatch_plane *disparity, io_colour_scale scale,
                        const bmatch_plane *grey)
{
    for (int y = 0; y < disparity->height; y++) {
        const float *disparities = BM_ROW(const float, disparity, y);
        uint8_t *shades = BM_ROW(uint8_t, grey, y);
        for (int x = 0, width = disparity->width; x < width; x++)
            shades[x] = shade_of(disparities[x], scale);
    }
}
