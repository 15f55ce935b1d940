/* CONFIRM: see setup/vote_rules.h. A block takes a bin, and hands it to the host. Each way of each
 * witness has a warp. */
#include "stereo/cuda/patches.h"

template <int WORDS, int ROWS>
BM_DEVICE bm_evidence match_one_way(const bmatch_plane &from, const bmatch_plane &in,
                                    const bm_witness_search &search)
{
    const int y = search.patch.y, expected = search.expected;
    patch<WORDS, ROWS> own;
    load_patch(own, from, search.patch.x, y);

    /* key = cost << 2 | 0 at the expected place, 1 to its left, and 2 to its right */
    const bm_range allowed = {bm_max(expected - 1, search.places.min),
                              bm_min(expected + 1, search.places.max)};
    uint32_t key = UINT32_MAX;
    try_places<WARP>(own, in, y, allowed, [&](int place, int, uint32_t cost) {
        key = min_u32(key, cost << 2 | (place < expected ? 1U : place > expected ? 2U : 0U));
    });
    key = warp_min(key);
    const int best = expected + (key % 4 == 2) - (key % 4 == 1);

    uint32_t second = BM_NO_SECOND_COST;
    try_places<WARP>(own, in, y, search.places, [&](int place, int, uint32_t cost) {
        if (bm_abs(place - best) > BM_NEAR_THE_BEST)
            second = min_u32(second, cost);
    });
    return bm_evidence_of((int)(key >> 2), (int)warp_min(second));
}

/* The shape is a constant, so that the loops over the patch unroll. */
template <bool TALL>
BM_DEVICE bm_evidence check_witness(const bm_gpu_votes &job, bm_witness witness, int vote,
                                    bool back)
{
    const int second = 1 + witness.row % job.probe.phases;
    const bmatch_plane from = job.features[back ? second : 0];
    const bmatch_plane in = job.features[back ? 0 : second];
    witness.tall = TALL;
    const bm_area area = bm_witness_patch(&from, witness);
    if (area.x < 0 || area.y < 0)
        return BM_CLEAR_EVIDENCE; /* so small a view has no better evidence than the vote */
    const bm_witness_search there =
        bm_plan_witness_search(area, from.width, vote, job.probe.rivals, false);
    const bm_witness_search search =
        bm_plan_witness_search(area, from.width, vote, job.probe.rivals, back);
    if (!bm_can_match(&there) || !bm_can_match(&search))
        return BM_NO_EVIDENCE;
    const bm_evidence match = match_one_way < TALL ? 1 : 2,
                      BM_PROBE_CELL_HEIGHT << TALL > (from, in, search);
    const bool only_fair = !back && match == BM_CLEAR_EVIDENCE && bm_is_plain_edge(&from, area);
    return only_fair ? BM_FAIR_EVIDENCE : match;
}

enum { THREADS = BM_CONFIRM_WARPS * WARP };

BM_KERNEL(stereo_confirm, THREADS, bm_gpu_votes, job)
{
    BM_BLOCK_SHARED bm_evidence found[BM_WITNESSES][2];
    const int vote = job.probe.searched.min + block_x();
    const int seat = thread_x() / WARP / 2;
    const bool back = thread_x() / WARP % 2;
    const int64_t key = job.bins[block_x()].witnesses[seat];
    const bm_witness witness = bm_witness_of(key);
    const bm_evidence match = !key || !bm_needs_witnesses(&job.probe, vote) ? BM_NO_EVIDENCE
                              : witness.tall ? check_witness<true>(job, witness, vote, back)
                                             : check_witness<false>(job, witness, vote, back);
    if (thread_x() % WARP == 0)
        found[seat][back] = match;
    sync_block();
    if (thread_x() != 0)
        return;
    bm_vote_bin bin = job.bins[block_x()];
    BM_UNROLL
    for (int i = 0; i < BM_WITNESSES; i++)
        bm_weigh_witness(&bin, bm_witness_of(bin.witnesses[i]),
                         found[i][0] < found[i][1] ? found[i][0] : found[i][1]);
    job.results[block_x()] = bin;
}
