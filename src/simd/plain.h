/* The primitives in plain C: the definition that every other instruction set must equal. */
#ifndef BM_SIMD_PLAIN_H
#define BM_SIMD_PLAIN_H

#define VEC_BYTES 16

typedef union vec {
    uint8_t u8[16];
    int8_t s8[16];
    uint16_t u16[8];
    int16_t s16[8];
    uint32_t u32[4];
    int32_t s32[4];
    float f32[4];
} vec;

/* The outcome of a comparison, for select_* of the same lane width. */
typedef vec mask_8;
typedef vec mask_16;
typedef vec mask_32;

/* Not forced inline: unrolled kernels would take minutes to compile. */
#define PLAIN static inline

/* The body of a function whose lane i of `field` is `value`. */
#define LANEWISE(field, type, value)                                                               \
    {                                                                                              \
        vec result;                                                                                \
        for (int i = 0; i < BM_COUNT(result.field); i++)                                           \
            result.field[i] = (type)(value);                                                       \
        return result;                                                                             \
    }
#define EACH_U8(value) LANEWISE(u8, uint8_t, value)
#define EACH_U16(value) LANEWISE(u16, uint16_t, value)
#define EACH_S16(value) LANEWISE(s16, int16_t, value)
#define EACH_U32(value) LANEWISE(u32, uint32_t, value)
#define EACH_S32(value) LANEWISE(s32, int32_t, value)

/* clang-format off */

/* Memory. No address needs alignment. A group is 16 bytes: a vector has 1, 2 or 4. */
PLAIN vec load(const void *from) { vec v; memcpy(&v, from, sizeof v); return v; }
PLAIN void store(void *to, vec v) { memcpy(to, &v, sizeof v); }
/* Group g comes from `from` + g * stride. */
PLAIN vec load_groups(const uint8_t *from, ptrdiff_t stride) { (void)stride; return load(from); }
PLAIN vec load_u8_as_16(const uint8_t *from) EACH_U16(from[i])
PLAIN vec zeros(void) EACH_U8(0)
PLAIN vec splat_8(int value) EACH_U8(value)
PLAIN vec splat_16(int value) EACH_U16(value)
PLAIN vec splat_32(uint32_t value) EACH_U32(value)

PLAIN vec and_bits(vec a, vec b) EACH_U32(a.u32[i] & b.u32[i])
PLAIN vec or_bits(vec a, vec b) EACH_U32(a.u32[i] | b.u32[i])
PLAIN vec xor_bits(vec a, vec b) EACH_U32(a.u32[i] ^ b.u32[i])

/* Wrapping arithmetic. */
PLAIN vec add_8(vec a, vec b) EACH_U8(a.u8[i] + b.u8[i])
PLAIN vec sub_8(vec a, vec b) EACH_U8(a.u8[i] - b.u8[i])
PLAIN vec add_16(vec a, vec b) EACH_U16(a.u16[i] + b.u16[i])
PLAIN vec sub_16(vec a, vec b) EACH_U16(a.u16[i] - b.u16[i])
PLAIN vec add_32(vec a, vec b) EACH_U32(a.u32[i] + b.u32[i])
PLAIN vec sub_32(vec a, vec b) EACH_U32(a.u32[i] - b.u32[i])
PLAIN vec mul_16(vec a, vec b) EACH_U16((uint32_t)a.u16[i] * b.u16[i])

/* Saturating arithmetic. */
PLAIN vec adds_u8(vec a, vec b) EACH_U8(bm_min(a.u8[i] + b.u8[i], 255))
PLAIN vec subs_u8(vec a, vec b) EACH_U8(bm_max(a.u8[i] - b.u8[i], 0))
PLAIN vec adds_u16(vec a, vec b) EACH_U16(bm_min(a.u16[i] + b.u16[i], 65535))
PLAIN vec subs_u16(vec a, vec b) EACH_U16(bm_max(a.u16[i] - b.u16[i], 0))
PLAIN vec adds_s16(vec a, vec b) EACH_S16(bm_clamp(a.s16[i] + b.s16[i], -32768, 32767))
PLAIN vec subs_s16(vec a, vec b) EACH_S16(bm_clamp(a.s16[i] - b.s16[i], -32768, 32767))

PLAIN vec min_u8(vec a, vec b) EACH_U8(bm_min(a.u8[i], b.u8[i]))
PLAIN vec max_u8(vec a, vec b) EACH_U8(bm_max(a.u8[i], b.u8[i]))
PLAIN vec min_s16(vec a, vec b) EACH_S16(bm_min(a.s16[i], b.s16[i]))
PLAIN vec max_s16(vec a, vec b) EACH_S16(bm_max(a.s16[i], b.s16[i]))
PLAIN vec min_u16(vec a, vec b) EACH_U16(bm_min(a.u16[i], b.u16[i]))
PLAIN vec max_u16(vec a, vec b) EACH_U16(bm_max(a.u16[i], b.u16[i]))
PLAIN vec min_s32(vec a, vec b) EACH_S32(bm_min(a.s32[i], b.s32[i]))
PLAIN vec max_s32(vec a, vec b) EACH_S32(bm_max(a.s32[i], b.s32[i]))
/* The size of each byte taken as signed: 0 to 128. */
PLAIN vec abs_s8(vec a) EACH_U8(bm_abs(a.s8[i]))
PLAIN vec abs_s16(vec a) EACH_U16(bm_abs(a.s16[i]))

