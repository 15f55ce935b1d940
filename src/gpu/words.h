/* Words of packed pixels: reading them from planes, and their cost. */
#ifndef BM_GPU_WORDS_H
#define BM_GPU_WORDS_H

#include "base/options.h"
#include "gpu/device.h"

/* The four bytes from any offset of an aligned row. Reads the next word too. */
BM_DEVICE uint32_t unaligned_word(const void *row, int offset)
{
    const uint32_t *at = static_cast<const uint32_t *>(row) + (offset >> 2);
    return funnel_right(at[0], at[1], 8 * (uint32_t)offset);
}

/* All ones in the first `count` bytes, from 1 on. */
BM_DEVICE uint32_t first_bytes(int count) { return count >= 4 ? ~0U : (1U << 8 * count) - 1; }

/* A form says how costs are summed. A short chain of words is added to a `part`, which begin and
 * end take out of and put back into the whole sum. The benchmark has other forms. */
template <int COST> struct packed_form {
    using sum = uint32_t;
    using part = uint32_t;
    BM_DEVICE part begin(sum whole) { return whole; }
    BM_DEVICE sum end(part chain, sum) { return chain; }
    BM_DEVICE uint32_t cost(sum whole) { return whole; }

    BM_DEVICE part add(uint32_t a, uint32_t b, part chain)
    {
        if (COST == BM_SAD)
            return vabsdiff4_add(a, b, chain);
        uint32_t differences = vabsdiff4(a, b);
        return dp4a(differences, differences, chain);
    }
};

#endif
