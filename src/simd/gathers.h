/* Primitives that collect lanes from many places. The plain versions say what each does. */
#ifndef BM_SIMD_GATHERS_H
#define BM_SIMD_GATHERS_H

#include "simd/simd.h"

#if defined(BM_SIMD_AVX512)

PRIMITIVE vec gather_32(const void *base, const int32_t *offsets)
{
    return _mm512_i32gather_epi32(load(offsets), base, 1);
}

PRIMITIVE vec load_u8_as_words(const uint8_t *from, ptrdiff_t stride)
{
    const __m256i first = _mm256_broadcastq_epi64(_mm_loadl_epi64((const void *)from));
    const vec rows = _mm512_mask_broadcastq_epi64(_mm512_castsi256_si512(first), 0xf0,
                                                  _mm_loadl_epi64((const void *)(from + stride)));
    const int ones = 0x01010101;
    return _mm512_shuffle_epi8(
        rows, _mm512_broadcast_i64x4(_mm256_setr_epi32(0, ones, 2 * ones, 3 * ones, 4 * ones,
                                                       5 * ones, 6 * ones, 7 * ones)));
}

#elif defined(BM_SIMD_AVX2)

PRIMITIVE vec gather_32(const void *base, const int32_t *offsets)
{
    return _mm256_i32gather_epi32(base, load(offsets), 1);
}

PRIMITIVE vec load_u8_as_words(const uint8_t *from, ptrdiff_t stride)
{
    (void)stride;
    const int ones = 0x01010101;
    return _mm256_shuffle_epi8(
        _mm256_broadcastq_epi64(_mm_loadl_epi64((const void *)from)),
        _mm256_setr_epi32(0, ones, 2 * ones, 3 * ones, 4 * ones, 5 * ones, 6 * ones, 7 * ones));
}

#else

/* Lane i is the word at `base` + offsets[i] bytes. */
PRIMITIVE vec gather_32(const void *base, const int32_t *offsets)
{
    uint32_t words[LANES_32];
    BM_UNROLL
    for (int i = 0; i < LANES_32; i++)
        memcpy(&words[i], (const uint8_t *)base + offsets[i], sizeof words[i]);
    return load(words);
}

/* Each byte four times, for a word. A vector of 64 bytes takes its second eight from `from` +
 * `stride`. Up to 16 bytes are read from each place. */
PRIMITIVE vec load_u8_as_words(const uint8_t *from, ptrdiff_t stride)
{
    (void)stride;
    const vec pairs = zip_low_8(load(from), load(from));
    return zip_low_16(pairs, pairs);
}

#endif

/* A gathered word as a number whose low byte is the first in memory. */
PRIMITIVE uint32_t first_byte_lowest(uint32_t word)
{
    return __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? __builtin_bswap32(word) : word;
}

/* Lane i is total_32 of parts[i], for LANES_32 vectors. Each round adds their halves in turn. */
PRIMITIVE vec totals_32(const vec *parts)
{
    vec groups[VEC_GROUPS];
    BM_UNROLL
    for (int i = 0; i < VEC_GROUPS; i++, parts += 4) {
        const vec even = add_32(zip_low_32(parts[0], parts[2]), zip_high_32(parts[0], parts[2]));
        const vec odd = add_32(zip_low_32(parts[1], parts[3]), zip_high_32(parts[1], parts[3]));
        groups[i] = add_32(zip_low_32(even, odd), zip_high_32(even, odd));
    }
    BM_UNROLL
    for (int count = VEC_GROUPS / 2; count > 0; count /= 2) {
        BM_UNROLL
        for (int i = 0; i < count; i++)
            groups[i] = add_32(zip_low_groups(groups[i], groups[i + count]),
                               zip_high_groups(groups[i], groups[i + count]));
    }
    return groups[0];
}

#endif
