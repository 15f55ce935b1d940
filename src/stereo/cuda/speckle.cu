/* SPECKLE, with a thread for four pixels of a row: the taps within 1.5 pixels of a pixel's own
 * disparity are counted, for two pixels at a time in 16 bits each. */
#include "stereo/cuda/taps.h"

enum { RADIUS = BM_SUPPORT_RADIUS, SUPPORT_TAPS = (2 * RADIUS + 1) * (2 * RADIUS + 1) };

template <int SPACING> using staged_map = staged_plane<int16_t, RADIUS * SPACING>;

/* With t = tap - own + tolerance, which wraps below 0, a tap is too far if t > 2 * tolerance. Only
 * then do min(t, 2 * tolerance + 1) and min(t, 2 * tolerance) differ. */
template <int SPACING>
BM_DEVICE uint32_t count_support(const staged_map<SPACING> &map, int x, int y, int tolerance)
{
    static_assert(SPACING % 2 == 0, "the taps of a pair are pairs");
    const uint32_t offsets = add_16x2(~staged_pair(map, x, y), in_both_halves(tolerance + 1));
    uint32_t support = in_both_halves(SUPPORT_TAPS);
    BM_UNROLL
    for (int j = -RADIUS; j <= RADIUS; j++) {
        BM_UNROLL
        for (int i = -RADIUS; i <= RADIUS; i++) {
            const uint32_t taps = staged_pair(map, x + i * SPACING, y + j * SPACING);
            const uint32_t capped = add_min_u16x2(taps, offsets, in_both_halves(2 * tolerance + 1));
            support += min_u16x2(capped, in_both_halves(2 * tolerance)) - capped;
        }
    }
    return support;
}

template <int SPACING>
BM_DEVICE void reject_speckles(const bm_stereo_level &level, staged_map<SPACING> &map)
{
    const cell_row own = cell_row_of_thread(level);
    stage(map, level.checked);
    sync_block();
    if (!own.in_image)
        return;
    cell_pixels<uint8_t> states = pixels_of<uint8_t>(level.state, own.cell, own.row);
    const cell_pixels<uint8_t> margins = pixels_of<uint8_t>(level.margin, own.cell, own.row);
    const int tolerance = bm_support_tolerance(level.matched.fraction_bits);
    const uint32_t supports[2] = {count_support<SPACING>(map, own.x, own.y, tolerance),
                                  count_support<SPACING>(map, own.x + 2, own.y, tolerance)};
    cell_pixels<int16_t> values;
    cell_pixels<uint8_t> certainties;
    BM_UNROLL
    for (int i = 0; i < BM_CELL; i++) {
        const int spare = (int)(supports[i / 2] >> i % 2 * 16 & 0xffff) - BM_LEAST_SUPPORT;
        if (states.at[i] == BMATCH_PIXEL_MATCHED && spare < 0)
            states.at[i] = BMATCH_PIXEL_SPECKLE;
        const int certainty = 1 + bm_min(margins.at[i], BM_SURE_MARGIN) + spare * BM_SUPPORT_WORTH;
        certainties.at[i] = states.at[i] == BMATCH_PIXEL_MATCHED ? (uint8_t)certainty : 0;
        values.at[i] = *staged_at(map, own.x + i, own.y);
    }
    write_states(level, level.kept, own.cell, own.row, states, values);
    pixels_of<uint8_t>(level.certainty, own.cell, own.row) = certainties;
}

BM_KERNEL(stereo_speckle, BM_PIXEL_THREADS, bm_stereo_level, level)
{
    BM_BLOCK_SHARED staged_map<2> close;
    BM_BLOCK_SHARED staged_map<4> wide;
    if (bm_support_spacing(&level.settings) == 2)
        reject_speckles<2>(level, close);
    else
        reject_speckles<4>(level, wide);
}
