/* The stereo kernels of the instruction set being compiled, and the steps that several share. */
#ifndef BM_STEREO_CPU_STAGES_H
#define BM_STEREO_CPU_STAGES_H

#include "simd/simd.h"
#include "stereo/cpu/kernels.h"

bm_patch_match BM_PER_ISA(bm_find_patch)(const bmatch_plane planes[2],
                                         const bm_patch_search *search, void *scratch);
bm_row_summer BM_PER_ISA(bm_sum_rows);
bm_patch_shift BM_PER_ISA(bm_fit_patch)(const bmatch_plane luma[2], const bm_vector centres[2],
                                        bool masked);
bm_setup_kernel BM_PER_ISA(bm_setup_near);
bm_setup_kernel BM_PER_ISA(bm_setup_confirm);
bm_setup_kernel BM_PER_ISA(bm_setup_describe);
bm_setup_kernel BM_PER_ISA(bm_setup_probe);
bm_stereo_kernel BM_PER_ISA(bm_stereo_describe);
bm_stereo_kernel BM_PER_ISA(bm_stereo_activity);
bm_stereo_kernel BM_PER_ISA(bm_stereo_probe);
bm_stereo_kernel BM_PER_ISA(bm_stereo_sgm);
bm_stereo_kernel BM_PER_ISA(bm_stereo_block);
bm_stereo_kernel BM_PER_ISA(bm_stereo_left_right_check);
bm_stereo_kernel BM_PER_ISA(bm_stereo_speckle);
bm_stereo_kernel BM_PER_ISA(bm_stereo_fill);
bm_stereo_kernel BM_PER_ISA(bm_stereo_weighted_median);
bm_stereo_kernel BM_PER_ISA(bm_stereo_median);
bm_stereo_kernel BM_PER_ISA(bm_stereo_pool);
bm_stereo_kernel BM_PER_ISA(bm_stereo_rate);
bm_stereo_kernel BM_PER_ISA(bm_stereo_pull);
bm_stereo_kernel BM_PER_ISA(bm_stereo_upsample);
bm_stereo_kernel BM_PER_ISA(bm_stereo_finish);

/* NOLINTBEGIN(bugprone-macro-parentheses): a declarator */
#define FOR_STRIP_ROWS(y, strip, height)                                                           \
    for (int y = (strip)*BM_STRIP_ROWS; (y) < bm_min(((strip) + 1) * BM_STRIP_ROWS, height); (y)++)
/* NOLINTEND(bugprone-macro-parentheses) */

#define CLAMPED_ROW(type, plane, y) BM_ROW(type, plane, bm_clamp(y, 0, (plane)->height - 1))

/* Calls function(arguments..., prefilter, cost) with the last two as constants. */
#define WITH_CONSTANT_COST(settings, function, ...)                                                \
    switch (2 * (settings)->prefilter + (settings)->cost) {                                        \
    case 2 * BM_TEXTURE + BM_SAD: function(__VA_ARGS__, BM_TEXTURE, BM_SAD); break;                \
    case 2 * BM_TEXTURE + BM_SSD: function(__VA_ARGS__, BM_TEXTURE, BM_SSD); break;                \
    case 2 * BM_SOBEL + BM_SAD: function(__VA_ARGS__, BM_SOBEL, BM_SAD); break;                    \
    case 2 * BM_SOBEL + BM_SSD: function(__VA_ARGS__, BM_SOBEL, BM_SSD); break;                    \
    case 2 * BM_LUMA + BM_SAD: function(__VA_ARGS__, BM_LUMA, BM_SAD); break;                      \
    default: function(__VA_ARGS__, BM_LUMA, BM_SSD);                                               \
    }

/* Repeats a row's end pixels for a vector's length, which covers the filters' reach. */
PRIMITIVE void pad_row_16(void *row, int width)
{
    uint16_t *pixels = row;
    store(pixels - LANES_16, splat_16(pixels[0]));
    store(pixels + width, splat_16(pixels[width - 1]));
}

/* The 16-bit lanes of a and b in turn: the first vector of them, or the second. */
PRIMITIVE vec interleave_16(vec a, vec b, int half)
{
    vec low = zip_low_16(a, b);
    vec high = zip_high_16(a, b);
    return half ? zip_high_groups(low, high) : zip_low_groups(low, high);
}

PRIMITIVE vec clamp_s16(vec values, int low, int high)
{
    return min_s16(max_s16(values, splat_16(low)), splat_16(high));
}

PRIMITIVE vec unless_rejected(vec values, vec state)
{
    return select_16(equal_16(state, zeros()), values, splat_16(BM_REJECTED));
}

/* Pixels x to x + count - 1 of a padded row, clamped at its ends: the row itself where they lie
 * inside it, else a copy in `spare`. */
static inline const uint8_t *clamped_span(const uint8_t *row, int width, int x, int count,
                                          uint8_t *spare)
{
    if (x >= 0 && x + count <= width)
        return row + x;
    int before = bm_max(bm_min(-x, count), 0);
    int inside = bm_clamp(width - (x + before), 0, count - before);
    memset(spare, row[0], (size_t)before);
    if (inside > 0)
        memcpy(spare + before, row + x + before, (size_t)inside);
    memset(spare + before + inside, row[width - 1], (size_t)(count - before - inside));
    return spare;
}

/* 16-bit lanes of a pixel from each of two rows, the first in the low byte. */
PRIMITIVE void pair_rows(uint16_t *pairs, const uint8_t *low, const uint8_t *high, int count)
{
    for (int x = 0; x < count; x += LANES_16)
        store(pairs + x, or_bits(load_u8_as_16(low + x), shl_16(load_u8_as_16(high + x), 8)));
}

/* The map's values for whole disparities `index` above the least, moved by the sub-pixel step.
 * `slope` is from 2 to 32767: with 1, the cap would fall short of the longest step. */
PRIMITIVE vec refined_values(const bm_stereo_level *level, vec index, vec asymmetry, vec slope)
{
    int bits = level->matched.fraction_bits;
    /* Long division for 32 * |asymmetry| / slope, which is under 64 once |asymmetry| is capped. */
    vec remainder = min_u16(abs_s16(asymmetry), sub_16(add_16(slope, slope), splat_16(1)));
    vec quotient = zeros();
    BM_UNROLL
    for (int bit = BM_MAX_FRACTION_BITS; bit >= 0; bit--) {
        vec reduced = min_u16(remainder, sub_16(remainder, slope));
        quotient =
            select_16(equal_16(reduced, remainder), quotient, add_16(quotient, splat_16(1 << bit)));
        remainder = add_16(reduced, reduced);
    }
    vec step = min_s16(vavrg2(quotient, zeros()), splat_16(bm_longest_step(level)));
    step = shr_u16(step, BM_MAX_FRACTION_BITS - bits);
    vec whole = shl_16(index, bits);
    return select_16(less_s16(asymmetry, zeros()), sub_16(whole, step), add_16(whole, step));
}

#endif
