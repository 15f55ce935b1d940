/* All that device code may use. It is C++17 with no CUDA header, so that nvcc, clang, and the
 * host's compiler for the tests all build it. ptx.h has the instructions, and the tests'
 * emulation.h the same names in plain C++; this file and packed.h build on either.
 *
 *   BM_KERNEL(name, threads, type, job) { ... }   a kernel of at most `threads` threads a block,
 *                                                 with one parameter, `const type job`
 *   BM_KERNEL_FOR_BLOCKS(name, threads, blocks, type, job)
 *                                                 the same, with as many registers as let a
 *                                                 multiprocessor hold `blocks` blocks
 *   BM_DEVICE                                     marks a function, which is always inlined
 *   BM_SHARING                                    the same, for one that declares shared arrays, or
 *                                                 passes its lambda to one that does
 *   BM_BLOCK_SHARED                               marks an array in shared memory
 *   BM_UNROLL, BM_UNROLL_BY(count)                go before a loop
 *
 * Every live lane of a warp must take part in a shuffle, a vote or a reduction. */
#ifndef BM_GPU_DEVICE_H
#define BM_GPU_DEVICE_H

#include "base/plane.h"

enum { WARP = 32 };

#if defined(__CUDACC__) || defined(__CUDA__)
#include "gpu/ptx.h"
#else
#include "emulation.h"
#endif

#include "gpu/packed.h"

/* For loads and stores of 8 and 16 bytes, at addresses aligned to as much. */
template <int COUNT> struct alignas(4 * COUNT) words {
    uint32_t at[COUNT];
};

template <int COUNT> BM_DEVICE words<COUNT> load_words(const void *from)
{
    return *static_cast<const words<COUNT> *>(from);
}

template <int COUNT> BM_DEVICE void store_words(void *to, words<COUNT> value)
{
    *static_cast<words<COUNT> *>(to) = value;
}

/* The block's dynamic shared memory, aligned to 16 bytes. */
template <typename T> BM_DEVICE T *dynamic_shared()
{
    return static_cast<T *>(dynamic_shared_start());
}

BM_DEVICE int thread_in_block() { return thread_y() * threads_x() + thread_x(); }
BM_DEVICE int grid_x() { return block_x() * threads_x() + thread_x(); }
BM_DEVICE int grid_y() { return block_y() * threads_y() + thread_y(); }

/* A word that other threads may be changing by atomics. */
BM_DEVICE uint32_t atomic_read(const volatile uint32_t *at) { return *at; }

BM_DEVICE bool warp_any(bool condition) { return warp_ballot(condition) != 0; }

#ifndef BM_NATIVE_REDUCTIONS
BM_DEVICE uint32_t warp_min(uint32_t value)
{
    BM_UNROLL
    for (int step = WARP / 2; step > 0; step /= 2)
        value = min_u32(value, shuffle_xor(value, step));
    return value;
}

BM_DEVICE uint32_t warp_max(uint32_t value) { return ~warp_min(~value); }

BM_DEVICE uint32_t warp_add(uint32_t value)
{
    BM_UNROLL
    for (int step = WARP / 2; step > 0; step /= 2)
        value += shuffle_xor(value, step);
    return value;
}
#endif

#endif
