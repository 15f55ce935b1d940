/* What gpu/ptx.h offers, in plain C++ on the stand-in's fibers. */
#ifndef BM_TESTS_EMULATION_H
#define BM_TESTS_EMULATION_H

#include "base/half.h"
#include "stand-in.h"

#define BM_DEVICE static inline
#define BM_SHARING BM_DEVICE
#define BM_BLOCK_SHARED static
#define BM_EMULATES_VABSDIFF4 false
#define BM_KERNEL(name, threads, type, job)                                                        \
    static void name(type const &job);                                                             \
    extern "C" {                                                                                   \
    stand_in_kernel stand_in_kernel_##name = {                                                     \
        [](const void *parameters) { name(*static_cast<type const *>(parameters)); }, threads, 0}; \
    }                                                                                              \
    static void name(type const &job)
#define BM_KERNEL_FOR_BLOCKS(name, threads, blocks, type, job) BM_KERNEL(name, threads, type, job)

#undef BM_UNROLL
#define BM_UNROLL
#define BM_UNROLL_BY(count)

BM_DEVICE int thread_x() { return stand_in_now.thread[0]; }
BM_DEVICE int thread_y() { return stand_in_now.thread[1]; }
BM_DEVICE int threads_x() { return stand_in_now.threads[0]; }
BM_DEVICE int threads_y() { return stand_in_now.threads[1]; }
BM_DEVICE int block_x() { return stand_in_now.block[0]; }
BM_DEVICE int block_y() { return stand_in_now.block[1]; }
BM_DEVICE int block_z() { return stand_in_now.block[2]; }
BM_DEVICE void *dynamic_shared_start() { return stand_in_now.shared; }

template <typename T> BM_DEVICE T *advanced(T *from, int count) { return from + count; }

BM_DEVICE void sync_block() { stand_in_barrier(); }
BM_DEVICE void sync_warp() { stand_in_gather(0, 0); }

/* `source` counts from the start of the lane's group. */
BM_DEVICE uint32_t from_lane(uint32_t value, int source, int width)
{
    int first = stand_in_now.lane & -width;
    const uint32_t *values = stand_in_gather(value, STAND_IN_POISON * 0x01010101U);
    return source >= 0 && source < width ? values[first + source] : value;
}

BM_DEVICE uint32_t shuffle(uint32_t value, int lane, int width = WARP)
{
    return from_lane(value, lane & (width - 1), width);
}

BM_DEVICE uint32_t shuffle_up(uint32_t value, int lanes, int width = WARP)
{
    return from_lane(value, stand_in_now.lane % width - lanes, width);
}

BM_DEVICE uint32_t shuffle_down(uint32_t value, int lanes, int width = WARP)
{
    return from_lane(value, stand_in_now.lane % width + lanes, width);
}

BM_DEVICE uint32_t shuffle_xor(uint32_t value, int mask, int width = WARP)
{
    return from_lane(value, stand_in_now.lane % width ^ mask, width);
}

#define BM_NATIVE_REDUCTIONS
#define BM_REDUCTION(name, type, neutral, step)                                                    \
    BM_DEVICE uint32_t name(type value)                                                            \
    {                                                                                              \
        const uint32_t *lanes = stand_in_gather(value, neutral);                                   \
        uint32_t result = neutral;                                                                 \
        for (int i = 0; i < WARP; i++)                                                             \
            result = (step);                                                                       \
        return result;                                                                             \
    }
BM_REDUCTION(warp_ballot, bool, 0, result | lanes[i] << i)
BM_REDUCTION(warp_add, uint32_t, 0, result + lanes[i])
BM_REDUCTION(warp_min, uint32_t, UINT32_MAX, lanes[i] < result ? lanes[i] : result)
BM_REDUCTION(warp_max, uint32_t, 0, lanes[i] > result ? lanes[i] : result)

/* Only one fiber runs at a time. */
#define BM_ATOMIC(name, result)                                                                    \
    template <typename T> BM_DEVICE T name(T *at, decltype(+T()) value)                            \
    {                                                                                              \
        T old = *at;                                                                               \
        *at = (result);                                                                            \
        return old;                                                                                \
    }
