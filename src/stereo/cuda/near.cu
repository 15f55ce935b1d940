/* NEAR: see setup/vote_rules.h. BM_CELL_LANES lanes share a cell. A cell that has lost its vote
 * tries no more places, but its lanes still take part in the warp's shuffles.
 *
 * The dynamic shared memory has a bit for each coarse cell of the row: whether it is supported. */
#include "stereo/cuda/patches.h"

BM_DEVICE void mark_supported(const bm_near_search &near, int coarse_row)
{
    for (int first = 0; first < near.coarse_votes.width; first += BM_SEARCH_THREADS) {
        const int x = first + thread_x();
        const uint32_t bits = warp_ballot(x < near.coarse_votes.width &&
                                          bm_supported_vote(&near, x, coarse_row) != BM_NO_VOTE);
        if (x % WARP == 0)
            dynamic_shared<uint32_t>()[x / WARP] = bits;
    }
}

/* The nearest supported cell from `from` on, to the right or to the left; -1 for none. */
BM_DEVICE int nearest_supported(int from, int count, bool rightward)
{
    uint32_t wanted = rightward ? ~0U << from % WARP : ~0U >> (WARP - 1 - from % WARP);
    for (int word = from / WARP; word >= 0 && word * WARP < count; word += rightward ? 1 : -1) {
        const uint32_t bits = dynamic_shared<uint32_t>()[word] & wanted;
        if (bits)
            return word * WARP + WARP - 1 - leading_zeros(rightward ? bits & -bits : bits);
        wanted = ~0U;
    }
    return -1;
}

/* The least key of the cell, whose lanes search in groups of LANES. */
template <int LANES>
BM_DEVICE int least_key(const bm_gpu_votes &job, const probe_cell &own, bm_range places)
{
    uint32_t least = INT32_MAX;
    try_places<LANES>(own, job.features[1], block_y() * BM_PROBE_CELL_HEIGHT,
                      {bm_max(places.min, 0), places.max}, [&](int place, int, uint32_t cost) {
                          const uint32_t index = (uint32_t)(place - places.min);
                          least = min_u32(least, cost << BM_PLACE_BITS | index);
                      });
    return (int)cell_min(least);
}

/* Half of the cell's lanes take the prior on its left, and half that on its right. */
BM_DEVICE bm_range places_of_prior(const bm_gpu_votes &job, int coarse_row, int x)
{
    const bm_near_search &near = job.near;
    const int cell = nearest_supported(own_cell() / near.coarse_scale, near.coarse_votes.width,
                                       thread_x() % BM_CELL_LANES >= BM_CELL_LANES / 2);
    if (cell < 0)
        return {0, -1};
    const int prior = pixel<int16_t>(near.coarse_votes, cell, coarse_row) * near.coarse_scale;
    return bm_prior_places(x, job.features[0].width, prior);
}

BM_DEVICE int vote_of(const bm_gpu_votes &job, int coarse_row, bool may_vote)
{
    const bm_range none = {0, -1};
    const int width = job.features[0].width;
    const int x = may_vote ? own_cell() * BM_PROBE_CELL_WIDTH : 0;
    probe_cell own;
    load_patch(own, job.features[0], x, block_y() * BM_PROBE_CELL_HEIGHT);
    const int texture = texture_of(own, BM_STEREO_SOBEL_CLIP);
    may_vote &= texture >= BM_LEAST_CELL_TEXTURE;

    const int at_priors = least_key<BM_CELL_LANES / 2>(
        job, own, may_vote ? places_of_prior(job, coarse_row, x) : none);
    may_vote &= at_priors >> BM_PLACE_BITS >= bm_explained_cost(texture);
    if (!warp_any(may_vote))
        return BM_NO_VOTE;

    const bm_range places = may_vote ? bm_near_places(x, width, job.probe.searched) : none;
    const int key = least_key<BM_CELL_LANES>(job, own, places);
    const int vote = bm_near_vote(key, texture, x, places, job.probe.searched);
    const int rival = least_key<BM_CELL_LANES>(
        job, own, vote != BM_NO_VOTE ? bm_near_places(x, width, job.near.ordinary) : none);
    return rival >> BM_PLACE_BITS < bm_rival_cost(key) ? (int)BM_NO_VOTE : vote;
}

BM_KERNEL(stereo_near, BM_SEARCH_THREADS, bm_gpu_votes, job)
{
    clear_bins(job);
    const int coarse_row = block_y() / job.near.coarse_scale;
    mark_supported(job.near, coarse_row);
    sync_block();
    const bm_range cells = bm_near_cells(&job.features[0], job.probe.searched, block_y());
    write_vote(job, vote_of(job, coarse_row, own_cell() >= cells.min && own_cell() <= cells.max));
}
