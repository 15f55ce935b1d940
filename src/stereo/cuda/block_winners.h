/* What the block kernels make of a pixel's window sums. */
#ifndef BM_STEREO_CUDA_BLOCK_WINNERS_H
#define BM_STEREO_CUDA_BLOCK_WINNERS_H

#include "stereo/cuda/pixels.h"

struct block_winner {
    int index; /* of the disparity in the range */
    uint32_t sum;
    uint32_t below, above; /* the sums beside it; undefined at the ends of the range */
    uint32_t second;       /* the least of the others, or UINT32_MAX */
};

/* Whether anything but the winner's index is used. */
BM_DEVICE bool needs_second_best(const bm_stereo_level &level)
{
    return !level.settings.raw || level.outputs.confidence.data ||
           level.settings.min_confidence > 0;
}

BM_DEVICE int block_step(const bm_stereo_level &level, const block_winner &winner)
{
    if (level.settings.raw || winner.index == 0 ||
        winner.index == bm_range_length(level.matched.range) - 1)
        return 0;
    const int shift = bm_block_rise_shift(winner.below - winner.sum, winner.above - winner.sum);
    const int below = (int)((winner.below - winner.sum) >> shift);
    const int above = (int)((winner.above - winner.sum) >> shift);
    if (level.settings.cost == BM_SSD)
        return subpixel_step(level, (below - above) >> 1, (below + above + 1) >> 1,
                             BM_FINEST_LEAST_SLOPE);
    return subpixel_step(level, below - above, bm_max(below, above), BM_FINEST_LEAST_SLOPE);
}

BM_DEVICE void write_block_winner(const bm_stereo_level &level, bm_block_shifts shifts, int x,
                                  int y, const block_winner &winner)
{
    const int whole = winner.index << level.matched.fraction_bits;
    if (!needs_second_best(level)) {
        pixel<int16_t>(level.matched.values, x, y) = (int16_t)whole;
        return;
    }
    const int sum = (int)min_u32(winner.sum >> shifts.sum, INT16_MAX);
    const int second = (int)min_u32(winner.second >> shifts.sum, INT16_MAX);
    const int lead = second - sum;
    const int margin = lead < second >> BM_BLOCK_UNIQUENESS_SHIFT
                           ? 0
                           : bm_max(lead >> shifts.byte, bm_min(lead, 1));
    write_match(level, x, y, whole + block_step(level, winner), sum >> shifts.byte, margin);
}

#endif
