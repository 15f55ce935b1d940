/* What the block kernel makes of a pixel's window sums. */
#ifndef BM_STEREO_CUDA_BLOCK_WINNERS_H
#define BM_STEREO_CUDA_BLOCK_WINNERS_H

#include "stereo/cuda/pixels.h"

enum { CHUNK = BM_BLOCK_CHUNK, PART = 16, PARTS = CHUNK / PART };

/* One pixel's sums. The spare quad gives neighbouring lanes' quads different banks. */
struct alignas(16) chunk_sums {
    uint32_t at[CHUNK + 4];
};

BM_DEVICE void load_part(uint32_t (&to)[PART], const chunk_sums &sums, int part)
{
    BM_UNROLL
    for (int i = 0; i < PART; i += 4) {
        const words<4> quad = load_words<4>(&sums.at[part * PART + i]);
        BM_UNROLL
        for (int j = 0; j < 4; j++)
            to[i + j] = quad.at[j];
    }
}

template <int COUNT> BM_DEVICE uint32_t least_of(const uint32_t (&values)[COUNT])
{
    uint32_t least = values[0];
    BM_UNROLL
    for (int i = 1; i < COUNT; i++)
        least = min_u32(least, values[i]);
    return least;
}

/* `wanted` is among the values. */
template <int COUNT> BM_DEVICE int first_place(const uint32_t (&values)[COUNT], uint32_t wanted)
{
    int place = COUNT - 1;
    BM_UNROLL
    for (int i = COUNT - 2; i >= 0; i--)
        place = values[i] == wanted ? i : place;
    return place;
}

BM_DEVICE uint32_t least_of_part(const chunk_sums &sums, int part)
{
    uint32_t values[PART];
    load_part(values, sums, part);
    return least_of(values);
}

/* Among the first `count` sums, which it overwrites. They stand for the indexes from `first` on.
 * Without `rated`, only the index and the sum are found. */
BM_DEVICE bm_block_winner winner_of_chunk(chunk_sums &sums, int first, int count, bool rated)
{
    BM_UNROLL_BY(1)
    for (int i = count; i % PART; i++)
        sums.at[i] = UINT32_MAX;
    uint32_t by_part[PARTS];
    BM_UNROLL
    for (int part = 0; part < PARTS; part++)
        by_part[part] = least_of_part(sums, part) | (part * PART < count ? 0 : UINT32_MAX);
    const uint32_t least = least_of(by_part);
    const int best_part = first_place(by_part, least);
    uint32_t values[PART];
    load_part(values, sums, best_part);
    const int best = best_part * PART + first_place(values, least);
    if (!rated)
        return {first + best, least, 0, 0, 0, 0, 0};

    const int below = bm_max(best - 1, 0);
    const int above = bm_min(best + 1, count - 1);
    bm_block_winner winner = {
        first + best, least, sums.at[below], sums.at[above], 0, sums.at[0], sums.at[count - 1]};
    if (above == best)
        winner.above = UINT32_MAX;
    sums.at[below] = sums.at[best] = sums.at[above] = UINT32_MAX;
    BM_UNROLL
    for (int part = 0; part < PARTS; part++)
        if (part == below / PART || part == above / PART)
            by_part[part] = UINT32_MAX;
    winner.second = min_u32(least_of(by_part), min_u32(least_of_part(sums, below / PART),
                                                       least_of_part(sums, above / PART)));
    return winner;
}

/* Of two stretches of the range, where `high` starts at the index `seam`. A winner at the seam has
 * a neighbour on the other side, which cannot be its second best. */
BM_DEVICE bm_block_winner joined_winner(const bm_block_winner &low, const bm_block_winner &high,
                                        int seam)
{
    const bool low_at_seam = low.index == seam - 1;
    const bool high_at_seam = high.index == seam;
    bm_block_winner winner = high.sum < low.sum ? high : low;
    uint32_t rival = max_u32(low.sum, high.sum);
    if (winner.index == seam) {
        winner.below = low.last;
        rival = low_at_seam ? min_u32(low.below, low.second) : rival;
    } else if (winner.index == seam - 1) {
        winner.above = high.first;
        rival = high_at_seam ? min_u32(high.above, high.second) : rival;
    }
    winner.second = min_u32(winner.second, rival);
    winner.last = high.last;
    return winner;
}

/* Whether anything but the winner's index is used. */
BM_DEVICE bool needs_second_best(const bm_stereo_level &level)
{
    return !level.settings.raw || level.outputs.confidence.data ||
           level.settings.min_confidence > 0;
}

BM_DEVICE int block_step(const bm_stereo_level &level, const bm_block_winner &winner)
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
                                  int y, const bm_block_winner &winner)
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
