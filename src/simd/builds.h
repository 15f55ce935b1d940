/* The instruction sets for which this build compiles the kernels. */
#ifndef BM_SIMD_BUILDS_H
#define BM_SIMD_BUILDS_H

#include "base/options.h"

/* BM_EACH_ISA(X, ...) expands to X(suffix, enumerator, ...) for every set in this build. */
#ifdef HAVE_SSE2
#define BM_IF_SSE2(...) __VA_ARGS__
#else
#define BM_IF_SSE2(...)
#endif
#ifdef HAVE_AVX2
#define BM_IF_AVX2(...) __VA_ARGS__
#else
#define BM_IF_AVX2(...)
#endif
#ifdef HAVE_AVX512
#define BM_IF_AVX512(...) __VA_ARGS__
#else
#define BM_IF_AVX512(...)
#endif
#ifdef HAVE_NEON
#define BM_IF_NEON(...) __VA_ARGS__
#else
#define BM_IF_NEON(...)
#endif
#define BM_EACH_ISA(X, ...)                                                                        \
    X(c, BM_ISA_C, __VA_ARGS__)                                                                    \
    BM_IF_SSE2(X(sse2, BM_ISA_SSE2, __VA_ARGS__))                                                  \
    BM_IF_AVX2(X(avx2, BM_ISA_AVX2, __VA_ARGS__))                                                  \
    BM_IF_AVX512(X(avx512, BM_ISA_AVX512, __VA_ARGS__))                                            \
    BM_IF_NEON(X(neon, BM_ISA_NEON, __VA_ARGS__))

#define BM_DECLARE_TABLE(suffix, isa, type, name) extern const type name##_##suffix;
#define BM_LIST_TABLE(suffix, isa, type, name) [isa] = &name##_##suffix,

/* Defines `name`: by instruction set, the tables that a kernel source defines as BM_PER_ISA(name).
 */
#define BM_ISA_TABLES(type, name)                                                                  \
    BM_EACH_ISA(BM_DECLARE_TABLE, type, name)                                                      \
    const type *const name[BM_ISA_COUNT] = {BM_EACH_ISA(BM_LIST_TABLE, type, name)}

#endif
