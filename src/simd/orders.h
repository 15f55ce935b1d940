/* Primitives that put lanes in another order or width, and stores of part of a vector. */
#ifndef BM_SIMD_ORDERS_H
#define BM_SIMD_ORDERS_H

#include "simd/simd.h"

/* Bytes in turn, from the 16-bit lanes of `even` and `odd`, which are under 256. */
PRIMITIVE vec join_u8(vec even, vec odd)
{
    return __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? or_bits(shl_16(even, 8), odd)
                                                  : or_bits(even, shl_16(odd, 8));
}

/* Stores two vectors: the 16-bit lanes of a and b in turn. */
PRIMITIVE void store_zipped_16(void *to, vec a, vec b)
{
    const vec low = zip_low_16(a, b), high = zip_high_16(a, b);
    store(to, zip_low_groups(low, high));
    store((uint8_t *)to + VEC_BYTES, zip_high_groups(low, high));
}

PRIMITIVE vec extend_s16(vec a) { return shr_s32(shl_32(a, 16), 16); }

#if defined(BM_SIMD_AVX512) || defined(BM_SIMD_AVX2)
PRIMITIVE vec widen_low_s16(vec a) { return X86(cvtepi16_epi32)(low_half(a)); }
PRIMITIVE vec widen_high_s16(vec a) { return X86(cvtepi16_epi32)(high_half(a)); }
#else
/* As widen_low_u16 and widen_high_u16, with the sign. */
PRIMITIVE vec widen_low_s16(vec a) { return extend_s16(widen_low_u16(a)); }
PRIMITIVE vec widen_high_s16(vec a) { return extend_s16(widen_high_u16(a)); }
#endif

/* Every other 16-bit lane of `low` and then of `high`. */
PRIMITIVE vec unzip_even_s16(vec low, vec high)
{
    return pack_s16(extend_s16(even_u16(low)), extend_s16(even_u16(high)));
}

PRIMITIVE vec unzip_odd_s16(vec low, vec high)
{
    return pack_s16(extend_s16(odd_u16(low)), extend_s16(odd_u16(high)));
}

/* Group g goes to `to` + g * stride bytes. */
PRIMITIVE void store_groups(void *to, ptrdiff_t stride, vec v)
{
    uint8_t bytes[VEC_BYTES];
    store(bytes, v);
    BM_UNROLL
    for (ptrdiff_t i = 0; i < VEC_GROUPS; i++)
        memcpy((uint8_t *)to + i * stride, bytes + 16 * i, 16);
}

/* For the caller's planes, which have no room after a row: stores at most `room` bytes. */
PRIMITIVE void store_within(void *to, vec v, int room)
{
    uint8_t bytes[VEC_BYTES];
    if (room >= VEC_BYTES) {
        store(to, v);
    } else if (room > 0) {
        store(bytes, v);
        memcpy(to, bytes, (size_t)room);
    }
}

#endif
