/* LANDMARKS: see setup/landmark_rules.h. A block takes a landmark. All its threads search, twice:
 * for the best place, and then for the second best. Its first warp follows the patch. */
#include "stereo/cuda/patch_fit.h"
#include "stereo/cuda/patches.h"

using landmark_patch = patch<BM_PATCH / 4, BM_PATCH>;

struct block_minima {
    uint64_t best; /* key << 32 | column */
    uint32_t second_cost;
};

/* Calls visit(x, y, cost) for the calling thread's share of the search's places. */
template <typename F>
BM_DEVICE void try_all(const landmark_patch &own, const bmatch_plane &features,
                       const bm_patch_search &search, F visit)
{
    const bm_range words = words_of(search.columns);
    const int across = bm_range_length(words);
    for (int i = thread_x(); i < across * bm_range_length(search.rows); i += BM_SEARCH_THREADS) {
        const int y = search.rows.min + i / across;
        try_word(own, features, words.min + i % across, y, search.columns,
                 [&](int x, int, uint32_t cost) { visit(x, y, cost); });
    }
}

BM_DEVICE bm_patch_match find_patch(const landmark_patch &own, const bmatch_plane &features,
                                    const bm_patch_search &search, block_minima &minima)
{
    const bool leads_warp = thread_x() % WARP == 0;
    if (thread_x() == 0)
        minima = {UINT64_MAX, INT32_MAX >> BM_PATCH_ROW_BITS};
    sync_block();

    /* A thread meets the columns of one row from left to right. */
    uint32_t key = UINT32_MAX, column = 0;
    try_all(own, features, search, [&](int x, int y, uint32_t cost) {
        const uint32_t tried = cost << BM_PATCH_ROW_BITS | (uint32_t)y;
        column = tried < key ? (uint32_t)x : column;
        key = min_u32(key, tried);
    });
    const uint32_t least = warp_min(key);
    column = warp_min(key == least ? column : UINT32_MAX);
    if (leads_warp)
        atomic_min(&minima.best, (uint64_t)least << 32 | column);
    sync_block();
    key = (uint32_t)(minima.best >> 32);
    const bm_vector best = {(int)(uint32_t)minima.best, (int)(key % (1 << BM_PATCH_ROW_BITS))};

    uint32_t second = UINT32_MAX;
    try_all(own, features, search, [&](int x, int, uint32_t cost) {
        if (bm_abs(x - best.x) > BM_NEAR_THE_BEST)
            second = min_u32(second, cost);
    });
    second = warp_min(second);
    if (leads_warp)
        atomic_min(&minima.second_cost, second);
    sync_block();
    return {best, (int)(key >> BM_PATCH_ROW_BITS), (int)minima.second_cost};
}

BM_DEVICE void follow(const bm_gpu_landmarks &job, bm_patch_track track, bm_landmark &landmark)
{
    const bool second = reads_second_patch();
    bm_patch_shift shift;
    do {
        const bmatch_plane luma = job.luma[track.level][second];
        const bm_vector first_centre = track.centres[0], second_centre = track.centres[1];
        shift = fit_patch(luma, second ? second_centre : first_centre, job.masked);
    } while (bm_follow_shift(&track, shift, job.finest, &landmark));
}

BM_KERNEL(stereo_landmarks, BM_SEARCH_THREADS, bm_gpu_landmarks, job)
{
    BM_BLOCK_SHARED block_minima minima;
    const bm_patch_search search = bm_plan_patch_search(&job.search, &job.features[0], block_x());
    landmark_patch own;
    load_patch(own, job.features[0], search.corner.x, search.corner.y);
    bm_landmark landmark = {};
    if (search.in_view && texture_of(own, BM_FLAT_LAPLACIAN) >= BM_LEAST_PATCH_TEXTURE) {
        const bm_patch_match match = find_patch(own, job.features[1], search, minima);
        landmark.outcome = BM_LANDMARK_LOST;
        landmark.rough = {match.corner.x - search.corner.x, match.corner.y - search.corner.y};
        if (thread_x() < WARP && bm_is_worth_following(match))
            follow(job, bm_start_track(job.search.level, search.corner, match.corner), landmark);
    }
    if (thread_x() == 0)
        job.results[block_x()] = landmark;
}
