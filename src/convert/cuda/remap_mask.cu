/* REMAP_MASK. */
#include "convert/cuda/launch.h"
#include "gpu/device.h"

BM_KERNEL(convert_remap_mask, BM_CONVERT_THREADS, bm_conversion, job)
{
    const int x = grid_x(), y = grid_y();
    if (x < job.to.width && y < job.to.height)
        BM_ROW(uint8_t, &job.to, y)[x] = bm_remap_mask(&job.from, bm_tap_at(&job.map, x, y));
}
