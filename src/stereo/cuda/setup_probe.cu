/* The set-up's PROBE: see setup/vote_rules.h. BM_CELL_LANES lanes share a cell, and each keeps its
 * two least keys of either parity. key = cost << 15 | index of d. The rows of cells take the phases
 * of the second view in turn. */
#include "stereo/cuda/patches.h"

BM_KERNEL(stereo_setup_probe, BM_SEARCH_THREADS, bm_gpu_votes, job)
{
    clear_bins(job);
    const bmatch_plane second = job.features[1 + block_y() % job.probe.phases];
    const int x = bm_min(own_cell(), job.probe.votes.width - 1) * BM_PROBE_CELL_WIDTH;
    const int y = block_y() * BM_PROBE_CELL_HEIGHT;
    const bm_range tried = bm_disparities_in_view(job.probe.searched, x, second.width);
    probe_cell own;
    load_patch(own, job.features[0], x, y);

    uint32_t least[2] = {INT32_MAX, INT32_MAX}, next[2] = {INT32_MAX, INT32_MAX};
    try_places<BM_CELL_LANES>(
        own, second, y, {x - tried.max, x - tried.min}, [&](int place, int phase, uint32_t cost) {
            const uint32_t key = cost << BM_PROBE_INDEX_BITS | (uint32_t)(x - tried.min - place);
            next[phase % 2] = min_u32(next[phase % 2], max_u32(least[phase % 2], key));
            least[phase % 2] = min_u32(least[phase % 2], key);
        });
    const uint32_t even = cell_min(least[0]), odd = cell_min(least[1]);
    const uint32_t best = min_u32(even, odd);
    const uint32_t own_least = even < odd ? least[0] : least[1];
    const uint32_t own_next = even < odd ? next[0] : next[1];
    const uint32_t second_best = cell_min(own_least == best ? own_next : own_least);
    write_vote(job, bm_cell_vote((int)best, (int)second_best, tried.min));
}
