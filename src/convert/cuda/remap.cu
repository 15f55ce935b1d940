/* REMAP. */
#include "convert/cuda/launch.h"
#include "gpu/device.h"

BM_KERNEL(convert_remap, BM_CONVERT_THREADS, bm_conversion, job)
{
    const int x = grid_x(), y = grid_y();
    if (x >= job.to.width || y >= job.to.height)
        return;
    const int size = bm_sample_size(job.to.format), channels = bm_channels(job.to.format);
    const bm_tap tap = bm_tap_at(&job.map, x, y);
    for (int channel = 0; channel < channels; channel++) {
        const int at = tap.x * channels + channel;
        uint32_t rows[2] = {0, 0};
        BM_UNROLL
        for (int i = 0; i < 2; i++) {
            const void *row = BM_ROW(const void, &job.from, tap.y + i);
            if (tap.x != BM_OUTSIDE)
                rows[i] = bm_weigh_two(bm_get_sample(row, size, at),
                                       bm_get_sample(row, size, at + channels), tap.right);
        }
        bm_put_sample(BM_ROW(void, &job.to, y), size, x * channels + channel,
                      bm_blend_rows(rows[0], rows[1], tap.lower));
    }
}
