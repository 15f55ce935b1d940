/* Small arithmetic helpers, for host and device code alike. */
#ifndef BM_BASE_ARITHMETIC_H
#define BM_BASE_ARITHMETIC_H

#ifndef __cplusplus
#include <assert.h> /* static_assert */
#endif
#include <stddef.h>
#include <stdint.h>

/* Marks a function that device code shares with the host. */
#if defined(__CUDACC__) || defined(__CUDA__)
#define BM_SHARED static inline __attribute__((host)) __attribute__((device))
#else
#define BM_SHARED static inline
#endif

/* For bodies that are specialised by constant arguments, which -O2 would not always inline. */
#define BM_ALWAYS_INLINE static inline __attribute__((always_inline))
#define BM_SHARED_INLINE BM_SHARED __attribute__((always_inline))
#define BM_UNROLL _Pragma("GCC unroll 32")
#define BM_PRAGMA(text) _Pragma(#text)
#define BM_UNROLL_UP_TO(count) BM_PRAGMA(GCC unroll count)

#define BM_COUNT(array) ((int)(sizeof(array) / sizeof((array)[0])))

BM_SHARED int bm_min(int a, int b) { return a < b ? a : b; }
BM_SHARED int bm_max(int a, int b) { return a > b ? a : b; }
BM_SHARED int bm_abs(int a) { return a < 0 ? -a : a; }
BM_SHARED int bm_clamp(int value, int low, int high) { return bm_min(bm_max(value, low), high); }

/* `condition` is 1 or 0. Unlike ?:, this never becomes a branch that keeps a loop from vectors. */
BM_SHARED_INLINE int bm_choose(int condition, int yes, int no)
{
    return no ^ ((yes ^ no) & -condition);
}

/* For a >= 0 and b > 0. */
BM_SHARED int bm_divide_up(int a, int b) { return (a + b - 1) / b; }
BM_SHARED int bm_round_up(int a, int b) { return bm_divide_up(a, b) * b; }
BM_SHARED int bm_median_3(int a, int b, int c) { return bm_clamp(c, bm_min(a, b), bm_max(a, b)); }

/* Of 3x3 values, the median of the rows' medians. */
BM_SHARED int bm_median_9(const int *v)
{
    return bm_median_3(bm_median_3(v[0], v[1], v[2]), bm_median_3(v[3], v[4], v[5]),
                       bm_median_3(v[6], v[7], v[8]));
}

/* a / b, toward zero. Vectors cannot divide integers, but doubles hold them exactly, and a quotient
 * that is no integer lies at least 2^-31 of its size from one, so rounding never reaches it. */
BM_SHARED_INLINE int bm_quotient(int a, int b)
{
#ifdef __CUDA_ARCH__
    return a / b;
#else
    return (int)((double)a / b);
#endif
}

/* a / 2^bits, rounded; a half goes up. */
BM_SHARED_INLINE int bm_round_shift(int a, int bits) { return (a + (1 << bits >> 1)) >> bits; }

/* A side of an image that is halved `level` times. */
BM_SHARED int bm_at_level(int length, int level) { return bm_divide_up(length, 1 << level); }

/* The right shift that brings a value under 256. */
BM_SHARED int bm_shift_into_byte(int value)
{
    int shift = 0;
    while (value >> shift > 255)
        shift++;
    return shift;
}

/* For qsort. */
static inline int bm_compare_doubles(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

#endif
