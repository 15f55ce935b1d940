/* WARP, with a thread for each pixel. */
#include "flow/cuda/stages.h"
#include "gpu/words.h"

BM_KERNEL(flow_warp, BM_FLOW_THREADS, bm_gpu_flow_step, given)
{
    const bm_flow_level &level = given.step.level;
    const bm_vector at = grid_place();
    if (!is_within(at, level.width, level.height))
        return;
    const bm_vector v = load_field(given.step.from, at);
    const int x = bm_cubic_origin(at.x, v.x, level.width);
    const int y = bm_cubic_origin(at.y, v.y, level.height);
    uint32_t rows[4];
    BM_UNROLL
    for (int i = 0; i < 4; i++)
        rows[i] = unaligned_word(BM_ROW(uint8_t, &level.luma[1], y + i), x);
    pixel<int16_t>(given.step.warped, at) = (int16_t)bm_cubic(rows, v);
}
