#ifndef BM_SIMD_AVX2_H
#define BM_SIMD_AVX2_H

#include <immintrin.h>

#define VEC_BYTES 32
#define X86(name) _mm256_##name
#define X86_BITS(name) _mm256_##name##_si256
typedef __m256i vec;

PRIMITIVE vec blend(vec m, vec yes, vec no) { return _mm256_blendv_epi8(no, yes, m); }
PRIMITIVE vec repeat_group(__m128i group) { return _mm256_broadcastsi128_si256(group); }
PRIMITIVE __m128i load_half(const void *from) { return _mm_loadu_si128(from); }
PRIMITIVE __m128i low_half(vec a) { return _mm256_castsi256_si128(a); }
PRIMITIVE __m128i high_half(vec a) { return _mm256_extracti128_si256(a, 1); }

#include "simd/x86.h"

PRIMITIVE vec load_groups(const uint8_t *from, ptrdiff_t stride)
{
    return _mm256_set_m128i(load_half(from + stride), load_half(from));
}

PRIMITIVE vec load_u8_as_16(const uint8_t *from) { return _mm256_cvtepu8_epi16(load_half(from)); }
PRIMITIVE vec widen_low_u8(vec a) { return _mm256_cvtepu8_epi16(low_half(a)); }
PRIMITIVE vec widen_high_u8(vec a) { return _mm256_cvtepu8_epi16(high_half(a)); }
PRIMITIVE vec widen_low_u16(vec a) { return _mm256_cvtepu16_epi32(low_half(a)); }
PRIMITIVE vec widen_high_u16(vec a) { return _mm256_cvtepu16_epi32(high_half(a)); }

/* The pack instructions work within groups. */
PRIMITIVE vec unzip_64(vec a) { return _mm256_permute4x64_epi64(a, 0xd8); }
PRIMITIVE vec pack_u8(vec low, vec high) { return unzip_64(_mm256_packus_epi16(low, high)); }
PRIMITIVE vec pack_s16(vec low, vec high) { return unzip_64(_mm256_packs_epi32(low, high)); }

PRIMITIVE vec zip_low_groups(vec a, vec b) { return _mm256_permute2x128_si256(a, b, 0x20); }
PRIMITIVE vec zip_high_groups(vec a, vec b) { return _mm256_permute2x128_si256(a, b, 0x31); }
#define slide_bytes(low, high, count)                                                              \
    _mm256_alignr_epi8(_mm256_permute2x128_si256(low, high, 0x21), low, count)

PRIMITIVE uint64_t mask_bits_16(mask_16 m)
{
    return (uint32_t)_mm_movemask_epi8(_mm_packs_epi16(low_half(m), high_half(m)));
}

PRIMITIVE int least_u16(vec a)
{
    return _mm_extract_epi16(_mm_minpos_epu16(_mm_min_epu16(low_half(a), high_half(a))), 0);
}

PRIMITIVE int least_s32(vec a)
{
    __m128i least = _mm_min_epi32(low_half(a), high_half(a));
    least = _mm_min_epi32(least, _mm_srli_si128(least, 8));
    return _mm_cvtsi128_si32(_mm_min_epi32(least, _mm_srli_si128(least, 4)));
}

PRIMITIVE uint32_t total_32(vec a)
{
    __m128i total = _mm_add_epi32(low_half(a), high_half(a));
    total = _mm_add_epi32(total, _mm_srli_si128(total, 8));
    return (uint32_t)_mm_cvtsi128_si32(_mm_add_epi32(total, _mm_srli_si128(total, 4)));
}

#endif
