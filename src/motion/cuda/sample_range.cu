/* SAMPLE_RANGE, with a warp for each row. */
#include "gpu/device.h"
#include "motion/cuda/launch.h"
#include "motion/depth_rules.h"

BM_DEVICE void widen(bm_range *total, bm_range own)
{
    const uint32_t least = warp_min((uint32_t)own.min);
    const uint32_t most = warp_max((uint32_t)own.max);
    if (thread_x() == 0) {
        atomic_min(&total->min, (int)least);
        atomic_max(&total->max, (int)most);
    }
}

BM_KERNEL(motion_sample_range, BM_PLANE_THREADS, bm_gpu_sample_range, given)
{
    const int width = given.frames[0].width;
    const uint16_t *a = BM_ROW(const uint16_t, &given.frames[0], grid_y());
    const uint16_t *b = BM_ROW(const uint16_t, &given.frames[1], grid_y());
    bm_sample_survey own = bm_start_survey(given.survey->fence);
    for (int x = thread_x(); x < width && grid_y() < given.frames[0].height; x += WARP) {
        own.runs = bm_with_run(bm_with_run(own.runs, a, x, width), b, x, width);
        bm_survey_pixel(&own, a[x], b[x]);
    }
    widen(&given.survey->runs, own.runs);
    widen(&given.survey->inside, own.inside);
    widen(&given.survey->changing[0], own.changing[0]);
    widen(&given.survey->changing[1], own.changing[1]);
    if (own.outliers)
        atomic_add(&given.survey->outliers, own.outliers);
}
