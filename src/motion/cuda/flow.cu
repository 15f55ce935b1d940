/* FLOW, with a thread for each pixel. */
#include "gpu/device.h"
#include "motion/cuda/launch.h"
#include "motion/flow_rules.h"

enum {
    FIELD_COLUMNS = WARP + 2 * BM_FIELD_PAD,
    FIELD_ROWS = BM_PLANE_THREADS / WARP + 2 * BM_FIELD_PAD
};

/* Stages the thread block's part of the field, with the edges repeated, and returns the x of this
 * thread's pixel. */
BM_SHARING const int16_t *stage_field(const bmatch_plane &field)
{
    BM_BLOCK_SHARED int16_t staged[FIELD_ROWS * FIELD_COLUMNS][2];
    const int left = block_x() * WARP - BM_FIELD_PAD;
    const int top = block_y() * threads_y() - BM_FIELD_PAD;
    for (int i = thread_in_block(); i < FIELD_ROWS * FIELD_COLUMNS; i += BM_PLANE_THREADS) {
        int x = bm_clamp(left + i % FIELD_COLUMNS, 0, field.width - 1);
        int y = bm_clamp(top + i / FIELD_COLUMNS, 0, field.height - 1);
        uint32_t word = BM_ROW(const uint32_t, &field, y)[x];
        staged[i][0] = (int16_t)word;
        staged[i][1] = (int16_t)(word >> 16);
    }
    sync_block();
    return staged[(thread_y() + BM_FIELD_PAD) * FIELD_COLUMNS + thread_x() + BM_FIELD_PAD];
}

BM_KERNEL(motion_flow, BM_PLANE_THREADS, bm_gpu_step, given)
{
    const bm_motion_job *job = &given.job;
    const int16_t *own = job->raw ? nullptr : stage_field(job->field);
    if (grid_x() >= job->width || grid_y() >= job->height)
        return;
    float *to = BM_ROW(float, &job->flow, grid_y()) + 2 * grid_x();
    if (job->raw) {
        bm_vector v = bm_block_vector(job, grid_x(), grid_y());
        to[0] = (float)v.x / BM_PIXEL;
        to[1] = (float)v.y / BM_PIXEL;
    } else {
        to[0] = bm_flow_sample(own, 2 * FIELD_COLUMNS);
        to[1] = bm_flow_sample(own + 1, 2 * FIELD_COLUMNS);
    }
}
