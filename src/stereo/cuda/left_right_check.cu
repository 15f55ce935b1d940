/* LEFT_RIGHT_CHECK, with a block for each row. A pixel offers key = cost << 8 | (255 - d % 256) to
 * the pixel of the other view that it matches, so that an atomic minimum picks the cheapest match,
 * then the nearest. It is occluded if that key's d is over 1 from its own. */
#include "stereo/cuda/cells.h"

enum { SLOTS = 4096, NOT_IN_VIEW = -1 };

/* Of a cell's pixels in one row. */
struct keyed_matches {
    cell_pixels<int16_t> values;
    int columns[BM_CELL]; /* of the matches in the other view */
    uint32_t keys[BM_CELL];
};

BM_DEVICE keyed_matches keys_of(const bm_stereo_level &level, int cell, int y)
{
    const int bits = level.matched.fraction_bits;
    const cell_pixels<uint8_t> costs = pixels_of<uint8_t>(level.cost, cell, y);
    keyed_matches own = {pixels_of<int16_t>(level.matched.values, cell, y), {}, {}};
    BM_UNROLL
    for (int i = 0; i < BM_CELL; i++) {
        const int x = cell * BM_CELL + i;
        const int whole = bm_round_shift(own.values.at[i], bits);
        const int column = x - whole - level.matched.range.min;
        const bool in_view = x < level.width && (uint32_t)column < (uint32_t)level.width &&
                             !is_masked(level.views[0], x, y) &&
                             !is_masked(level.views[1], column, y);
        own.columns[i] = in_view ? column : NOT_IN_VIEW;
        own.keys[i] = (uint32_t)(bm_min(costs.at[i], BM_MAX_CHECKED_COST) << 8 | (~whole & 255));
    }
    return own;
}

/* The states of those that are not occluded. */
BM_DEVICE cell_pixels<uint8_t> first_states(const bm_stereo_level &level, const keyed_matches &own,
                                            int cell, int y)
{
    const cell_pixels<uint8_t> margins = pixels_of<uint8_t>(level.margin, cell, y);
    cell_pixels<uint8_t> states;
    BM_UNROLL
    for (int i = 0; i < BM_CELL; i++) {
        states.at[i] = margins.at[i] ? BMATCH_PIXEL_MATCHED : BMATCH_PIXEL_AMBIGUOUS;
        if (own.columns[i] == NOT_IN_VIEW)
            states.at[i] = is_masked(level.views[0], cell * BM_CELL + i, y)
                               ? BMATCH_PIXEL_MASKED
                               : BMATCH_PIXEL_OUT_OF_VIEW;
    }
    return states;
}

/* Checks the pixels whose matches lie in SLOTS columns of the other view. */
BM_DEVICE void check_columns(const bm_stereo_level &level, uint32_t *least, int first, int y)
{
    for (int i = 4 * thread_x(); i < bm_min(SLOTS, level.width - first); i += 4 * BM_ROW_THREADS)
        store_words<4>(&least[i], {{UINT32_MAX, UINT32_MAX, UINT32_MAX, UINT32_MAX}});
    sync_block();
    for (int cell = thread_x(); cell * BM_CELL < level.width; cell += BM_ROW_THREADS) {
        const keyed_matches own = keys_of(level, cell, y);
        BM_UNROLL
        for (int i = 0; i < BM_CELL; i++)
            if ((uint32_t)(own.columns[i] - first) < SLOTS)
                atomic_min(&least[own.columns[i] - first], own.keys[i]);
    }
    sync_block();
    for (int cell = thread_x(); cell * BM_CELL < level.width; cell += BM_ROW_THREADS) {
        const keyed_matches own = keys_of(level, cell, y);
        cell_pixels<uint8_t> states =
            first ? pixels_of<uint8_t>(level.state, cell, y) : first_states(level, own, cell, y);
        BM_UNROLL
        for (int i = 0; i < BM_CELL; i++)
            if ((uint32_t)(own.columns[i] - first) < SLOTS &&
                bm_wrapped_distance((int)least[own.columns[i] - first], (int)own.keys[i]) > 1)
                states.at[i] = BMATCH_PIXEL_OCCLUDED;
        write_states(level, level.checked, cell, y, states, own.values);
    }
    sync_block();
}

BM_KERNEL_FOR_BLOCKS(stereo_left_right_check, BM_ROW_THREADS, 4, bm_stereo_level, level)
{
    alignas(16) BM_BLOCK_SHARED uint32_t least[SLOTS];
    for (int first = 0; first < level.width; first += SLOTS)
        check_columns(level, least, first, block_x());
}
