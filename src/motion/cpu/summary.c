/* SUMMARY: a pass over the finished blocks, too short to be worth vectors or tiles. */
#include "motion/cpu/backend.h"
#include "motion/verdicts.h"

/* The byte that holds a rank, which becomes the rank within that byte. */
static int byte_of_rank(const int counts[256], int *rank)
{
    int byte = 0;
    while (*rank >= counts[byte])
        *rank -= counts[byte++];
    return byte;
}

/* The lower medians of x and y among the `members` blocks with a verdict, found a byte at a time so
 * that nothing is sorted. */
static bm_vector median(const bm_block *blocks, int count, uint32_t verdict, int members)
{
    bm_vector rank = {(members - 1) / 2, (members - 1) / 2};
    bm_vector found = {0, 0};
    BM_UNROLL
    for (int shift = 8; shift >= 0; shift -= 8) {
        int counts[2][256] = {{0}};
        for (int i = 0; i < count; i++) {
            if (blocks[i].verdict != verdict)
                continue;
            const int x = (blocks[i].x - INT16_MIN) >> shift;
            const int y = (blocks[i].y - INT16_MIN) >> shift;
            counts[0][x & 255] += x >> 8 == found.x;
            counts[1][y & 255] += y >> 8 == found.y;
        }
        found.x = found.x << 8 | byte_of_rank(counts[0], &rank.x);
        found.y = found.y << 8 | byte_of_rank(counts[1], &rank.y);
    }
    return bm_vector_of(found.x + INT16_MIN, found.y + INT16_MIN);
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
    summary.median = median(blocks, count, deciding, summary.verdicts[deciding]);
    summary.vote = job->camera->vote;
    summary.camera = bm_final_camera(job->camera, &summary);
    int inliers = 0;
    for (int row = 0; row < job->whole.rows; row++)
        for (int column = 0; column < job->whole.columns; column++)
            inliers += bm_is_inlier(job, summary.camera, column, row);
    summary.inliers = inliers;
    if (bm_is_mostly_lost(&summary))
        for (int i = 0; i < count; i++)
            summary.confirmed +=
                bm_is_confirmed(job, i % job->whole.columns, i / job->whole.columns);
    return summary;
}
