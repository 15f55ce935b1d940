/* RAW_FLOW: each pixel takes its block's vector. */
#include "motion/cpu/stages.h"

static void repeat_blocks(const bm_motion_job *job, int y)
{
    const float *vector = BM_ROW(const float, &job->vectors, y / job->block);
    float *to = BM_ROW(float, &job->flow, y);
    for (int left = 0; left < job->width; left += job->block, vector += 2)
        for (int x = left; x < bm_min(left + job->block, job->width); x++)
            memcpy(to + 2 * x, vector, 2 * sizeof *vector);
}

void BM_PER_ISA(bm_motion_raw_flow)(const bm_motion_job *job, const bm_motion_step *step,
                                    const bm_motion_tile *tile)
{
    (void)step;
    for (int y = tile->top; y < tile->bottom; y++) {
        float *to = BM_ROW(float, &job->flow, y);
        if (y > tile->top && y % job->block)
            memcpy(to, BM_ROW(float, &job->flow, y - 1), (size_t)job->width * 2 * sizeof *to);
        else
            repeat_blocks(job, y);
    }
}
