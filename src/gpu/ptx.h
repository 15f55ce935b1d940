/* The GPU's instructions, as inline PTX that nvcc and clang read alike. Include device.h. */
#ifndef BM_GPU_PTX_H
#define BM_GPU_PTX_H

#define BM_DEVICE static inline __attribute__((device, always_inline))
/* Not static: nvcc would put a hash of the source's path into the names of its arrays. */
#define BM_SHARING inline __attribute__((device, always_inline))
#define BM_BLOCK_SHARED __attribute__((shared))

#define BM_EMULATES_VABSDIFF4 (__CUDA_ARCH__ >= 1200)

/* Unless told that one block at a time will do, the assembler spills a few registers to fit more.
 * The kernels are tuned on sm_90, where they fit without that. */
#if defined __NVCC__ && __CUDA_ARCH__ != 900
#define BM_BOUNDS(threads) launch_bounds(threads, 1)
#else
#define BM_BOUNDS(threads) launch_bounds(threads)
#endif

/* A kernel that is built for sm_90 or later is launched while the one ahead of it is still ending
 * (programmatic dependent launch), which shortens the gap. So every kernel must begin with this. */
BM_DEVICE void wait_for_previous_kernel()
{
#if __CUDA_ARCH__ >= 900
    asm volatile("griddepcontrol.wait;" ::: "memory");
#endif
}

#define BM_ENTRY(name, bounds, type, job)                                                          \
    BM_SHARING void name##_body(type const &job);                                                  \
    extern "C" __attribute__((global, bounds)) void name(type const job)                           \
    {                                                                                              \
        wait_for_previous_kernel();                                                                \
        name##_body(job);                                                                          \
    }                                                                                              \
    BM_SHARING void name##_body(type const &job)
#define BM_KERNEL(name, threads, type, job) BM_ENTRY(name, BM_BOUNDS(threads), type, job)
#define BM_KERNEL_FOR_BLOCKS(name, threads, blocks, type, job)                                     \
    BM_ENTRY(name, launch_bounds(threads, blocks), type, job)

#undef BM_UNROLL
#define BM_UNROLL BM_PRAGMA(unroll)
#define BM_UNROLL_BY(count) BM_PRAGMA(unroll count)

/* ---- Where a thread is ---- */

#ifdef __NVCC__
#define BM_INDEX(name, variable, special)                                                          \
    BM_DEVICE int name() { return (int)variable; }
