/* Primitives for matching windows at any position. The plain versions, last, say what each does. */
#ifndef BM_SIMD_WINDOWS_H
#define BM_SIMD_WINDOWS_H

#include "simd/simd.h"

#if defined(BM_SIMD_AVX512)
PRIMITIVE vec load_rows_32(const uint8_t *from, ptrdiff_t stride)
{
    return _mm512_inserti64x4(_mm512_castsi256_si512(load_half(from)), load_half(from + stride), 1);
}
#else
/* A vector of 64 bytes takes its second half from `from` + `stride`. */
PRIMITIVE vec load_rows_32(const uint8_t *from, ptrdiff_t stride)
{
    (void)stride;
    return load(from);
}
#endif

#if defined(BM_SIMD_AVX512) || defined(BM_SIMD_AVX2) || defined(BM_SIMD_SSE2)
PRIMITIVE vec add_pairs_32(vec a) { return add_32(a, X86(srli_epi64)(a, 32)); }
#endif

#if defined(BM_SIMD_AVX512) || defined(BM_SIMD_AVX2)

typedef struct corner_weights {
    vec upper, lower;
} corner_weights;

PRIMITIVE corner_weights weigh_corners(int right, int down)
{
    int across = (8 - right) | right << 8;
    return (corner_weights){splat_16(across * (8 - down)), splat_16(across * down)};
}

PRIMITIVE vec weighted_mean_16(vec upper, vec lower, corner_weights w)
{
    vec sum = add_16(X86(maddubs_epi16)(upper, w.upper), X86(maddubs_epi16)(lower, w.lower));
    return mulround_s16(sum, splat_16(32768 / 64));
}

PRIMITIVE vec bilinear_u8(vec a, vec b, vec c, vec d, corner_weights w)
{
    return X86(packus_epi16)(weighted_mean_16(zip_low_8(a, b), zip_low_8(c, d), w),
                             weighted_mean_16(zip_high_8(a, b), zip_high_8(c, d), w));
}

PRIMITIVE vec dot_pairs_u8(vec a, vec weights) { return X86(maddubs_epi16)(a, weights); }

PRIMITIVE vec scale_even_s8(vec a, vec factors) { return X86(maddubs_epi16)(factors, a); }
PRIMITIVE vec scale_odd_s8(vec a, vec factors) { return X86(maddubs_epi16)(shl_16(factors, 8), a); }

PRIMITIVE vec dp4a_differences(vec a, vec b, vec c, vec d, vec sum)
{
    vec factor = sub_8(c, d);
    vec pairs = sub_16(X86(maddubs_epi16)(a, factor), X86(maddubs_epi16)(b, factor));
    return add_32(sum, dp2a_s16(pairs, splat_16(1)));
}

#define HAVE_ROUGH_SQUARES 1

PRIMITIVE vec add_rough_squares(vec a, vec b, vec sum)
{
    vec difference = and_bits(X86(abs_epi8)(sub_8(a, b)), splat_8(127));
    return adds_u16(sum, X86(maddubs_epi16)(difference, difference));
}

PRIMITIVE vec rough_squares_of_words(vec sum) { return add_32(even_u16(sum), odd_u16(sum)); }

#elif defined(BM_SIMD_NEON)

PRIMITIVE vec add_pairs_32(vec a) { return add_32(a, (vec)vshrq_n_u64(AS_u64(a), 32)); }

typedef struct corner_weights {
    vec a, b, c, d;
} corner_weights;

PRIMITIVE corner_weights weigh_corners(int right, int down)
{
    return (corner_weights){splat_8((8 - right) * (8 - down)), splat_8(right * (8 - down)),
                            splat_8((8 - right) * down), splat_8(right * down)};
}

PRIMITIVE vec bilinear_u8(vec a, vec b, vec c, vec d, corner_weights w)
{
    uint16x8_t low = vmull_u8(vget_low_u8(a), vget_low_u8(w.a));
    low = vmlal_u8(low, vget_low_u8(b), vget_low_u8(w.b));
    low = vmlal_u8(low, vget_low_u8(c), vget_low_u8(w.c));
    low = vmlal_u8(low, vget_low_u8(d), vget_low_u8(w.d));
    uint16x8_t high = vmlal_high_u8(vmull_high_u8(a, w.a), b, w.b);
    high = vmlal_high_u8(vmlal_high_u8(high, c, w.c), d, w.d);
    return vrshrn_high_n_u16(vrshrn_n_u16(low, 6), high, 6);
}

