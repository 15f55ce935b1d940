/* LEFT_RIGHT_CHECK, with a block for each row. A pixel offers key = cost << 8 | (255 - d % 256) to
 * the pixel of the other view that it matches, so that an atomic minimum picks the cheapest match,
 * then the nearest. It is occluded if that key's d is over 1 from its own. */
#include "stereo/cuda/pixels.h"

enum { SLOTS = 4096, NOT_IN_VIEW = -1 };

struct keyed_match {
    int column; /* of the match in the other view */
    uint32_t key;
};

BM_DEVICE keyed_match key_of(const bm_stereo_level &level, int x, int y)
{
    const int bits = level.matched.fraction_bits;
    const int whole = (pixel<int16_t>(level.matched.values, x, y) + (1 << bits >> 1)) >> bits;
    const int column = x - whole - level.matched.range.min;
    const bool in_view = column >= 0 && column < level.width && !is_masked(level.views[0], x, y) &&
                         !is_masked(level.views[1], column, y);
    const int cost = bm_min(pixel<uint8_t>(level.cost, x, y), BM_MAX_CHECKED_COST);
    return {in_view ? column : NOT_IN_VIEW, (uint32_t)(cost << 8 | (~whole & 255))};
}

/* Checks the pixels whose matches lie in SLOTS columns of the other view. */
BM_DEVICE void check_columns(const bm_stereo_level &level, uint32_t *least, int first, int y)
{
    for (int i = thread_x(); i < bm_min(SLOTS, level.width - first); i += BM_ROW_THREADS)
        least[i] = UINT32_MAX;
    sync_block();
    for (int x = thread_x(); x < level.width; x += BM_ROW_THREADS) {
        const keyed_match own = key_of(level, x, y);
        if (own.column >= first && own.column < first + SLOTS)
            atomic_min(&least[own.column - first], own.key);
        else if (own.column == NOT_IN_VIEW && first == 0)
            write_state(level, level.checked, x, y,
                        is_masked(level.views[0], x, y) ? BMATCH_PIXEL_MASKED
                                                        : BMATCH_PIXEL_OUT_OF_VIEW);
    }
    sync_block();
    for (int x = thread_x(); x < level.width; x += BM_ROW_THREADS) {
        const keyed_match own = key_of(level, x, y);
        if (own.column < first || own.column >= first + SLOTS)
            continue;
        const bool lost = bm_wrapped_distance((int)least[own.column - first], (int)own.key) > 1;
        write_state(level, level.checked, x, y,
                    lost                                      ? BMATCH_PIXEL_OCCLUDED
                    : pixel<uint8_t>(level.margin, x, y) == 0 ? BMATCH_PIXEL_AMBIGUOUS
                                                              : BMATCH_PIXEL_MATCHED);
    }
    sync_block();
}

BM_KERNEL(stereo_left_right_check, BM_ROW_THREADS, bm_stereo_level, level)
{
    BM_BLOCK_SHARED uint32_t least[SLOTS];
    for (int first = 0; first < level.width; first += SLOTS)
        check_columns(level, least, first, block_x());
}
