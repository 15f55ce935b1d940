/* The SADs of one word at eight places in a row, in each group of a vector. The plain versions,
 * last, say what each does. */
#ifndef BM_SIMD_SLIDING_H
#define BM_SIMD_SLIDING_H

#include "simd/simd.h"

enum { SLIDING_PLACES = 8 };

#if defined(BM_SIMD_AVX512)

PRIMITIVE vec load_for_sliding(const uint8_t *from)
{
    return _mm512_permutexvar_epi64(_mm512_setr_epi64(0, 1, 1, 2, 2, 3, 3, 4), load(from));
}

/* vdbpsadbw slides over 8 bytes in each half of a group: words 0, 1 and 1, 2, or one word later. */
PRIMITIVE vec add_sliding_sads(vec words, vec bytes, bool later, vec sum)
{
    return add_16(sum, later ? _mm512_dbsad_epu8(words, bytes, 0xe9)
                             : _mm512_dbsad_epu8(words, bytes, 0x94));
}

#elif defined(BM_SIMD_AVX2)

PRIMITIVE vec load_for_sliding(const uint8_t *from) { return load_groups(from, SLIDING_PLACES); }

PRIMITIVE vec add_sliding_sads(vec words, vec bytes, bool later, vec sum)
{
    return add_16(sum, later ? _mm256_mpsadbw_epu8(bytes, words, 0x24)
                             : _mm256_mpsadbw_epu8(bytes, words, 0));
}

#else

/* Group g is the 16 bytes from `from` + SLIDING_PLACES * g on. A whole vector may be read. */
PRIMITIVE vec load_for_sliding(const uint8_t *from) { return load(from); }

#if defined(BM_SIMD_SSE2)

/* psadbw on a word beside zeros: the sums for the first and the fifth place, in their lanes. */
PRIMITIVE vec sads_of_two_words(vec words, vec bytes)
{
    return _mm_sad_epu8(zip_low_32(words, zeros()), zip_low_32(bytes, zeros()));
}

PRIMITIVE vec add_sliding_sads(vec words, vec bytes, bool later, vec sum)
{
    bytes = later ? _mm_srli_si128(bytes, 4) : bytes;
    vec even = sads_of_two_words(words, bytes) |
               _mm_slli_epi64(sads_of_two_words(words, _mm_srli_si128(bytes, 2)), 32);
    vec odd = sads_of_two_words(words, _mm_srli_si128(bytes, 1)) |
              _mm_slli_epi64(sads_of_two_words(words, _mm_srli_si128(bytes, 3)), 32);
    return add_16(sum, even | shl_32(odd, 16));
}

#elif defined(BM_SIMD_NEON)

PRIMITIVE vec add_sliding_sads(vec words, vec bytes, bool later, vec sum)
{
    bytes = later ? vextq_u8(bytes, bytes, 4) : bytes;
    uint8x8_t low = vget_low_u8(bytes), high = vget_high_u8(bytes);
    uint16x8_t total = vabal_u8(AS_u16(sum), low, vdup_laneq_u8(words, 0));
    total = vabal_u8(total, vext_u8(low, high, 1), vdup_laneq_u8(words, 1));
    total = vabal_u8(total, vext_u8(low, high, 2), vdup_laneq_u8(words, 2));
    return (vec)vabal_u8(total, vext_u8(low, high, 3), vdup_laneq_u8(words, 3));
}

#else

/* A group of `words` holds one word four times. Its 16-bit lane i of `sum` gains the SAD of that
 * word and the group's four `bytes` from i on; or, if `later`, from i + 4 on. */
PLAIN vec add_sliding_sads(vec words, vec bytes, bool later, vec sum)
{
    for (int k = 0; k < 4; k++)
        for (int i = 0; i < SLIDING_PLACES; i++)
            sum.u16[i] = (uint16_t)(sum.u16[i] + bm_abs(words.u8[k] - bytes.u8[4 * later + i + k]));
    return sum;
}

#endif
#endif

/* The four bytes at `from`, in every word. */
PRIMITIVE vec splat_word(const uint8_t *from)
{
    uint32_t word;
    memcpy(&word, from, sizeof word);
    return splat_32(word);
}

#endif