PRIMITIVE vec dp4a_differences(vec a, vec b, vec c, vec d, vec sum)
{
    int8x16_t first = (int8x16_t)sub_8(a, b);
    int8x16_t second = (int8x16_t)sub_8(c, d);
#ifdef __ARM_FEATURE_DOTPROD
    return (vec)vdotq_s32(AS_s32(sum), first, second);
#else
    int16x8_t pairs =
        vmlal_high_s8(vmull_s8(vget_low_s8(first), vget_low_s8(second)), first, second);
    return (vec)vpadalq_s16(AS_s32(sum), pairs);
#endif
}

#else

#ifndef BM_SIMD_SSE2
/* Each even 32-bit lane gains the next one; the odd lanes stay. */
PLAIN vec add_pairs_32(vec a) EACH_U32(i % 2 ? a.u32[i] : a.u32[i] + a.u32[i + 1])
#endif

    typedef struct corner_weights {
    vec a, b, c, d;
} corner_weights;

/* For a position 0 to 7 eighths of a pixel right of and below the top left corner. */
PRIMITIVE corner_weights weigh_corners(int right, int down)
{
    return (corner_weights){splat_16((8 - right) * (8 - down)), splat_16(right * (8 - down)),
                            splat_16((8 - right) * down), splat_16(right * down)};
}

PRIMITIVE vec weighted_mean_16(vec a, vec b, vec c, vec d, corner_weights w)
{
    vec upper = add_16(mul_16(a, w.a), mul_16(b, w.b));
    vec lower = add_16(mul_16(c, w.c), mul_16(d, w.d));
    return shr_u16(add_16(add_16(upper, lower), splat_16(32)), 6);
}

/* The rounded mean of the corners top left, top right, bottom left and bottom right. */
static inline vec bilinear_u8(vec a, vec b, vec c, vec d, corner_weights w)
{
    return pack_u8(
        weighted_mean_16(widen_low_u8(a), widen_low_u8(b), widen_low_u8(c), widen_low_u8(d), w),
        weighted_mean_16(widen_high_u8(a), widen_high_u8(b), widen_high_u8(c), widen_high_u8(d),
                         w));
}

/* Adds the products (a - b) * (c - d) of bytes under 128 to the signed 32-bit lanes of `sum`.
 * Only the total of the lanes is defined. */
static inline vec dp4a_differences(vec a, vec b, vec c, vec d, vec sum)
{
    vec even = dp2a_s16(sub_16(even_u8(a), even_u8(b)), sub_16(even_u8(c), even_u8(d)));
    vec odd = dp2a_s16(sub_16(odd_u8(a), odd_u8(b)), sub_16(odd_u8(c), odd_u8(d)));
    return add_32(sum, add_32(even, odd));
}

#endif

#if !defined(BM_SIMD_AVX512) && !defined(BM_SIMD_AVX2)
/* Each 16-bit lane becomes the weighted sum of its bytes. The weights are from 0 to 64. */
PRIMITIVE vec dot_pairs_u8(vec a, vec weights)
{
    return add_16(mul_16(even_u8(a), even_u8(weights)), mul_16(odd_u8(a), odd_u8(weights)));
}

PRIMITIVE vec extend_s8(vec a) { return shr_s16(shl_16(a, 8), 8); }

/* Every other byte, taken as signed, times its 16-bit lane of `factors`, which is under 128. */
PRIMITIVE vec scale_even_s8(vec a, vec factors) { return mul_16(extend_s8(even_u8(a)), factors); }
PRIMITIVE vec scale_odd_s8(vec a, vec factors) { return mul_16(extend_s8(odd_u8(a)), factors); }
#endif

PRIMITIVE vec weigh_pairs_u8(vec a, int even, int odd)
{
    return dot_pairs_u8(a, zip_low_8(splat_8(even), splat_8(odd)));
}

#ifndef HAVE_ROUGH_SQUARES
/* Sums squared differences in whatever form is quickest. rough_squares_of_words turns that into
 * 32-bit lanes, each of which is at most the true sum of its word, and equal for small ones. */
PRIMITIVE vec add_rough_squares(vec a, vec b, vec sum)
{
    return dp4a(vabsdiff4(a, b), vabsdiff4(a, b), sum);
}
PRIMITIVE vec rough_squares_of_words(vec sum) { return sum; }
#endif

#endif
