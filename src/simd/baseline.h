/* The primitives for code that is compiled only once: those of the instruction set that every CPU
 * of the target has. A vector is 16 bytes. */
#ifndef BM_SIMD_BASELINE_H
#define BM_SIMD_BASELINE_H

#if defined(__SSE2__)
#define BM_SIMD_SSE2
#elif defined(__ARM_NEON) && defined(__AARCH64EL__)
#define BM_SIMD_NEON
#endif

#include "simd/simd.h"

#endif
