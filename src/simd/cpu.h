#ifndef BM_SIMD_CPU_H
#define BM_SIMD_CPU_H

#include <stdbool.h>

#include "base/options.h"

/* The compiler's run-time library asks CPUID, and XGETBV whether the system saves the registers.
 * Every CPU with AVX2 has F16C. */
static inline bool bm_cpu_runs(int isa)
{
    switch (isa) {
#if defined(__x86_64__) || defined(__i386__)
    case BM_ISA_SSE2: return __builtin_cpu_supports("sse2");
    case BM_ISA_AVX2: return __builtin_cpu_supports("avx2");
    case BM_ISA_AVX512:
        return __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512bw") &&
               __builtin_cpu_supports("avx512vl");
#elif defined(__aarch64__)
    case BM_ISA_NEON:
#endif
    case BM_ISA_C: return true;
    default: return false;
    }
}

#endif
