/* Arithmetic on two 16-bit lanes of a word. From sm_90 on, each function is one instruction.
 * Include device.h. */
#ifndef BM_GPU_PACKED_H
#define BM_GPU_PACKED_H

BM_DEVICE uint32_t min_u32(uint32_t a, uint32_t b) { return a < b ? a : b; }
BM_DEVICE uint32_t max_u32(uint32_t a, uint32_t b) { return a > b ? a : b; }

/* The low lane of `low` and the high lane of `high`. */
BM_DEVICE uint32_t join_16x2(uint32_t low, uint32_t high) { return prmt(low, high, 0x7610); }

#ifndef BM_NATIVE_16X2
BM_DEVICE uint32_t add_16x2(uint32_t a, uint32_t b)
{
    return join_16x2(a + b, (a & 0xffff0000U) + b);
}

/* The high lanes decide a comparison of whole words, unless they are equal. */
BM_DEVICE uint32_t min_u16x2(uint32_t a, uint32_t b)
{
    return join_16x2(min_u32(a & 0xffff, b & 0xffff), min_u32(a, b));
}

BM_DEVICE uint32_t max_u16x2(uint32_t a, uint32_t b) { return a ^ b ^ min_u16x2(a, b); }
#endif

/* min(a + b, c), where the sum wraps; and the least of three. The assembler fuses each pair. */
BM_DEVICE uint32_t add_min_u16x2(uint32_t a, uint32_t b, uint32_t c)
{
    return min_u16x2(add_16x2(a, b), c);
}

BM_DEVICE uint32_t min3_u16x2(uint32_t a, uint32_t b, uint32_t c)
{
    return min_u16x2(min_u16x2(a, b), c);
}

#endif
