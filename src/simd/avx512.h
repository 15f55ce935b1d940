/* AVX-512 F, BW and VL. */
#ifndef BM_SIMD_AVX512_H
#define BM_SIMD_AVX512_H

#include <immintrin.h>

#define VEC_BYTES 64
#define X86(name) _mm512_##name
#define X86_BITS(name) _mm512_##name##_si512
typedef __m512i vec;
typedef __mmask64 mask_8;
typedef __mmask32 mask_16;
typedef __mmask16 mask_32;

PRIMITIVE vec repeat_group(__m128i group) { return _mm512_broadcast_i32x4(group); }
PRIMITIVE __m128i load_group(const void *from) { return _mm_loadu_si128(from); }
PRIMITIVE __m256i load_half(const void *from) { return _mm256_loadu_si256(from); }
PRIMITIVE __m256i low_half(vec a) { return _mm512_castsi512_si256(a); }
PRIMITIVE __m256i high_half(vec a) { return _mm512_extracti64x4_epi64(a, 1); }

#include "simd/x86.h"

PRIMITIVE vec load_groups(const uint8_t *from, ptrdiff_t stride)
{
    vec v = _mm512_castsi128_si512(load_group(from));
    v = _mm512_inserti32x4(v, load_group(from + stride), 1);
    v = _mm512_inserti32x4(v, load_group(from + 2 * stride), 2);
    return _mm512_inserti32x4(v, load_group(from + 3 * stride), 3);
}

PRIMITIVE vec load_u8_as_16(const uint8_t *from) { return _mm512_cvtepu8_epi16(load_half(from)); }
PRIMITIVE vec widen_low_u8(vec a) { return _mm512_cvtepu8_epi16(low_half(a)); }
PRIMITIVE vec widen_high_u8(vec a) { return _mm512_cvtepu8_epi16(high_half(a)); }
PRIMITIVE vec widen_low_u16(vec a) { return _mm512_cvtepu16_epi32(low_half(a)); }
PRIMITIVE vec widen_high_u16(vec a) { return _mm512_cvtepu16_epi32(high_half(a)); }

/* The pack instructions work within groups. */
PRIMITIVE vec unzip_64(vec a)
{
    return _mm512_permutexvar_epi64(_mm512_setr_epi64(0, 2, 4, 6, 1, 3, 5, 7), a);
}
PRIMITIVE vec pack_u8(vec low, vec high) { return unzip_64(_mm512_packus_epi16(low, high)); }
PRIMITIVE vec pack_s16(vec low, vec high) { return unzip_64(_mm512_packs_epi32(low, high)); }

PRIMITIVE vec zip_low_groups(vec a, vec b)
{
    return _mm512_permutex2var_epi64(a, _mm512_setr_epi64(0, 1, 8, 9, 2, 3, 10, 11), b);
}
PRIMITIVE vec zip_high_groups(vec a, vec b)
{
    return _mm512_permutex2var_epi64(a, _mm512_setr_epi64(4, 5, 12, 13, 6, 7, 14, 15), b);
}
#define slide_bytes(low, high, count)                                                              \
    _mm512_alignr_epi8(_mm512_alignr_epi64(high, low, 2), low, count)

PRIMITIVE mask_8 equal_8(vec a, vec b) { return _mm512_cmpeq_epi8_mask(a, b); }
PRIMITIVE mask_8 at_most_u8(vec a, vec b) { return _mm512_cmple_epu8_mask(a, b); }
PRIMITIVE mask_16 equal_16(vec a, vec b) { return _mm512_cmpeq_epi16_mask(a, b); }
PRIMITIVE mask_16 less_s16(vec a, vec b) { return _mm512_cmplt_epi16_mask(a, b); }
PRIMITIVE mask_32 less_s32(vec a, vec b) { return _mm512_cmplt_epi32_mask(a, b); }
PRIMITIVE vec select_8(mask_8 m, vec yes, vec no) { return _mm512_mask_mov_epi8(no, m, yes); }
PRIMITIVE vec select_16(mask_16 m, vec yes, vec no) { return _mm512_mask_mov_epi16(no, m, yes); }
PRIMITIVE vec select_32(mask_32 m, vec yes, vec no) { return _mm512_mask_mov_epi32(no, m, yes); }
PRIMITIVE vec add_where_16(mask_16 m, vec sum, vec a)
{
    return _mm512_mask_add_epi16(sum, m, sum, a);
}
PRIMITIVE vec count_16(mask_16 m, vec count) { return add_where_16(m, count, splat_16(1)); }
PRIMITIVE uint64_t mask_bits_8(mask_8 m) { return m; }
PRIMITIVE uint64_t mask_bits_16(mask_16 m) { return m; }
PRIMITIVE uint64_t mask_bits_32(mask_32 m) { return m; }
PRIMITIVE bool any_16(mask_16 m) { return m != 0; }

PRIMITIVE int least_u16(vec a)
{
    __m256i half = _mm256_min_epu16(low_half(a), high_half(a));
    __m128i group = _mm_min_epu16(_mm256_castsi256_si128(half), _mm256_extracti128_si256(half, 1));
    return _mm_extract_epi16(_mm_minpos_epu16(group), 0);
}

PRIMITIVE int least_s32(vec a) { return _mm512_reduce_min_epi32(a); }

/* Not _mm512_reduce_add_epi32, which gcc writes with signed sums that may overflow. */
PRIMITIVE uint32_t total_32(vec a)
{
    a = add_32(a, _mm512_alignr_epi64(a, a, 4));
    a = add_32(a, _mm512_alignr_epi64(a, a, 2));
    a = add_32(a, zip_high_64(a, a));
    return (uint32_t)_mm_cvtsi128_si32(_mm512_castsi512_si128(add_32(a, _mm512_srli_epi64(a, 32))));
}

#endif
