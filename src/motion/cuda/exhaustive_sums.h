/* The inner loop of the exhaustive search: sum(dy) += |a - b|, or its square, four pixels a word.
 *
 * A thread sums a run of candidates: one dx, and DEPTH values of dy. With a column of A's words in
 * registers, each word of B that it loads serves them all. No block costs 2^28, so a 32-bit sum has
 * room for TIE_BITS below it. */
#ifndef BM_MOTION_CUDA_EXHAUSTIVE_SUMS_H
#define BM_MOTION_CUDA_EXHAUSTIVE_SUMS_H

#include "gpu/words.h"
#include "motion/cuda/exhaustive.h"

/* Partial distortion elimination: with PRUNED, a run is given up as soon as all of its partial sums
 * exceed `bound`. */
template <typename FORM_, int DEPTH_, bool PRUNED_> struct candidate_run {
    using FORM = FORM_;
    static constexpr int DEPTH = DEPTH_;
    static constexpr bool PRUNED = PRUNED_;
    uint32_t bound;
    typename FORM::sum sums[DEPTH];
};

/* Adds ROWS words of a column of A. */
template <int ROWS, typename RUN>
BM_DEVICE void add_column(RUN &run, const uint32_t *a, const uint32_t *b, uint32_t mask)
{
    using FORM = typename RUN::FORM;
    constexpr int WIDE = ROWS < 4 ? 1 : 4;
    words<WIDE> own[ROWS / WIDE];
    typename FORM::part parts[RUN::DEPTH];
    BM_UNROLL
    for (int i = 0; i < ROWS / WIDE; i++)
        own[i] = load_words<WIDE>(a + i * WIDE);
    BM_UNROLL
    for (int k = 0; k < RUN::DEPTH; k++)
        parts[k] = FORM::begin(run.sums[k]);
    BM_UNROLL
    for (int y = 0; y < ROWS + RUN::DEPTH - 1; y++) {
        const uint32_t other = b[y] & mask;
        BM_UNROLL
        for (int row = 0; row < ROWS; row++)
            if (y - row >= 0 && y - row < RUN::DEPTH)
                parts[y - row] = FORM::add(own[row / WIDE].at[row % WIDE], other, parts[y - row]);
    }
    BM_UNROLL
    for (int k = 0; k < RUN::DEPTH; k++)
        run.sums[k] = FORM::end(parts[k], run.sums[k]);
}

template <typename RUN> BM_DEVICE bool is_hopeless(const RUN &run)
{
    uint32_t least = UINT32_MAX;
    BM_UNROLL
    for (int k = 0; k < RUN::DEPTH; k++)
        least = min_u32(least, RUN::FORM::cost(run.sums[k]));
    return RUN::PRUNED && least > run.bound;
}

/* What is left of a block: words in shared memory, and how far apart its columns are. */
struct staged_block {
    const uint32_t *a, *b;
    int a_step, b_step;
    int columns, rows;
    uint32_t mask;
};

/* Adds bands of ROWS rows while they fit, and takes them off the block. False on giving up. */
template <int ROWS, typename RUN> BM_DEVICE bool add_bands(RUN &run, staged_block &block)
{
    BM_UNROLL_BY(1)
    for (; block.rows >= ROWS; block.rows -= ROWS, block.a += ROWS, block.b += ROWS) {
        const uint32_t *a = block.a;
        const uint32_t *b = block.b;
        BM_UNROLL_BY(1)
        for (int i = 0; i < block.columns; i++, a += block.a_step, b += block.b_step) {
            add_column<ROWS>(run, a, b, block.mask);
            if (ROWS >= 8 && is_hopeless(run))
                return false;
        }
    }
    return true;
}

/* Sums a block of that size, from its first words in shared memory. False on giving up. */
template <typename RUN>
BM_DEVICE bool add_block(RUN &run, const bm_exhaustive &search, const uint32_t *a,
                         const uint32_t *b, int width, int height)
{
    const int word_bits = search.pixels_per_word / 2;
    const int columns = width >> word_bits;
    const int b_step = search.b_pitch << word_bits;
    staged_block whole = {a, b, search.a_pitch, b_step, columns, height, ~0U};
    if (!add_bands<16>(run, whole))
        return false;
    if (whole.rows > 0 &&
        !(add_bands<8>(run, whole) && add_bands<4>(run, whole) && add_bands<1>(run, whole)))
        return false;
    const int pixels = width - (columns << word_bits);
    if (pixels == 0)
        return true;
    const uint32_t mask = first_bytes(4 * pixels >> word_bits);
    staged_block rest = {a + columns * search.a_pitch, b + columns * b_step, 0, 0, 1, height, mask};
    return add_bands<4>(run, rest) && add_bands<1>(run, rest);
}

#endif