BM_ATOMIC(atomic_min, value < old ? value : old)
BM_ATOMIC(atomic_max, value > old ? value : old)
BM_ATOMIC(atomic_add, old + value)
BM_ATOMIC(atomic_or, old | value)

BM_DEVICE int count_bits(uint32_t a) { return __builtin_popcount(a); }
BM_DEVICE int leading_zeros(uint32_t a) { return a ? __builtin_clz(a) : 32; }

BM_DEVICE uint64_t joined(uint32_t low, uint32_t high) { return (uint64_t)high << 32 | low; }
BM_DEVICE uint32_t byte_at(uint64_t bits, uint32_t index) { return bits >> 8 * index & 255; }

BM_DEVICE uint32_t prmt(uint32_t a, uint32_t b, uint32_t selectors)
{
    uint32_t result = 0;
    for (int i = 0; i < 4; i++, selectors >>= 4) {
        uint32_t byte = byte_at(joined(a, b), selectors & 7);
        result |= (selectors & 8 ? byte / 128 * 255 : byte) << 8 * i;
    }
    return result;
}

BM_DEVICE uint32_t funnel_right(uint32_t a, uint32_t b, uint32_t count)
{
    return (uint32_t)(joined(a, b) >> (count & 31));
}

/* The sum over the four bytes of term(a, b) << (shift * index). */
template <typename F> BM_DEVICE uint32_t over_bytes(uint32_t a, uint32_t b, uint32_t shift, F term)
{
    auto at = [=](uint32_t i) { return (uint32_t)term((int)byte_at(a, i), (int)byte_at(b, i)); };
    return at(0) + (at(1) << shift) + (at(2) << 2 * shift) + (at(3) << 3 * shift);
}

BM_DEVICE uint32_t vabsdiff4(uint32_t a, uint32_t b)
{
    return over_bytes(a, b, 8, [](int x, int y) { return bm_abs(x - y); });
}

BM_DEVICE uint32_t vabsdiff4_add(uint32_t a, uint32_t b, uint32_t sum)
{
    return sum + over_bytes(a, b, 0, [](int x, int y) { return bm_abs(x - y); });
}

BM_DEVICE uint32_t dp4a(uint32_t a, uint32_t b, uint32_t sum)
{
    return sum + over_bytes(a, b, 0, [](int x, int y) { return x * y; });
}

BM_DEVICE uint32_t dp4a_signed(uint32_t a, uint32_t b, uint32_t sum)
{
    return sum + over_bytes(a, b, 0, [](int x, int y) { return (int8_t)x * (int8_t)y; });
}

BM_DEVICE uint32_t dp4a_mixed(uint32_t a, uint32_t b, uint32_t sum)
{
    return sum + over_bytes(a, b, 0, [](int x, int y) { return x * (int8_t)y; });
}

BM_DEVICE float fma_float(float a, float b, float c) { return __builtin_fmaf(a, b, c); }
BM_DEVICE float half_to_float(uint32_t bits) { return bm_float_from_half((uint16_t)bits); }
BM_DEVICE uint32_t float_to_half(float value) { return bm_half_from_float(value); }

/* Rounds twice, which can differ from the GPU in the last place. Only the benchmark uses halves. */
BM_DEVICE uint32_t fma_half2(uint32_t a, uint32_t b, uint32_t c)
{
    auto at = [=](int shift) {
        float product = half_to_float(a >> shift) * half_to_float(b >> shift);
        return float_to_half(product + half_to_float(c >> shift)) << shift;
    };
    return at(0) | at(16);
}

BM_DEVICE uint32_t abs_half2(uint32_t a) { return a & 0x7fff7fff; }
BM_DEVICE uint32_t add_half2(uint32_t a, uint32_t b) { return fma_half2(b, 0x3c003c00, a); }
BM_DEVICE uint32_t sub_half2(uint32_t a, uint32_t b) { return fma_half2(b, 0xbc00bc00, a); }

#endif