/* Means, rounded up. */
PLAIN vec vavrg4(vec a, vec b) EACH_U8((a.u8[i] + b.u8[i] + 1) >> 1)
PLAIN vec vavrg2(vec a, vec b) EACH_U16((a.u16[i] + b.u16[i] + 1) >> 1)

PLAIN vec mulhi_u16(vec a, vec b) EACH_U16((uint32_t)a.u16[i] * b.u16[i] >> 16)
/* a * b / 32768, rounded; a and b must not both be -32768. */
PLAIN vec mulround_s16(vec a, vec b) EACH_S16((a.s16[i] * b.s16[i] + 0x4000) >> 15)
/* 32-bit lanes, each the sum of two products of signed 16-bit lanes. */
PLAIN vec dp2a_s16(vec a, vec b)
    EACH_U32((uint32_t)(a.s16[2 * i] * b.s16[2 * i]) + (uint32_t)(a.s16[2 * i + 1] * b.s16[2 * i + 1]))
/* In each 16-bit lane, its low byte less its high byte. */
PLAIN vec low_less_high_u8(vec a) EACH_U16((a.u16[i] & 255) - (a.u16[i] >> 8))
/* For bytes up to 15; a larger one spoils only its own lane. */
PLAIN vec square_small_u8(vec a) EACH_U8(a.u8[i] * a.u8[i])

/* The count is less than the lane's width. */
PLAIN vec shr_u8(vec a, int count) EACH_U8(a.u8[i] >> count)
PLAIN vec shl_16(vec a, int count) EACH_U16(a.u16[i] << count)
PLAIN vec shr_u16(vec a, int count) EACH_U16(a.u16[i] >> count)
PLAIN vec shr_s16(vec a, int count) EACH_S16(a.s16[i] >> count)
PLAIN vec shl_32(vec a, int count) EACH_U32(a.u32[i] << count)
PLAIN vec shr_u32(vec a, int count) EACH_U32(a.u32[i] >> count)
PLAIN vec shr_s32(vec a, int count) EACH_S32(a.s32[i] >> count)

PLAIN mask_8 equal_8(vec a, vec b) EACH_U8(-(a.u8[i] == b.u8[i]))
PLAIN mask_8 at_most_u8(vec a, vec b) EACH_U8(-(a.u8[i] <= b.u8[i]))
PLAIN mask_16 equal_16(vec a, vec b) EACH_U16(-(a.u16[i] == b.u16[i]))
PLAIN mask_16 less_s16(vec a, vec b) EACH_U16(-(a.s16[i] < b.s16[i]))
PLAIN mask_32 less_s32(vec a, vec b) EACH_S32(-(a.s32[i] < b.s32[i]))
PLAIN vec select_8(mask_8 m, vec yes, vec no) EACH_U8(m.u8[i] ? yes.u8[i] : no.u8[i])
PLAIN vec select_16(mask_16 m, vec yes, vec no) EACH_U16(m.u16[i] ? yes.u16[i] : no.u16[i])
PLAIN vec select_32(mask_32 m, vec yes, vec no) EACH_U32(m.u32[i] ? yes.u32[i] : no.u32[i])
PLAIN vec add_where_16(mask_16 m, vec sum, vec a) EACH_U16(sum.u16[i] + (m.u16[i] ? a.u16[i] : 0))
PLAIN vec count_16(mask_16 m, vec count) EACH_U16(count.u16[i] + (m.u16[i] != 0))

/* Changes of width keep the order over the whole vector; packing saturates signed lanes. */
PLAIN vec widen_low_u8(vec a) EACH_U16(a.u8[i])
PLAIN vec widen_high_u8(vec a) EACH_U16(a.u8[i + 8])
PLAIN vec widen_low_u16(vec a) EACH_U32(a.u16[i])
PLAIN vec widen_high_u16(vec a) EACH_U32(a.u16[i + 4])
PLAIN vec pack_u8(vec low, vec high) EACH_U8(bm_clamp(i < 8 ? low.s16[i] : high.s16[i - 8], 0, 255))
PLAIN vec pack_s16(vec low, vec high)
    EACH_S16(bm_clamp(i < 4 ? low.s32[i] : high.s32[i - 4], -32768, 32767))
