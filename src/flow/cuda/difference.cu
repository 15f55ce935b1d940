/* DIFFERENCE, with a thread for each pixel. */
#include "flow/cuda/stages.h"

/* 4 times a pixel, plus its four neighbours. */
template <typename T>
BM_DEVICE int blurred(const bm_flow_level &level, const bmatch_plane &plane, bm_vector at)
{
    int sum = 4 * pixel<T>(plane, at);
    BM_UNROLL
    for (int link = 0; link < BM_LINKS; link++)
        sum += pixel<T>(plane, nearest_pixel(level, moved(at, link_offset(link))));
    return sum;
}

BM_KERNEL(flow_difference, BM_FLOW_THREADS, bm_gpu_flow_step, given)
{
    const bm_flow_level &level = given.step.level;
    const bm_vector at = grid_place();
    if (!is_within(at, level.width, level.height))
        return;
    const int own = 4 * blurred<uint8_t>(level, level.luma[0], at);
    const int warped = blurred<int16_t>(level, given.step.warped, at);
    pixel<int16_t>(given.job.mean, at) = (int16_t)bm_round_shift(warped + own, 3);
    pixel<int16_t>(given.job.difference, at) = (int16_t)bm_round_shift(warped - own, 2);
}
