/* DEPTH. */
#include "convert/cuda/launch.h"
#include "gpu/device.h"

BM_KERNEL(convert_depth, BM_CONVERT_THREADS, bm_conversion, job)
{
    const int x = grid_x(), y = grid_y();
    if (x >= job.to.width || y >= job.to.height)
        return;
    float *depths = BM_ROW(float, &job.to, y);
    depths[x] = bm_depth_of(&job.reprojection, BM_ROW(float, &job.from, y)[x]);
}
