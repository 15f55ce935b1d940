/* LUMA. */
#include "convert/cuda/launch.h"
#include "gpu/device.h"

BM_KERNEL(convert_luma, BM_CONVERT_THREADS, bm_conversion, job)
{
    const int x = grid_x(), y = grid_y();
    if (x < job.to.width && y < job.to.height)
        bm_put_sample(BM_ROW(void, &job.to, y), bm_sample_size(job.to.format), x,
                      bm_luma_of_pixel(BM_ROW(const void, &job.from, y), job.from.format, x));
}
