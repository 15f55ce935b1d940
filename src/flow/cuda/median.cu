/* MEDIAN, with a thread for each pixel. A tap's value and weight are sorted as one key. */
#include "flow/cuda/stages.h"
#include "gpu/sort.h"

enum { WEIGHT_BITS = 8 };
static_assert(BM_MEDIAN_LIKENESS + BM_MOST_GRAIN < 1 << WEIGHT_BITS, "a weight fits a key");

BM_DEVICE int weighted_median(int *keys, int total)
{
    sort_nine(keys);
    int median = keys[BM_TAPS - 1], above = 0;
    BM_UNROLL
    for (int i = BM_TAPS - 1; i > 0; i--) {
        above += keys[i] & ((1 << WEIGHT_BITS) - 1);
        median = above <= total >> 1 ? keys[i - 1] : median;
    }
    return median >> WEIGHT_BITS;
}

BM_KERNEL(flow_median, BM_FLOW_THREADS, bm_gpu_flow_step, given)
{
    const bm_flow_step &step = given.step;
    const bm_vector at = grid_place();
    if (!is_within(at, step.level.width, step.level.height))
        return;
    const int luma = luma_of_guide(pixel<int16_t>(given.job.guide, at));
    int keys[2][BM_TAPS], total = 0;
    BM_UNROLL
    for (int i = 0; i < BM_TAPS; i++) {
        const bm_vector tap = nearest_pixel(step.level, moved(at, bm_tap_offset(i), step.spacing));
        const int weight = bm_median_weight(luma, pixel<int16_t>(given.job.guide, tap)) +
                           (i == BM_TAPS / 2 ? pixel<int16_t>(given.job.grain, at) : 0);
        const bm_vector v = load_field(step.from, tap);
        keys[0][i] = v.x * (1 << WEIGHT_BITS) + weight;
        keys[1][i] = v.y * (1 << WEIGHT_BITS) + weight;
        total += weight;
    }
    store_field(step.to, at, {weighted_median(keys[0], total), weighted_median(keys[1], total)});
}
