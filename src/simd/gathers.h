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

PRIMITIVE vec gather_groups(const uint8_t *base, const ptrdiff_t *offsets)
{
    vec v = _mm512_castsi128_si512(load_group(base + offsets[0]));
    v = _mm512_inserti32x4(v, load_group(base + offsets[1]), 1);
    v = _mm512_inserti32x4(v, load_group(base + offsets[2]), 2);
    return _mm512_inserti32x4(v, load_group(base + offsets[3]), 3);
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

PRIMITIVE vec gather_groups(const uint8_t *base, const ptrdiff_t *offsets)
{
    return _mm256_set_m128i(load_half(base + offsets[1]), load_half(base + offsets[0]));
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

/* Group g comes from `base` + offsets[g]. */
PRIMITIVE vec gather_groups(const uint8_t *base, const ptrdiff_t *offsets)
{
    return load(base + offsets[0]);
}

#endif

#if VEC_BYTES > 16 || defined(BM_SIMD_NEON)

#if VEC_BYTES > 16
PRIMITIVE vec shuffle_groups(vec table, vec indices) { return X86(shuffle_epi8)(table, indices); }
#else
PRIMITIVE vec shuffle_groups(vec table, vec indices) { return vqtbl1q_u8(table, indices); }
#endif

PRIMITIVE vec pick_pairs(vec table, vec starts)
{
    return shuffle_groups(table, add_16(or_bits(starts, shl_16(starts, 8)), splat_16(0x100)));
}

PRIMITIVE vec load_triples(const uint8_t *from)
{
    static const uint8_t indices[16] = {0, 1, 2, 3, 3, 4, 5, 6, 6, 7, 8, 9, 9, 10, 11, 12};
    return shuffle_groups(load_groups(from, 12), load_groups(indices, 0));
}

#else

/* 16-bit lane i is the two bytes of its group of `table` from starts[i] on, which is at most 14. */
PRIMITIVE vec pick_pairs(vec table, vec starts)
{
    uint8_t bytes[VEC_BYTES];
    uint16_t lanes[LANES_16];
    store(bytes, table);
    store(lanes, starts);
    BM_UNROLL
    for (int i = 0; i < LANES_16; i++)
        memcpy(&lanes[i], bytes + lanes[i], sizeof lanes[i]);
    return load(lanes);
}

/* 32-bit lane i is the word at `from` + 3 * i. Four bytes beyond the last triple are read. */
PRIMITIVE vec load_triples(const uint8_t *from)
{
    static const int32_t offsets[LANES_32] = {0, 3, 6, 9};
    return gather_32(from, offsets);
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
