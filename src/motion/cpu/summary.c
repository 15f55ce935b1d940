/* SUMMARY: a pass over the finished blocks, too short to be worth vectors or tiles. */
#include "motion/cpu/backend.h"
#include "motion/rules.h"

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

bm_motion_summary bm_summarise_motion(const bm_motion_job *job)
{
    const bm_block *blocks = job->blocks;
    const int count = job->whole.columns * job->whole.rows;
    bm_motion_summary summary = {0};
    for (int i = 0; i < count; i++) {
        summary.verdicts[blocks[i].verdict]++;
        summary.squared_error += blocks[i].squared_error;
    }
    const uint32_t deciding = bm_deciding_verdict(&summary);
    summary.median.x = median((sample){blocks, count, deciding, false}, summary.verdicts[deciding]);
    summary.median.y = median((sample){blocks, count, deciding, true}, summary.verdicts[deciding]);
    return summary;
}
