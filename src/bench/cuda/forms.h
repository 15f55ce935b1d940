/* What the benchmark sets against packed_form on a GPU. gpu/words.h says what a form is. */
#ifndef BM_BENCH_CUDA_FORMS_H
#define BM_BENCH_CUDA_FORMS_H

#include "gpu/words.h"

template <typename TO, typename FROM> BM_DEVICE TO same_bits(FROM from)
{
    TO to;
    __builtin_memcpy(&to, &from, sizeof to);
    return to;
}

/* A word is one pixel. */
template <int COST> struct float_form {
    using sum = float;
    using part = float;
    BM_DEVICE part begin(sum whole) { return whole; }
    BM_DEVICE sum end(part chain, sum) { return chain; }
    BM_DEVICE uint32_t cost(sum whole) { return (uint32_t)whole; }

    BM_DEVICE part add(uint32_t a, uint32_t b, part chain)
    {
        float difference = same_bits<float>(a) - same_bits<float>(b);
        return COST == BM_SAD ? chain + __builtin_fabsf(difference)
                              : fma_float(difference, difference, chain);
    }
};

/* A word is two pixels over 16. A square is then under 255, and a chain of at most 32 stays far
 * below the largest half; chains are added up as floats. */
template <int COST> struct half_form : float_form<COST> {
    using part = uint32_t;
    BM_DEVICE part begin(float) { return 0; }
    BM_DEVICE uint32_t cost(float whole) { return (uint32_t)(whole * (COST == BM_SAD ? 16 : 256)); }

    BM_DEVICE float end(part chain, float whole)
    {
        return whole + (half_to_float(chain) + half_to_float(chain >> 16));
    }

    BM_DEVICE part add(uint32_t a, uint32_t b, part chain)
    {
        uint32_t differences = sub_half2(a, b);
        return COST == BM_SAD ? add_half2(chain, abs_half2(differences))
                              : fma_half2(differences, differences, chain);
    }
};

/* The words of packed_form, taken apart by shifts and masks. */
template <int COST> struct unpacked_form : packed_form<COST> {
    BM_DEVICE uint32_t add(uint32_t a, uint32_t b, uint32_t chain)
    {
        BM_UNROLL
        for (int shift = 0; shift < 32; shift += 8) {
            int difference = (int)(a >> shift & 255) - (int)(b >> shift & 255);
            chain += (uint32_t)(COST == BM_SAD ? bm_abs(difference) : difference * difference);
        }
        return chain;
    }
};

/* Defines a kernel for each cost from KERNEL(name, form, unroll). */
#define BM_BENCH_KERNELS(KERNEL, job, form, unroll)                                                \
    KERNEL(bench_##job##_##form##_##unroll##_sad, form##_form<BM_SAD>, unroll)                     \
    KERNEL(bench_##job##_##form##_##unroll##_ssd, form##_form<BM_SSD>, unroll)

#endif
