/* FINISH, with a thread for each pixel of the caller's flow. */
#include "flow/cuda/stages.h"

BM_DEVICE bm_vector upsampled(const bm_gpu_flow_step &given, bm_vector at)
{
    const int luma = pixel<uint8_t>(given.job.luma, at);
    int parts[2][4], least = INT32_MAX;
    bm_vector likest = {};
    BM_UNROLL
    for (int i = 0; i < 4; i++) {
        const bm_vector tap = nearest_pixel(given.step.level, bm_nearest_pixel(at.x, at.y, i));
        const bm_vector v = load_field(given.step.from, tap);
        const int unlike = bm_abs(luma_of_guide(pixel<int16_t>(given.job.guide, tap)) - luma);
        parts[0][i] = v.x;
        parts[1][i] = v.y;
        if (unlike < least) {
            least = unlike;
            likest = v;
        }
    }
    return {bm_upsampled(parts[0], likest.x, given.job.radius),
            bm_upsampled(parts[1], likest.y, given.job.radius)};
}

BM_KERNEL(flow_finish, BM_FLOW_THREADS, bm_gpu_flow_step, given)
{
    const bm_vector at = grid_place();
    if (!is_within(at, given.job.width, given.job.height))
        return;
    const bm_vector v =
        given.step.level.index ? upsampled(given, at) : load_field(given.step.from, at);
    float *to = BM_ROW(float, &given.job.flow, at.y) + 2 * at.x;
    to[0] = (float)v.x * (1.0F / (1 << BM_FIELD_BITS));
    to[1] = (float)v.y * (1.0F / (1 << BM_FIELD_BITS));
}
