/* What the finished blocks say of the frame as a whole. */
#include <math.h>

#include "motion/pipeline.h"
#include "motion/rules.h"

enum {
    CUT_PERCENT = 66, /* of the blocks with detail are lost across a cut */
};

/* The peak is that of the bits in use, also where the frames were stretched to be matched. */
static double psnr(const bm_motion_job *job, uint64_t squared_error)
{
    if (squared_error == 0)
        return INFINITY;
    int peak = UINT8_MAX;
    while (peak < job->depth.floor >> job->depth.shift)
        peak = 2 * peak + 1;
    return 10 * log10((double)peak * peak * job->width * job->height / (double)squared_error);
}

void bm_report_motion(bmatch_context *context, const bm_motion_job *job, bm_motion_summary summary)
{
    const int found = summary.verdicts[BM_BLOCK_FOUND];
    const int lost = summary.verdicts[BM_BLOCK_LOST];
    double *figures = context->figures;
    figures[BMATCH_RANGE_MIN] = -job->radius;
    figures[BMATCH_RANGE_MAX] = job->radius;
    figures[BMATCH_GLOBAL_DX] = (double)summary.median.x / BM_PIXEL;
    figures[BMATCH_GLOBAL_DY] = (double)summary.median.y / BM_PIXEL;
    figures[BMATCH_PSNR] = psnr(job, summary.squared_error);
    figures[BMATCH_SCENE_CUT] = (int64_t)lost * 100 > (int64_t)(found + lost) * CUT_PERCENT;
}
