/* SHORTLIST, in one thread block. Each thread has a run of the cells, so that the targets stay in
 * order. */
#include "motion/cuda/window.h"
#include "motion/mover_rules.h"

BM_KERNEL(motion_shortlist, BM_PLANE_THREADS, bm_gpu_step, given)
{
    static_assert((int)BM_MISMATCHES == BM_PLANE_THREADS, "a thread clears each count");
    BM_BLOCK_SHARED int counts[2][BM_MISMATCHES];
    BM_BLOCK_SHARED int targets[BM_PLANE_THREADS];
    const bm_motion_job *job = &given.job;
    const int cells = job->movers.columns * job->movers.rows;
    const int first = thread_x() * bm_divide_up(cells, BM_PLANE_THREADS);
    const int end = bm_min(first + bm_divide_up(cells, BM_PLANE_THREADS), cells);
    counts[0][thread_x()] = counts[1][thread_x()] = targets[thread_x()] = 0;
    sync_block();
    for (int i = first; i < end; i++)
        for (int frame = 0; frame < 2; frame++)
            if (job->cells[i].mismatch[frame])
                atomic_add(&counts[frame][job->cells[i].mismatch[frame]], 1);
    sync_block();
    const int least = bm_least_listed(job, counts[1], 1);
    for (int i = first; i < end; i++)
        targets[thread_x()] += job->cells[i].mismatch[1] >= least;
    sync_block();
    int count = 0;
    for (int i = 0; i < thread_x(); i++)
        count += targets[i];
    for (int i = first; i < end; i++)
        if (job->cells[i].mismatch[1] >= least)
            job->shortlist->targets[count++] = {i % job->movers.columns, i / job->movers.columns};
    if (thread_x() == BM_PLANE_THREADS - 1) {
        job->shortlist->least[0] = bm_least_listed(job, counts[0], 0);
        job->shortlist->least[1] = least;
        job->shortlist->count = count;
    }
}