/* Every other byte, or 16-bit lane, in lanes of twice the width. */
PLAIN vec even_u8(vec a) EACH_U16(a.u8[2 * i])
PLAIN vec odd_u8(vec a) EACH_U16(a.u8[2 * i + 1])
PLAIN vec even_u16(vec a) EACH_U32(a.u16[2 * i])
PLAIN vec odd_u16(vec a) EACH_U32(a.u16[2 * i + 1])

/* Within each group, lanes of a and b in turn, from the group's low or high half. */
#define ZIP(bits, half) EACH_U8((i / ((bits) / 8) % 2 ? b : a).u8[(half) + i / ((bits) / 4) * ((bits) / 8) + i % ((bits) / 8)])
PLAIN vec zip_low_8(vec a, vec b) ZIP(8, 0)
PLAIN vec zip_high_8(vec a, vec b) ZIP(8, 8)
PLAIN vec zip_low_16(vec a, vec b) ZIP(16, 0)
PLAIN vec zip_high_16(vec a, vec b) ZIP(16, 8)
PLAIN vec zip_low_32(vec a, vec b) ZIP(32, 0)
PLAIN vec zip_high_32(vec a, vec b) ZIP(32, 8)
PLAIN vec zip_low_64(vec a, vec b) ZIP(64, 0)
PLAIN vec zip_high_64(vec a, vec b) ZIP(64, 8)
/* The groups of a and b in turn, from their low or high halves: after zip_low_* as a and
 * zip_high_* as b, the lanes in turn over the whole vector. With one group, a and b. */
PLAIN vec zip_low_groups(vec a, vec b) { (void)b; return a; }
PLAIN vec zip_high_groups(vec a, vec b) { (void)a; return b; }
/* The vector that starts `count` bytes into `low` and goes on in `high`; a constant from 1 to 15. */
PLAIN vec slide_bytes(vec low, vec high, int count)
    EACH_U8(i + count < 16 ? low.u8[i + count] : high.u8[i + count - 16])

/* The video instructions, on every word of the vector. All bytes are unsigned. */
PLAIN vec vabsdiff4(vec a, vec b) EACH_U8(bm_abs(a.u8[i] - b.u8[i]))
/* Adds the four products of each word's bytes to that 32-bit lane of `sum`. */
PLAIN vec dp4a(vec a, vec b, vec sum)
    EACH_U32(sum.u32[i] + (uint32_t)(a.u8[4 * i] * b.u8[4 * i] + a.u8[4 * i + 1] * b.u8[4 * i + 1] +
                                     a.u8[4 * i + 2] * b.u8[4 * i + 2] + a.u8[4 * i + 3] * b.u8[4 * i + 3]))
/* vabsdiff4 for bytes under 128. */
PLAIN vec vabsdiff4_small(vec a, vec b) { return vabsdiff4(a, b); }
/* clang-format on */

/* Not through dp4a: gcc 12 for AArch64 miscompiles that. */
PLAIN vec vabsdiff4_add(vec a, vec b, vec sum)
{
    for (int i = 0; i < 16; i++)
        sum.u32[i / 4] += (uint32_t)bm_abs(a.u8[i] - b.u8[i]);
    return sum;
}

/* vabsdiff4_add on two words at once, which x86 does in one instruction: both go to the even
 * 32-bit lane, and the odd lanes of `sum` stay. */
PLAIN vec vabsdiff4_add_pairs(vec a, vec b, vec sum)
{
    for (int i = 0; i < 16; i++)
        sum.u32[i / 8 * 2] += (uint32_t)bm_abs(a.u8[i] - b.u8[i]);
    return sum;
}

/* Bit i is lane i. */
#define MASK_BITS(width)                                                                           \
    PLAIN uint64_t mask_bits_##width(mask_##width m)                                               \
    {                                                                                              \
        uint64_t bits = 0;                                                                         \
        for (int i = 0; i < BM_COUNT(m.u##width); i++)                                             \
            bits |= (uint64_t)(m.u##width[i] & 1) << i;                                            \
        return bits;                                                                               \
    }
MASK_BITS(8)
MASK_BITS(16)
MASK_BITS(32)

PLAIN bool any_16(mask_16 m) { return (m.u32[0] | m.u32[1] | m.u32[2] | m.u32[3]) != 0; }

PLAIN int least_u16(vec a)
{
    int least = a.u16[0];
    for (int i = 1; i < 8; i++)
        least = bm_min(least, a.u16[i]);
    return least;
}

PLAIN int least_s32(vec a)
{
    return bm_min(bm_min(a.s32[0], a.s32[1]), bm_min(a.s32[2], a.s32[3]));
}

PLAIN uint32_t total_32(vec a) { return a.u32[0] + a.u32[1] + a.u32[2] + a.u32[3]; }

/* The bits of the floats a * scale, for signed 32-bit lanes. */
PLAIN vec scale_to_float(vec a, float scale) LANEWISE(f32, float, (float)a.s32[i] * scale)

#endif