BM_DEVICE void sync_block() { __syncthreads(); }
#else
#define BM_INDEX(name, variable, special)                                                          \
    BM_DEVICE int name() { return __nvvm_read_ptx_sreg_##special(); }
BM_DEVICE void sync_block() { __nvvm_bar_sync(0); }
#endif

BM_INDEX(thread_x, threadIdx.x, tid_x)
BM_INDEX(thread_y, threadIdx.y, tid_y)
BM_INDEX(threads_x, blockDim.x, ntid_x)
BM_INDEX(threads_y, blockDim.y, ntid_y)
BM_INDEX(block_x, blockIdx.x, ctaid_x)
BM_INDEX(block_y, blockIdx.y, ctaid_y)
BM_INDEX(block_z, blockIdx.z, ctaid_z)

extern __attribute__((shared, aligned(16))) unsigned char bm_dynamic_shared[];
BM_DEVICE void *dynamic_shared_start() { return bm_dynamic_shared; }

/* from + count, in one instruction. The compiler would widen each count in a loop beforehand, and
 * add in 64 bits. */
template <typename T> BM_DEVICE T *advanced(T *from, int count)
{
    asm("mad.wide.s32 %0, %1, %2, %0;" : "+l"(from) : "r"(count), "n"((int)sizeof(T)));
    return from;
}

/* ---- Warps ---- */

/* Orders the warp's accesses to shared memory. */
BM_DEVICE void sync_warp() { asm volatile("bar.warp.sync -1;" ::: "memory"); }

/* Lanes are counted within groups of `width`. One with no source keeps its own value. */
#define BM_SHUFFLE(name, mode, last_lane)                                                          \
    BM_DEVICE uint32_t name(uint32_t value, int lane, int width = WARP)                            \
    {                                                                                              \
        asm volatile("shfl.sync." mode ".b32 %0, %1, %2, %3, -1;"                                  \
                     : "=r"(value)                                                                 \
                     : "r"(value), "r"(lane), "r"((WARP - width) << 8 | (last_lane)));             \
        return value;                                                                              \
    }
BM_SHUFFLE(shuffle, "idx", 31)
BM_SHUFFLE(shuffle_up, "up", 0)
BM_SHUFFLE(shuffle_down, "down", 31)
BM_SHUFFLE(shuffle_xor, "bfly", 31)

BM_DEVICE uint32_t warp_ballot(bool condition)
{
    uint32_t bits;
    asm volatile("{ .reg .pred p; setp.ne.u32 p, %1, 0; vote.sync.ballot.b32 %0, p, -1; }"
                 : "=r"(bits)
                 : "r"((uint32_t)condition));
    return bits;
}

#if __CUDA_ARCH__ >= 800
#define BM_NATIVE_REDUCTIONS
#define BM_REDUCTION(name, operation)                                                              \
    BM_DEVICE uint32_t name(uint32_t value)                                                        \
    {                                                                                              \
        asm volatile("redux.sync." operation ".u32 %0, %1, -1;" : "=r"(value) : "r"(value));       \
        return value;                                                                              \
    }
BM_REDUCTION(warp_min, "min")
BM_REDUCTION(warp_max, "max")
BM_REDUCTION(warp_add, "add")
#endif

/* ---- Atomics, on shared or global memory; each returns the old value ---- */

#ifdef __NVCC__
#define BM_ATOMIC(name, type, native, nvcc_call, clang_call)                                       \
    BM_DEVICE type name(type *at, type value)                                                      \
    {                                                                                              \
        return (type)nvcc_call((native *)at, (native)value);                                       \
    }
#else
#define BM_ATOMIC(name, type, native, nvcc_call, clang_call)                                       \
    BM_DEVICE type name(type *at, type value) { return clang_call(at, value, __ATOMIC_RELAXED); }
#endif
#define BM_ATOMICS(type, native)                                                                   \
    BM_ATOMIC(atomic_min, type, native, atomicMin, __atomic_fetch_min)                             \
    BM_ATOMIC(atomic_max, type, native, atomicMax, __atomic_fetch_max)
#define BM_UNSIGNED_ATOMICS(type, native)                                                          \
    BM_ATOMIC(atomic_add, type, native, atomicAdd, __atomic_fetch_add)                             \
    BM_ATOMIC(atomic_or, type, native, atomicOr, __atomic_fetch_or)
BM_ATOMICS(int32_t, int)
BM_ATOMICS(uint32_t, unsigned)
BM_ATOMICS(uint64_t, unsigned long long)
BM_UNSIGNED_ATOMICS(int32_t, int)
BM_UNSIGNED_ATOMICS(uint32_t, unsigned)
BM_UNSIGNED_ATOMICS(uint64_t, unsigned long long)

/* ---- Arithmetic on words ---- */

#define BM_UNARY(name, text)                                                                       \
    BM_DEVICE int name(uint32_t a)                                                                 \
    {                                                                                              \
        int result;                                                                                \
        asm(text " %0, %1;" : "=r"(result) : "r"(a));                                              \
        return result;                                                                             \
    }
#define BM_BINARY(name, text)                                                                      \
    BM_DEVICE uint32_t name(uint32_t a, uint32_t b)                                                \
    {                                                                                              \
        uint32_t result;                                                                           \
        asm(text : "=r"(result) : "r"(a), "r"(b), "r"(0));                                         \
        return result;                                                                             \
    }
#define BM_TERNARY(name, text)                                                                     \
    BM_DEVICE uint32_t name(uint32_t a, uint32_t b, uint32_t c)                                    \
    {                                                                                              \
        uint32_t result;                                                                           \
        asm(text " %0, %1, %2, %3;" : "=r"(result) : "r"(a), "r"(b), "r"(c));                      \
        return result;                                                                             \
    }

BM_UNARY(count_bits, "popc.b32")
BM_UNARY(leading_zeros, "clz.b32")

/* Byte i of the result is byte (c >> 4 i) & 7 of b:a. */
BM_TERNARY(prmt, "prmt.b32")
/* The low word of b:a >> (c & 31). */
BM_TERNARY(funnel_right, "shf.r.wrap.b32")

/* On four unsigned bytes: |a - b|; c plus the sum of |a - b|, or of a * b. */
BM_BINARY(vabsdiff4, "vabsdiff4.u32.u32.u32 %0, %1, %2, %3;")
BM_TERNARY(vabsdiff4_add, "vabsdiff4.u32.u32.u32.add")
BM_TERNARY(dp4a, "dp4a.u32.u32")
BM_TERNARY(dp4a_signed, "dp4a.s32.s32")
BM_TERNARY(dp4a_mixed, "dp4a.u32.s32") /* only b is signed */

#if __CUDA_ARCH__ >= 900
#define BM_NATIVE_16X2
BM_BINARY(add_16x2, "add.u16x2 %0, %1, %2;")
BM_BINARY(min_u16x2, "min.u16x2 %0, %1, %2;")
BM_BINARY(max_u16x2, "max.u16x2 %0, %1, %2;")
#endif

/* ---- Floats, and pairs of halves ---- */

BM_BINARY(add_half2, "add.rn.f16x2 %0, %1, %2;")
BM_BINARY(sub_half2, "sub.rn.f16x2 %0, %1, %2;")
BM_TERNARY(fma_half2, "fma.rn.f16x2")

/* The assembler folds this into the next instruction, but PTX has it only from 6.5 on. */
BM_DEVICE uint32_t abs_half2(uint32_t a)
{
#ifdef __NVCC__
    asm("abs.f16x2 %0, %1;" : "=r"(a) : "r"(a));
    return a;
#else
    return a & 0x7fff7fff;
#endif
}

BM_DEVICE float fma_float(float a, float b, float c) { return __builtin_fmaf(a, b, c); }

/* The half in the low 16 bits. */
BM_DEVICE float half_to_float(uint32_t bits)
{
    float value;
    asm("cvt.f32.f16 %0, %1;" : "=f"(value) : "h"((uint16_t)bits));
    return value;
}

#endif
