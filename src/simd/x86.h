/* What SSE2, AVX2 and AVX-512 spell alike. The including header defines vec, X86 and X86_BITS. */
#ifndef BM_SIMD_X86_H
#define BM_SIMD_X86_H

#define BINARY(name, instruction)                                                                  \
    PRIMITIVE vec name(vec a, vec b) { return X86(instruction)(a, b); }
#define SHIFT(name, instruction)                                                                   \
    PRIMITIVE vec name(vec a, int count) { return X86(instruction)(a, (uint8_t)count); }

PRIMITIVE vec load(const void *from) { return X86_BITS(loadu)(from); }
PRIMITIVE void store(void *to, vec v) { X86_BITS(storeu)(to, v); }
PRIMITIVE vec zeros(void) { return X86_BITS(setzero)(); }
PRIMITIVE vec splat_8(int value) { return X86(set1_epi8)((char)value); }
PRIMITIVE vec splat_16(int value) { return X86(set1_epi16)((short)value); }
PRIMITIVE vec splat_32(uint32_t value) { return X86(set1_epi32)((int)value); }
PRIMITIVE vec and_bits(vec a, vec b) { return a & b; }
PRIMITIVE vec or_bits(vec a, vec b) { return a | b; }
PRIMITIVE vec xor_bits(vec a, vec b) { return a ^ b; }

BINARY(add_8, add_epi8)
BINARY(sub_8, sub_epi8)
BINARY(add_16, add_epi16)
BINARY(sub_16, sub_epi16)
BINARY(add_32, add_epi32)
BINARY(sub_32, sub_epi32)
BINARY(mul_16, mullo_epi16)
BINARY(adds_u8, adds_epu8)
BINARY(subs_u8, subs_epu8)
BINARY(adds_u16, adds_epu16)
BINARY(subs_u16, subs_epu16)
BINARY(adds_s16, adds_epi16)
BINARY(subs_s16, subs_epi16)
BINARY(min_u8, min_epu8)
BINARY(max_u8, max_epu8)
BINARY(min_s16, min_epi16)
BINARY(max_s16, max_epi16)
BINARY(vavrg4, avg_epu8)
BINARY(vavrg2, avg_epu16)
BINARY(mulhi_u16, mulhi_epu16)
BINARY(dp2a_s16, madd_epi16)
BINARY(zip_low_8, unpacklo_epi8)
BINARY(zip_high_8, unpackhi_epi8)
BINARY(zip_low_16, unpacklo_epi16)
BINARY(zip_high_16, unpackhi_epi16)
BINARY(zip_low_32, unpacklo_epi32)
BINARY(zip_high_32, unpackhi_epi32)
BINARY(zip_low_64, unpacklo_epi64)
BINARY(zip_high_64, unpackhi_epi64)
SHIFT(shl_16, slli_epi16)
SHIFT(shr_u16, srli_epi16)
SHIFT(shr_s16, srai_epi16)
SHIFT(shl_32, slli_epi32)
SHIFT(shr_u32, srli_epi32)
SHIFT(shr_s32, srai_epi32)

PRIMITIVE vec shr_u8(vec a, int count) { return shr_u16(a, count) & splat_8(255 >> count); }
PRIMITIVE vec even_u8(vec a) { return a & splat_16(0xff); }
PRIMITIVE vec odd_u8(vec a) { return shr_u16(a, 8); }
PRIMITIVE vec even_u16(vec a) { return a & splat_32(0xffff); }
PRIMITIVE vec odd_u16(vec a) { return shr_u32(a, 16); }

PRIMITIVE vec vabsdiff4(vec a, vec b) { return subs_u8(a, b) | subs_u8(b, a); }

/* Not pmaddubsw or vpdpbusd, which take one operand as signed. */
PRIMITIVE vec dp4a(vec a, vec b, vec sum)
{
    return add_32(sum, add_32(dp2a_s16(even_u8(a), even_u8(b)), dp2a_s16(odd_u8(a), odd_u8(b))));
}

PRIMITIVE vec vabsdiff4_add_pairs(vec a, vec b, vec sum)
{
    return add_32(sum, X86(sad_epu8)(a, b));
}

PRIMITIVE vec scale_to_float(vec a, float scale) { return (vec)(X86(cvtepi32_ps)(a) * scale); }

#if VEC_BYTES > 16
/* One instruction from SSSE3 or SSE4.1 on. */
BINARY(min_u16, min_epu16)
BINARY(max_u16, max_epu16)
BINARY(min_s32, min_epi32)
BINARY(max_s32, max_epi32)
BINARY(mulround_s16, mulhrs_epi16)
PRIMITIVE vec abs_s16(vec a) { return X86(abs_epi16)(a); }
PRIMITIVE vec abs_s8(vec a) { return X86(abs_epi8)(a); }
PRIMITIVE vec low_less_high_u8(vec a) { return X86(maddubs_epi16)(a, splat_16(0xff01)); }
PRIMITIVE vec vabsdiff4_small(vec a, vec b) { return X86(abs_epi8)(sub_8(a, b)); }

PRIMITIVE vec square_small_u8(vec a)
{
    static const uint8_t squares[16] = {0,  1,  4,   9,   16,  25,  36,  49,
                                        64, 81, 100, 121, 144, 169, 196, 225};
    return X86(shuffle_epi8)(repeat_group(_mm_loadu_si128((const void *)squares)), a);
}

PRIMITIVE vec vabsdiff4_add(vec a, vec b, vec sum)
{
    return add_32(sum, dp2a_s16(X86(maddubs_epi16)(vabsdiff4(a, b), splat_8(1)), splat_16(1)));
}
#endif

#if VEC_BYTES < 64
/* Before AVX-512 a mask is a vector. */
typedef vec mask_8;
typedef vec mask_16;
typedef vec mask_32;
typedef float floats __attribute__((vector_size(VEC_BYTES)));

BINARY(equal_8, cmpeq_epi8)
BINARY(equal_16, cmpeq_epi16)
PRIMITIVE mask_8 at_most_u8(vec a, vec b) { return equal_8(min_u8(a, b), a); }
PRIMITIVE mask_16 less_s16(vec a, vec b) { return X86(cmpgt_epi16)(b, a); }
PRIMITIVE mask_32 less_s32(vec a, vec b) { return X86(cmpgt_epi32)(b, a); }
PRIMITIVE vec select_8(mask_8 m, vec yes, vec no) { return blend(m, yes, no); }
PRIMITIVE vec select_16(mask_16 m, vec yes, vec no) { return blend(m, yes, no); }
PRIMITIVE vec select_32(mask_32 m, vec yes, vec no) { return blend(m, yes, no); }
PRIMITIVE vec add_where_16(mask_16 m, vec sum, vec a) { return add_16(sum, and_bits(m, a)); }
PRIMITIVE vec count_16(mask_16 m, vec count) { return sub_16(count, m); }
PRIMITIVE uint64_t mask_bits_8(mask_8 m) { return (uint32_t)X86(movemask_epi8)(m); }
PRIMITIVE uint64_t mask_bits_32(mask_32 m) { return (uint32_t)X86(movemask_ps)((floats)m); }
PRIMITIVE bool any_16(mask_16 m) { return mask_bits_8(m) != 0; }
#endif

#endif
