/* SMOOTH, with a thread for each pixel. A block first puts its part of the field into shared
 * memory. */
#include "flow/cuda/stages.h"

enum { REACH = 3, COLUMNS = WARP + 2 * REACH, ROWS = BM_FLOW_THREADS / WARP + 2 * REACH };

BM_DEVICE int smoothed(const int *own)
{
    int near[BM_TAPS], taps[BM_SMOOTH_TAPS];
    BM_UNROLL
    for (int i = 0; i < BM_TAPS; i++)
        near[i] =
            own[(bm_tap_offset(i).y * COLUMNS + bm_tap_offset(i).x) * BM_SMOOTH_MEDIAN_SPACING];
    BM_UNROLL
    for (int i = 0; i < BM_SMOOTH_TAPS; i++)
        taps[i] = own[bm_smooth_offset(i).y * COLUMNS + bm_smooth_offset(i).x];
    return bm_smoothed(near, taps);
}

BM_KERNEL(flow_smooth, BM_FLOW_THREADS, bm_gpu_flow_step, given)
{
    BM_BLOCK_SHARED int parts[2][ROWS * COLUMNS];
    const bm_flow_level &level = given.step.level;
    const bm_vector at = grid_place(), place = {thread_x() + REACH, thread_y() + REACH};
    for (int i = thread_in_block(); i < ROWS * COLUMNS; i += BM_FLOW_THREADS) {
        const bm_vector source = moved(moved(at, place, -1), {i % COLUMNS, i / COLUMNS});
        const bm_vector v = load_field(given.step.from, nearest_pixel(level, source));
        parts[0][i] = v.x;
        parts[1][i] = v.y;
    }
    sync_block();
    if (!is_within(at, level.width, level.height))
        return;
    const int own = place.y * COLUMNS + place.x;
    const bm_vector v = {smoothed(parts[0] + own), smoothed(parts[1] + own)};
    const bool stays = bm_stays_within(at.x, v.x, BM_FIELD_BITS, level.width) &&
                       bm_stays_within(at.y, v.y, BM_FIELD_BITS, level.height);
    const bm_vector node = {at.x >> BM_NODE_SPACING_BITS, at.y >> BM_NODE_SPACING_BITS};
    pixel<int16_t>(given.job.guide, at) = (int16_t)bm_guide(
        pixel<uint8_t>(level.luma[0], at), stays, node_item(level.nodes[0], node, BM_NODE_STATE));
    pixel<int16_t>(given.job.grain, at) =
        (int16_t)bm_grain(&pixel<uint8_t>(level.luma[0], at), level.luma[0].stride);
    store_field(given.step.to, at, v);
}
