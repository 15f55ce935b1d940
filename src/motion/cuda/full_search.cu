/* FULL_SEARCH: see exhaustive_search.h. */
#include "motion/cuda/exhaustive_search.h"
#include "motion/cuda/launch.h"

template <int COST> BM_SHARING void search_blocks(const bm_gpu_full_search &given)
{
    auto write = [&](int column, int row, bm_vector v) {
        bm_node node = {(int16_t)(v.x * BM_PIXEL), (int16_t)(v.y * BM_PIXEL), 0};
        given.whole.nodes[(ptrdiff_t)row * given.whole.columns + column] = node;
    };
    search_exhaustively<candidate_run<packed_form<COST>, BM_FULL_DEPTH, true>>(given.search, write);
}

BM_KERNEL(motion_full_search_sad, BM_EXHAUSTIVE_THREADS, bm_gpu_full_search, given)
{
    search_blocks<BM_SAD>(given);
}

BM_KERNEL(motion_full_search_ssd, BM_EXHAUSTIVE_THREADS, bm_gpu_full_search, given)
{
    search_blocks<BM_SSD>(given);
}
