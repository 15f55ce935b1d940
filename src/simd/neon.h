/* NEON on little-endian AArch64. */
#ifndef BM_SIMD_NEON_H
#define BM_SIMD_NEON_H

#include <arm_neon.h>

#define VEC_BYTES 16
typedef uint8x16_t vec;
typedef vec mask_8;
typedef vec mask_16;
typedef vec mask_32;

#define AS_u8(a) (a)
#define AS_u16(a) vreinterpretq_u16_u8(a)
#define AS_s16(a) vreinterpretq_s16_u8(a)
#define AS_u32(a) vreinterpretq_u32_u8(a)
#define AS_s32(a) vreinterpretq_s32_u8(a)
#define AS_u64(a) vreinterpretq_u64_u8(a)
#define BINARY(name, instruction, lanes)                                                           \
    PRIMITIVE vec name(vec a, vec b)                                                               \
    {                                                                                              \
        return (vec)instruction##_##lanes(AS_##lanes(a), AS_##lanes(b));                           \
    }
#define SHIFT(name, lanes, operator)                                                               \
    PRIMITIVE vec name(vec a, int count) { return (vec)(AS_##lanes(a) operator count); }

PRIMITIVE vec load(const void *from) { return vld1q_u8(from); }
PRIMITIVE void store(void *to, vec v) { vst1q_u8(to, v); }
PRIMITIVE vec load_groups(const uint8_t *from, ptrdiff_t stride)
{
    (void)stride;
    return load(from);
}
PRIMITIVE vec load_u8_as_16(const uint8_t *from) { return (vec)vmovl_u8(vld1_u8(from)); }
PRIMITIVE vec zeros(void) { return vdupq_n_u8(0); }
PRIMITIVE vec splat_8(int value) { return vdupq_n_u8((uint8_t)value); }
PRIMITIVE vec splat_16(int value) { return (vec)vdupq_n_u16((uint16_t)value); }
PRIMITIVE vec splat_32(uint32_t value) { return (vec)vdupq_n_u32(value); }

BINARY(and_bits, vandq, u8)
BINARY(or_bits, vorrq, u8)
BINARY(xor_bits, veorq, u8)
BINARY(add_8, vaddq, u8)
BINARY(sub_8, vsubq, u8)
BINARY(add_16, vaddq, u16)
BINARY(sub_16, vsubq, u16)
BINARY(add_32, vaddq, u32)
BINARY(sub_32, vsubq, u32)
BINARY(mul_16, vmulq, u16)
BINARY(adds_u8, vqaddq, u8)
BINARY(subs_u8, vqsubq, u8)
BINARY(adds_u16, vqaddq, u16)
BINARY(subs_u16, vqsubq, u16)
BINARY(adds_s16, vqaddq, s16)
BINARY(subs_s16, vqsubq, s16)
BINARY(min_u8, vminq, u8)
BINARY(max_u8, vmaxq, u8)
BINARY(min_s16, vminq, s16)
BINARY(max_s16, vmaxq, s16)
BINARY(min_u16, vminq, u16)
BINARY(max_u16, vmaxq, u16)
BINARY(min_s32, vminq, s32)
BINARY(max_s32, vmaxq, s32)
BINARY(vavrg4, vrhaddq, u8)
BINARY(vavrg2, vrhaddq, u16)
BINARY(mulround_s16, vqrdmulhq, s16)
BINARY(equal_8, vceqq, u8)
BINARY(at_most_u8, vcleq, u8)
BINARY(equal_16, vceqq, u16)
BINARY(less_s16, vcltq, s16)
BINARY(less_s32, vcltq, s32)
BINARY(zip_low_8, vzip1q, u8)
BINARY(zip_high_8, vzip2q, u8)
BINARY(zip_low_16, vzip1q, u16)
BINARY(zip_high_16, vzip2q, u16)
BINARY(zip_low_32, vzip1q, u32)
BINARY(zip_high_32, vzip2q, u32)
BINARY(zip_low_64, vzip1q, u64)
BINARY(zip_high_64, vzip2q, u64)
BINARY(vabsdiff4, vabdq, u8)
BINARY(vabsdiff4_small, vabdq, u8)
SHIFT(shr_u8, u8, >>)
SHIFT(shl_16, u16, <<)
SHIFT(shr_u16, u16, >>)
SHIFT(shr_s16, s16, >>)
SHIFT(shl_32, u32, <<)
SHIFT(shr_u32, u32, >>)
SHIFT(shr_s32, s32, >>)

PRIMITIVE vec abs_s16(vec a) { return (vec)vabsq_s16(AS_s16(a)); }
PRIMITIVE vec abs_s8(vec a) { return (vec)vabsq_s8(vreinterpretq_s8_u8(a)); }
PRIMITIVE vec square_small_u8(vec a) { return vmulq_u8(a, a); }

PRIMITIVE vec mulhi_u16(vec a, vec b)
{
    uint32x4_t low = vmull_u16(vget_low_u16(AS_u16(a)), vget_low_u16(AS_u16(b)));
    return (vec)vuzp2q_u16((uint16x8_t)low, (uint16x8_t)vmull_high_u16(AS_u16(a), AS_u16(b)));
}

PRIMITIVE vec dp2a_s16(vec a, vec b)
{
    int32x4_t low = vmull_s16(vget_low_s16(AS_s16(a)), vget_low_s16(AS_s16(b)));
    return (vec)vpaddq_s32(low, vmull_high_s16(AS_s16(a), AS_s16(b)));
}

PRIMITIVE vec select_8(mask_8 m, vec yes, vec no) { return vbslq_u8(m, yes, no); }
PRIMITIVE vec select_16(mask_16 m, vec yes, vec no) { return vbslq_u8(m, yes, no); }
PRIMITIVE vec select_32(mask_32 m, vec yes, vec no) { return vbslq_u8(m, yes, no); }
PRIMITIVE vec add_where_16(mask_16 m, vec sum, vec a) { return add_16(sum, and_bits(m, a)); }
PRIMITIVE vec count_16(mask_16 m, vec count) { return sub_16(count, m); }

PRIMITIVE vec widen_low_u8(vec a) { return (vec)vmovl_u8(vget_low_u8(a)); }
PRIMITIVE vec widen_high_u8(vec a) { return (vec)vmovl_high_u8(a); }
PRIMITIVE vec widen_low_u16(vec a) { return (vec)vmovl_u16(vget_low_u16(AS_u16(a))); }
PRIMITIVE vec widen_high_u16(vec a) { return (vec)vmovl_high_u16(AS_u16(a)); }
PRIMITIVE vec pack_u8(vec low, vec high)
{
    return vqmovun_high_s16(vqmovun_s16(AS_s16(low)), AS_s16(high));
}
PRIMITIVE vec pack_s16(vec low, vec high)
{
    return (vec)vqmovn_high_s32(vqmovn_s32(AS_s32(low)), AS_s32(high));
}
PRIMITIVE vec even_u8(vec a) { return and_bits(a, splat_16(0xff)); }
PRIMITIVE vec odd_u8(vec a) { return shr_u16(a, 8); }
PRIMITIVE vec low_less_high_u8(vec a) { return sub_16(even_u8(a), odd_u8(a)); }
PRIMITIVE vec even_u16(vec a) { return and_bits(a, splat_32(0xffff)); }
PRIMITIVE vec odd_u16(vec a) { return shr_u32(a, 16); }
PRIMITIVE vec zip_low_groups(vec a, vec b) { return (void)b, a; }
PRIMITIVE vec zip_high_groups(vec a, vec b) { return (void)a, b; }
#define slide_bytes(low, high, count) vextq_u8(low, high, count)

/* udot needs Armv8.2; a build for such a CPU uses it. */
PRIMITIVE vec dp4a(vec a, vec b, vec sum)
{
#ifdef __ARM_FEATURE_DOTPROD
    return (vec)vdotq_u32(AS_u32(sum), a, b);
#else
    uint32x4_t low = vpaddlq_u16(vmull_u8(vget_low_u8(a), vget_low_u8(b)));
    return add_32(sum, (vec)vpaddq_u32(low, vpaddlq_u16(vmull_high_u8(a, b))));
#endif
}

PRIMITIVE vec vabsdiff4_add(vec a, vec b, vec sum)
{
#ifdef __ARM_FEATURE_DOTPROD
    return dp4a(vabsdiff4(a, b), splat_8(1), sum);
#else
    return (vec)vpadalq_u16(AS_u32(sum), vpaddlq_u8(vabsdiff4(a, b)));
#endif
}

PRIMITIVE vec vabsdiff4_add_pairs(vec a, vec b, vec sum)
{
#ifdef __ARM_FEATURE_DOTPROD
    return add_32(sum, (vec)vpaddlq_u32(AS_u32(vabsdiff4_add(a, b, zeros()))));
#else
    return add_32(sum, (vec)vpaddlq_u32(vpaddlq_u16(vpaddlq_u8(vabsdiff4(a, b)))));
#endif
}

PRIMITIVE uint64_t mask_bits_8(mask_8 m)
{
    vec bits = and_bits(m, (vec)vdupq_n_u64(0x8040201008040201));
    return vaddv_u8(vget_low_u8(bits)) | (uint64_t)vaddv_u8(vget_high_u8(bits)) << 8;
}

PRIMITIVE uint64_t mask_bits_16(mask_16 m)
{
    return vaddvq_u16(vandq_u16(AS_u16(m), (uint16x8_t){1, 2, 4, 8, 16, 32, 64, 128}));
}

PRIMITIVE uint64_t mask_bits_32(mask_32 m)
{
    return vaddvq_u32(vandq_u32(AS_u32(m), (uint32x4_t){1, 2, 4, 8}));
}

PRIMITIVE bool any_16(mask_16 m) { return vmaxvq_u32(AS_u32(m)) != 0; }
PRIMITIVE int least_u16(vec a) { return vminvq_u16(AS_u16(a)); }
PRIMITIVE int least_s32(vec a) { return vminvq_s32(AS_s32(a)); }
PRIMITIVE uint32_t total_32(vec a) { return vaddvq_u32(AS_u32(a)); }

PRIMITIVE vec scale_to_float(vec a, float scale)
{
    return (vec)vmulq_n_f32(vcvtq_f32_s32(AS_s32(a)), scale);
}

#endif
