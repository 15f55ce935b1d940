#ifndef BM_SIMD_SSE2_H
#define BM_SIMD_SSE2_H

#include <emmintrin.h>

#define VEC_BYTES 16
#define X86(name) _mm_##name
#define X86_BITS(name) _mm_##name##_si128
typedef __m128i vec;

PRIMITIVE vec blend(vec m, vec yes, vec no) { return (m & yes) | (~m & no); }

#include "simd/x86.h"

PRIMITIVE vec load_groups(const uint8_t *from, ptrdiff_t stride)
{
    (void)stride;
    return load(from);
}

PRIMITIVE vec widen_low_u8(vec a) { return zip_low_8(a, zeros()); }
PRIMITIVE vec widen_high_u8(vec a) { return zip_high_8(a, zeros()); }
PRIMITIVE vec widen_low_u16(vec a) { return zip_low_16(a, zeros()); }
PRIMITIVE vec widen_high_u16(vec a) { return zip_high_16(a, zeros()); }
PRIMITIVE vec load_half(const void *from) { return _mm_loadl_epi64(from); }
PRIMITIVE vec load_u8_as_16(const uint8_t *from) { return widen_low_u8(load_half(from)); }
BINARY(pack_u8, packus_epi16)
BINARY(pack_s16, packs_epi32)

PRIMITIVE vec zip_low_groups(vec a, vec b) { return (void)b, a; }
PRIMITIVE vec zip_high_groups(vec a, vec b) { return (void)a, b; }
#define slide_bytes(low, high, count)                                                              \
    or_bits(_mm_srli_si128(low, count), _mm_slli_si128(high, 16 - (count)))

PRIMITIVE vec min_u16(vec a, vec b) { return sub_16(a, subs_u16(a, b)); }
PRIMITIVE vec max_u16(vec a, vec b) { return add_16(b, subs_u16(a, b)); }
PRIMITIVE vec min_s32(vec a, vec b) { return blend(less_s32(a, b), a, b); }
PRIMITIVE vec max_s32(vec a, vec b) { return blend(less_s32(a, b), b, a); }
PRIMITIVE vec abs_s16(vec a) { return max_s16(a, sub_16(zeros(), a)); }
PRIMITIVE vec abs_s8(vec a) { return min_u8(a, sub_8(zeros(), a)); }
PRIMITIVE vec low_less_high_u8(vec a) { return sub_16(even_u8(a), odd_u8(a)); }

PRIMITIVE vec mulround_s16(vec a, vec b)
{
    return add_16(shl_16(_mm_mulhi_epi16(a, b), 1), vavrg2(shr_u16(mul_16(a, b), 14), zeros()));
}

PRIMITIVE vec square_small_u8(vec a)
{
    return even_u8(mul_16(a, a)) | shl_16(mul_16(odd_u8(a), odd_u8(a)), 8);
}

PRIMITIVE vec vabsdiff4_small(vec a, vec b) { return vabsdiff4(a, b); }

PRIMITIVE vec vabsdiff4_add(vec a, vec b, vec sum)
{
    vec difference = vabsdiff4(a, b);
    return add_32(sum, dp2a_s16(add_16(even_u8(difference), odd_u8(difference)), splat_16(1)));
}

PRIMITIVE uint64_t mask_bits_16(mask_16 m) { return mask_bits_8(_mm_packs_epi16(m, zeros())); }

PRIMITIVE int least_u16(vec a)
{
    a = min_u16(a, _mm_srli_si128(a, 8));
    a = min_u16(a, _mm_srli_si128(a, 4));
    return _mm_extract_epi16(min_u16(a, _mm_srli_si128(a, 2)), 0);
}

PRIMITIVE int least_s32(vec a)
{
    a = min_s32(a, _mm_srli_si128(a, 8));
    return _mm_cvtsi128_si32(min_s32(a, _mm_srli_si128(a, 4)));
}

PRIMITIVE uint32_t total_32(vec a)
{
    a = add_32(a, _mm_srli_si128(a, 8));
    return (uint32_t)_mm_cvtsi128_si32(add_32(a, _mm_srli_si128(a, 4)));
}

#endif
