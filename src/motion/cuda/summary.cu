/* SUMMARY, in one thread block. The host would take as long over it as the GPU takes over the whole
 * search. */
#include "gpu/device.h"
#include "motion/cuda/launch.h"
#include "motion/verdicts.h"

enum { BINS = 256, LOW_BITS = 24 };

BM_DEVICE int count_blocks(const bm_motion_job &job) { return job.whole.columns * job.whole.rows; }

BM_DEVICE void tally(bm_motion_summary *summary, const bm_gpu_summary &given)
{
    uint32_t verdicts[BM_BLOCK_LOST + 1] = {};
    uint64_t error = 0;
    BM_UNROLL_BY(8)
    for (int i = thread_x(); i < count_blocks(given.job); i += BM_SUMMARY_THREADS) {
        error += given.job.blocks[i].squared_error;
        BM_UNROLL
        for (uint32_t verdict = 0; verdict <= BM_BLOCK_LOST; verdict++)
            verdicts[verdict] += given.job.blocks[i].verdict == verdict;
    }
    error = ((uint64_t)warp_add((uint32_t)(error >> LOW_BITS)) << LOW_BITS) +
            warp_add((uint32_t)error % (1 << LOW_BITS));
    BM_UNROLL
    for (int verdict = 0; verdict <= BM_BLOCK_LOST; verdict++) {
        int count = (int)warp_add(verdicts[verdict]);
        if (thread_x() % WARP == 0)
            atomic_add(&summary->verdicts[verdict], count);
    }
    if (thread_x() % WARP == 0)
        atomic_add(&summary->squared_error, error);
}

/* The search for the median of x or y, a byte at a time. */
struct median_search {
    int found; /* the bytes so far, of the value less INT16_MIN */
    int rank;  /* among the values that start so */
    int counts[BINS];
};

BM_DEVICE void count_bytes(median_search (&searches)[2], const bm_gpu_summary &given,
                           uint32_t deciding, int shift)
{
    const int found[2] = {searches[0].found, searches[1].found};
    BM_UNROLL_BY(4)
    for (int i = thread_x(); i < count_blocks(given.job); i += BM_SUMMARY_THREADS) {
        const bm_block block = given.job.blocks[i];
        BM_UNROLL
        for (int axis = 0; axis < 2; axis++) {
            int key = ((axis ? block.y : block.x) - INT16_MIN) >> shift;
            if (block.verdict == deciding && key / BINS == found[axis])
                atomic_add(&searches[axis].counts[key % BINS], 1);
        }
    }
}

/* A thread for each bin of both searches; the one whose bin holds the rank takes the step. */
BM_DEVICE void find_byte(median_search (&searches)[2], const bm_gpu_summary &given,
                         uint32_t deciding, int shift)
{
    median_search &search = searches[thread_x() / BINS % 2];
    const int bin = thread_x() % BINS;
    const bool has_bin = thread_x() < 2 * BINS;
    if (has_bin)
        search.counts[bin] = 0;
    sync_block();
    count_bytes(searches, given, deciding, shift);
    sync_block();
    const int count = has_bin ? search.counts[bin] : 0;
    int rank = search.rank;
    for (int i = 0; count > 0 && i < bin; i++)
        rank -= search.counts[i];
    sync_block();
    if (rank >= 0 && rank < count) {
        search.found = search.found * BINS + bin;
        search.rank = rank;
    }
}

BM_DEVICE void count_agreement(bm_motion_summary *summary, const bm_motion_job &job)
{
    const bm_similarity camera = summary->camera;
    const bool mostly_lost = bm_is_mostly_lost(summary);
    uint32_t confirmed = 0, inliers = 0;
    for (int i = thread_x(); i < count_blocks(job); i += BM_SUMMARY_THREADS) {
        const int column = i % job.whole.columns, row = i / job.whole.columns;
        confirmed += mostly_lost && bm_is_confirmed(&job, column, row);
        inliers += bm_is_inlier(&job, camera, column, row);
    }
    confirmed = warp_add(confirmed);
    inliers = warp_add(inliers);
    if (thread_x() % WARP == 0) {
        atomic_add(&summary->confirmed, (int)confirmed);
        atomic_add(&summary->inliers, (int)inliers);
    }
}

BM_KERNEL(motion_summary, BM_SUMMARY_THREADS, bm_gpu_summary, given)
{
    BM_BLOCK_SHARED bm_motion_summary summary;
    BM_BLOCK_SHARED median_search searches[2];
    if (thread_x() == 0)
        summary = {};
    sync_block();
    tally(&summary, given);
    sync_block();
    const uint32_t deciding = bm_deciding_verdict(&summary);
    if (thread_x() < 2) {
        searches[thread_x()].found = 0;
        searches[thread_x()].rank = (summary.verdicts[deciding] - 1) / 2;
    }
    find_byte(searches, given, deciding, 8);
    find_byte(searches, given, deciding, 0);
    sync_block();
    if (thread_x() == 0) {
        summary.median = {searches[0].found + INT16_MIN, searches[1].found + INT16_MIN};
        summary.vote = given.job.camera->vote;
        summary.camera = bm_final_camera(given.job.camera, &summary);
    }
    sync_block();
    count_agreement(&summary, given.job);
    sync_block();
    if (thread_x() == 0)
        *given.summary = summary;
}
