/* The packed primitives, for the instruction set that BM_SIMD_* names. plain.h says what each does.
 *
 * A `vec` holds VEC_BYTES bytes, from 16 to 64, and an operation's suffix says how it cuts them
 * into lanes. Lane order is memory order. To stay free of byte order, never read lanes of one
 * width as lanes of another, except through a primitive that says so. */
#ifndef BM_SIMD_SIMD_H
#define BM_SIMD_SIMD_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include "base/arithmetic.h"

#define PRIMITIVE BM_ALWAYS_INLINE

#if defined(BM_SIMD_AVX512)
#define BM_PER_ISA(name) name##_avx512
#include "simd/avx512.h"
#elif defined(BM_SIMD_AVX2)
#define BM_PER_ISA(name) name##_avx2
#include "simd/avx2.h"
#elif defined(BM_SIMD_SSE2)
#define BM_PER_ISA(name) name##_sse2
#include "simd/sse2.h"
#elif defined(BM_SIMD_NEON)
#define BM_PER_ISA(name) name##_neon
#include "simd/neon.h"
#else
#define BM_PER_ISA(name) name##_c
#include "simd/plain.h"
#endif

enum { LANES_16 = VEC_BYTES / 2, LANES_32 = VEC_BYTES / 4, VEC_GROUPS = VEC_BYTES / 16 };

/* For rules in plain C without branches, which the GPU shares. A loop of fixed length over memory
 * that cannot overlap lets the compiler run them a lane each. */
/* NOLINTNEXTLINE(bugprone-macro-parentheses): a declarator */
#define FOR_LANES(lane, count) for (ptrdiff_t lane = 0; (lane) < (count); (lane)++)

/* 0, 1, 2 and so on. */
PRIMITIVE vec lane_numbers_16(void)
{
    static const uint16_t numbers[32] = {0,  1,  2,  3,  4,  5,  6,  7,  8,  9,  10,
                                         11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21,
                                         22, 23, 24, 25, 26, 27, 28, 29, 30, 31};
    return load(numbers);
}

PRIMITIVE vec median_s16(vec a, vec b, vec c)
{
    return max_s16(min_s16(a, b), min_s16(max_s16(a, b), c));
}

#endif
