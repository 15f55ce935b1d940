/* SAMPLE_RANGE, with a warp for each row. */
#include "gpu/device.h"
#include "motion/cuda/launch.h"

BM_KERNEL(motion_sample_range, BM_PLANE_THREADS, bm_gpu_sample_range, given)
{
    uint32_t least = UINT16_MAX;
    uint32_t most = 0;
    const uint16_t *row = BM_ROW(const uint16_t, &given.frame, grid_y());
    for (int x = thread_x(); x < given.frame.width && grid_y() < given.frame.height; x += WARP) {
        least = min_u32(least, row[x]);
        most = max_u32(most, row[x]);
    }
    least = warp_min(least);
    most = warp_max(most);
    if (thread_x() == 0) {
        atomic_min(&given.range->min, (int)least);
        atomic_max(&given.range->max, (int)most);
    }
}
