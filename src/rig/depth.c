/* Disparity to metres. */
#include <math.h>
#include <stdlib.h>

#include "base/plane.h"
#include "io/luma.h"
#include "rig/rig.h"

/* The ends are rounded as the depths are, so that a depth written as 0.3 lies within :0.3. */
static float depth_of(const camera_figures *rig, camera_depth_range kept, float disparity)
{
    double shift = disparity + rig->doffs;
    float depth = shift > 1e-6 ? (float)(rig->focal * rig->baseline / shift) : NAN;
    return depth >= (float)kept.min && depth <= (float)kept.max ? depth : NAN;
}

void camera_depth(const camera_rig *rig, camera_depth_range kept, const bmatch_plane *disparity,
                  const bmatch_plane *depth)
{
    const camera_figures figures = *camera_get_figures(rig);
    for (int y = 0; y < disparity->height; y++) {
        const float *disparities = BM_ROW(float, disparity, y);
        float *depths = BM_ROW(float, depth, y);
        for (int x = 0; x < disparity->width; x++)
            depths[x] = depth_of(&figures, kept, disparities[x]);
    }
}

static bool reserve_points(camera_cloud *cloud, size_t count)
{
    if (count <= cloud->capacity)
        return true;
    camera_free_cloud(cloud);
    cloud->xyz = calloc(count, 3 * sizeof *cloud->xyz);
    cloud->rgb = calloc(count, 3);
    if (!cloud->xyz || !cloud->rgb)
        return false;
    cloud->capacity = count;
    return true;
}

static uint8_t channel_at(const io_image *view, int shift, int x, int y, int channel)
{
    if (view->rgb)
        return view->rgb[3 * ((ptrdiff_t)y * view->luma.width + x) + channel];
    if (view->luma.format == BMATCH_U8)
        return BM_ROW(uint8_t, &view->luma, y)[x];
    return (uint8_t)(BM_ROW(uint16_t, &view->luma, y)[x] >> shift);
}

bool camera_build_cloud(const camera_rig *rig, camera_depth_range kept, camera_side side,
                        const bmatch_plane *disparity, const bmatch_plane *states,
                        const io_image *view, camera_cloud *cloud, io_error *error)
{
    if (!reserve_points(cloud, (size_t)disparity->width * (size_t)disparity->height))
        return io_fail_memory(error, "the point cloud");
    const camera_figures figures = *camera_get_figures(rig);
    const double cx = figures.cx + (side == CAMERA_RIGHT ? figures.doffs : 0);
    const double origin = side == CAMERA_RIGHT ? figures.baseline : 0;
    const int shift = view->rgb ? 0 : io_excess_bits(&view->luma);
    cloud->count = 0;
    for (int y = 0; y < disparity->height; y++)
        for (int x = 0; x < disparity->width; x++) {
            float z = depth_of(&figures, kept, BM_ROW(float, disparity, y)[x]);
            if (isnan(z) || BM_ROW(uint8_t, states, y)[x] != BMATCH_PIXEL_MATCHED)
                continue;
            size_t at = 3 * cloud->count++;
            cloud->xyz[at] = (float)(origin + (x - cx) * z / figures.focal);
            cloud->xyz[at + 1] = (float)((y - figures.cy) * z / figures.focal_y);
            cloud->xyz[at + 2] = z;
            for (int channel = 0; channel < 3; channel++)
                cloud->rgb[at + (size_t)channel] = channel_at(view, shift, x, y, channel);
        }
    return true;
}

void camera_free_cloud(camera_cloud *cloud)
{
    free(cloud->xyz);
    free(cloud->rgb);
    *cloud = (camera_cloud){0};
}
