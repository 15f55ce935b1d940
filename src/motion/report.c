/* What the finished blocks say of the frame as a whole. */
#include <math.h>

#include "kernels/motion_rules.h"
#include "motion/pipeline.h"

enum {
    CUT_PERCENT = 66, /* of the blocks with detail are lost across a cut */
};

/* The blocks of one verdict, and one component of their vectors. */
typedef struct sample {
    const bm_block *blocks;
    int count;
    uint32_t verdict;
    bool vertical;
} sample;

/* The lower median of `members` values, found a byte at a time so that nothing is sorted. */
static int median(sample sample, int members)
{
    int rank = (members - 1) / 2;
    int found = 0;
    for (int shift = 8; shift >= 0; shift -= 8) {
        int counts[256] = {0};
        for (int i = 0; i < sample.count; i++) {
            const bm_block *block = &sample.blocks[i];
            int key = ((sample.vertical ? block->y : block->x) - INT16_MIN) >> shift;
            counts[key & 255] += (block->verdict == sample.verdict) & (key >> 8 == found);
        }
        int byte = 0;
        while (rank >= counts[byte])
            rank -= counts[byte++];
        found = found << 8 | byte;
    }
    return found + INT16_MIN;
}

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

bm_motion_summary bm_summarise_motion(const bm_motion_job *job)
{
    const bm_block *blocks = job->blocks;
    const int count = job->whole.columns * job->whole.rows;
    bm_motion_summary summary = {0};
    for (int i = 0; i < count; i++) {
        summary.verdicts[blocks[i].verdict]++;
        summary.squared_error += blocks[i].squared_error;
    }
    const uint32_t voters = bm_voters(&summary);
    summary.median.x = median((sample){blocks, count, voters, false}, summary.verdicts[voters]);
    summary.median.y = median((sample){blocks, count, voters, true}, summary.verdicts[voters]);
    return summary;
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
