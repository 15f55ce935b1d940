/* TALLY: see setup/vote_rules.h. A thread takes a cell. */
#include "gpu/device.h"
#include "stereo/cuda/setup_launch.h"

BM_KERNEL(stereo_tally, BM_PIXEL_THREADS, bm_gpu_votes, job)
{
    if (grid_x() >= job.probe.votes.width || grid_y() >= job.probe.votes.height)
        return;
    const bm_cell_tally cell = bm_tally_cell(&job.probe.votes, grid_x(), grid_y());
    if (!cell.pairs)
        return;
    bm_vote_bin &bin = job.bins[cell.vote - job.probe.searched.min];
    atomic_max(reinterpret_cast<uint64_t *>(&bin.witnesses[cell.seat]), (uint64_t)cell.key);
    atomic_add(&bin.pairs, cell.pairs);
}
