/* Lanes of floats, and halves to load them from. Only the benchmark needs them. */
#ifndef BM_SIMD_FLOATS_H
#define BM_SIMD_FLOATS_H

#include "simd/simd.h"

/* The compiler's own vectors have the arithmetic operators on every instruction set. */
typedef float floats __attribute__((vector_size(VEC_BYTES)));

PRIMITIVE floats as_floats(vec bits)
{
    floats values;
    memcpy(&values, &bits, sizeof values);
    return values;
}

PRIMITIVE vec float_bits(floats values) { return load(&values); }

PRIMITIVE floats abs_floats(floats a)
{
    return as_floats(and_bits(float_bits(a), splat_32(INT32_MAX)));
}

/* a * b + c, fused where the instruction set can. */
PRIMITIVE floats multiply_add(floats a, floats b, floats c)
{
#if defined(BM_SIMD_AVX512)
    return _mm512_fmadd_ps(a, b, c);
#elif defined(BM_SIMD_NEON)
    return vfmaq_f32(c, a, b);
#else
    return a * b + c;
#endif
}

/* These instruction sets convert halves, but compute in floats. The others lack halves. */
#if defined(BM_SIMD_AVX512)
enum { HAS_HALVES = true };
PRIMITIVE floats load_halves(const void *from) { return _mm512_cvtph_ps(_mm256_loadu_si256(from)); }
PRIMITIVE floats splat_half(uint16_t a) { return _mm512_cvtph_ps(_mm256_set1_epi16((short)a)); }
#elif defined(BM_SIMD_AVX2)
enum { HAS_HALVES = true };
PRIMITIVE floats load_halves(const void *from) { return _mm256_cvtph_ps(_mm_loadu_si128(from)); }
PRIMITIVE floats splat_half(uint16_t a) { return _mm256_cvtph_ps(_mm_set1_epi16((short)a)); }
#elif defined(BM_SIMD_NEON)
enum { HAS_HALVES = true };
PRIMITIVE floats widen_halves(uint16x4_t a) { return vcvt_f32_f16(vreinterpret_f16_u16(a)); }
PRIMITIVE floats load_halves(const void *from) { return widen_halves(vld1_u16(from)); }
PRIMITIVE floats splat_half(uint16_t a) { return widen_halves(vdup_n_u16(a)); }
#else
#include "base/half.h"

enum { HAS_HALVES = false };
PRIMITIVE floats splat_half(uint16_t a) { return (floats){0} + bm_float_from_half(a); }

PRIMITIVE floats load_halves(const void *from)
{
    floats values = {0};
    for (int i = 0; i < LANES_32; i++)
        values[i] = bm_float_from_half(((const uint16_t *)from)[i]);
    return values;
}
#endif

#endif
