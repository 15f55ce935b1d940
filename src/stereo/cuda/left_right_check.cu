/* CHECK, SPECKLE and FILL. The first and the last have a block for each row. */
#include "stereo/cuda/pixels.h"

enum { SLOTS = 4096, NOT_IN_VIEW = -1 };

struct claim {
    int column;   /* of the match in the other view */
    uint32_t key; /* the least holds: the cheapest, then the nearest */
};

BM_DEVICE claim claim_of(const bm_stereo_level &level, int x, int y)
{
    const int bits = level.matched.fraction_bits;
    const int whole = (pixel<int16_t>(level.matched.values, x, y) + (1 << bits >> 1)) >> bits;
    const int column = x - whole - level.matched.range.min;
    const bool in_view = column >= 0 && column < level.width && !is_masked(level.views[0], x, y) &&
                         !is_masked(level.views[1], column, y);
    const int cost = bm_min(pixel<uint8_t>(level.cost, x, y), BM_MAX_CLAIM_COST);
    return {in_view ? column : NOT_IN_VIEW, (uint32_t)(cost << 8 | (~whole & 255))};
}

/* Settles the claims on SLOTS columns of the other view. */
BM_DEVICE void settle_claims(const bm_stereo_level &level, uint32_t *held, int first, int y)
{
    for (int i = thread_x(); i < bm_min(SLOTS, level.width - first); i += BM_ROW_THREADS)
        held[i] = UINT32_MAX;
    sync_block();
    for (int x = thread_x(); x < level.width; x += BM_ROW_THREADS) {
        const claim own = claim_of(level, x, y);
        if (own.column >= first && own.column < first + SLOTS)
            atomic_min(&held[own.column - first], own.key);
        else if (own.column == NOT_IN_VIEW && first == 0)
            write_state(level, level.checked, x, y,
                        is_masked(level.views[0], x, y) ? BMATCH_PIXEL_MASKED
                                                        : BMATCH_PIXEL_OUT_OF_VIEW);
    }
    sync_block();
    for (int x = thread_x(); x < level.width; x += BM_ROW_THREADS) {
        const claim own = claim_of(level, x, y);
        if (own.column < first || own.column >= first + SLOTS)
            continue;
        const bool lost = bm_wrapped_distance((int)held[own.column - first], (int)own.key) > 1;
        write_state(level, level.checked, x, y,
                    lost                                      ? BMATCH_PIXEL_OCCLUDED
                    : pixel<uint8_t>(level.margin, x, y) == 0 ? BMATCH_PIXEL_AMBIGUOUS
                                                              : BMATCH_PIXEL_MATCHED);
    }
    sync_block();
}

BM_KERNEL(stereo_left_right_check, BM_ROW_THREADS, bm_stereo_level, level)
{
    BM_BLOCK_SHARED uint32_t held[SLOTS];
    for (int first = 0; first < level.width; first += SLOTS)
        settle_claims(level, held, first, block_x());
}
