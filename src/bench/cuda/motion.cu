/* The benchmark's motion kernels. All but the naive one are the library's own search, but
 * give no candidate up early, so that all forms do the same work on any images. */
#include "bench/cuda/forms.h"
#include "bench/cuda/launch.h"
#include "motion/cuda/exhaustive_search.h"

BM_DEVICE void write_vector(const bm_bench_job &job, int column, int row, bm_vector v)
{
    BM_ROW(int32_t, &job.winners, row)[column] = bm_vector_code(v);
}

/* A thread block for each block and a thread for each candidate, straight from global memory. */
BM_KERNEL(bench_motion_naive, BM_NAIVE_THREADS, bm_bench_gpu_job, given)
{
    BM_BLOCK_SHARED uint64_t best;
    const bm_bench_job &job = given.job;
    const bm_area block = bm_bench_block(&job, block_x(), block_y());
    const int side = job.range.max - job.range.min + 1;
    if (thread_x() == 0)
        best = UINT64_MAX;
    sync_block();
    uint64_t least = UINT64_MAX;
    for (int i = thread_x(); i < side * side; i += threads_x()) {
        bm_vector v = {job.range.min + i % side, job.range.min + i / side};
        uint64_t cost = (uint32_t)bm_naive_cost(&job, block, v);
        uint64_t key = cost << 32 | rank_of(v.x, v.y);
        least = key < least ? key : least;
    }
    atomic_min(&best, least);
    sync_block();
    if (thread_x() == 0)
        write_vector(job, block_x(), block_y(), vector_of_rank((uint32_t)best));
}

#define KERNEL(name, form, unroll)                                                                 \
    BM_KERNEL(name, BM_EXHAUSTIVE_THREADS, bm_bench_gpu_job, given)                                \
    {                                                                                              \
        search_exhaustively<candidate_run<form, unroll, false>>(                                   \
            given.search,                                                                          \
            [&](int column, int row, bm_vector v) { write_vector(given.job, column, row, v); });   \
    }
BM_BENCH_KERNELS(KERNEL, motion, float, 11)
BM_BENCH_KERNELS(KERNEL, motion, half, 11)
BM_BENCH_KERNELS(KERNEL, motion, unpacked, 11)
BM_BENCH_KERNELS(KERNEL, motion, packed, 11)
BM_BENCH_KERNELS(KERNEL, motion, packed, 3)
BM_BENCH_KERNELS(KERNEL, motion, packed, 13)
