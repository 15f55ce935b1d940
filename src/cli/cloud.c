#include "cli/cloud.h"

#include <math.h>
#include <stdlib.h>

#include "base/plane.h"
#include "io/luma.h"

static uint8_t channel_at(const io_image *view, int shift, int x, int y, int channel)
{
    if (view->rgb)
        return view->rgb[3 * ((ptrdiff_t)y * view->luma.width + x) + channel];
    if (view->luma.format == BMATCH_U8)
        return BM_ROW(uint8_t, &view->luma, y)[x];
    return (uint8_t)(BM_ROW(uint16_t, &view->luma, y)[x] >> shift);
}

bool cli_build_cloud(const bmatch_plane *points, const io_image *view, cli_cloud *cloud)
{
    const size_t pixels = (size_t)points->width * (size_t)points->height;
    if (pixels > cloud->capacity) {
        cli_free_cloud(cloud);
        cloud->xyz = calloc(pixels, 3 * sizeof *cloud->xyz);
        cloud->rgb = calloc(pixels, 3);
        if (!cloud->xyz || !cloud->rgb)
            return false;
        cloud->capacity = pixels;
    }
    const int shift = view->rgb ? 0 : io_excess_bits(&view->luma);
    cloud->count = 0;
    for (int y = 0; y < points->height; y++)
        for (int x = 0; x < points->width; x++) {
            const float *point = BM_ROW(const float, points, y) + 3 * x;
            if (isnan(point[2]))
                continue;
            const size_t at = 3 * cloud->count++;
            for (int i = 0; i < 3; i++) {
                cloud->xyz[at + (size_t)i] = point[i];
                cloud->rgb[at + (size_t)i] = channel_at(view, shift, x, y, i);
            }
        }
    return true;
}

void cli_free_cloud(cli_cloud *cloud)
{
    free(cloud->xyz);
    free(cloud->rgb);
    *cloud = (cli_cloud){0};
}
