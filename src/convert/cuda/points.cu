/* POINTS. */
#include "convert/cuda/launch.h"
#include "gpu/device.h"

BM_KERNEL(convert_points, BM_CONVERT_THREADS, bm_conversion, job)
{
    const int x = grid_x(), y = grid_y();
    if (x >= job.to.width || y >= job.to.height)
        return;
    bm_point *points = BM_ROW(bm_point, &job.to, y);
    points[x] = bm_point_of(&job.reprojection, x, y, BM_ROW(float, &job.from, y)[x],
                            BM_ROW(uint8_t, &job.states, y)[x]);
}
