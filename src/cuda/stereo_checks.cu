/* CHECK, SPECKLE and FILL. The first and the last have a block for each row. */
#include "cuda/stereo_pixels.h"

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

BM_DEVICE void write_state(const bm_stereo_level &level, const bmatch_plane &map, int x, int y,
                           int state)
{
    pixel<uint8_t>(level.state, x, y) = (uint8_t)state;
    pixel<int16_t>(map, x, y) = state == BMATCH_PIXEL_MATCHED
                                    ? pixel<int16_t>(level.matched.values, x, y)
                                    : (int16_t)BM_REJECTED;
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
            write_state(level, level.maps[0], x, y,
                        is_masked(level.views[0], x, y) ? BMATCH_PIXEL_MASKED
                                                        : BMATCH_PIXEL_OUT_OF_VIEW);
    }
    sync_block();
    for (int x = thread_x(); x < level.width; x += BM_ROW_THREADS) {
        const claim own = claim_of(level, x, y);
        if (own.column < first || own.column >= first + SLOTS)
            continue;
        const bool lost = bm_wrapped_distance((int)held[own.column - first], (int)own.key) > 1;
        write_state(level, level.maps[0], x, y,
                    lost                                      ? BMATCH_PIXEL_OCCLUDED
                    : pixel<uint8_t>(level.margin, x, y) == 0 ? BMATCH_PIXEL_AMBIGUOUS
                                                              : BMATCH_PIXEL_MATCHED);
    }
    sync_block();
}

BM_KERNEL(stereo_check, BM_ROW_THREADS, bm_stereo_level, level)
{
    BM_BLOCK_SHARED uint32_t held[SLOTS];
    for (int first = 0; first < level.width; first += SLOTS)
        settle_claims(level, held, first, block_x());
}

BM_DEVICE int count_support(const bm_stereo_level &level, int x, int y)
{
    const int spacing = bm_support_spacing(&level.settings);
    const int tolerance = bm_support_tolerance(level.matched.fraction_bits);
    const int lowest = pixel<int16_t>(level.maps[0], x, y) - tolerance;
    int support = 0;
    BM_UNROLL
    for (int j = -BM_SUPPORT_RADIUS; j <= BM_SUPPORT_RADIUS; j++) {
        BM_UNROLL
        for (int i = -BM_SUPPORT_RADIUS; i <= BM_SUPPORT_RADIUS; i++) {
            int tap = nearest_pixel<int16_t>(level.maps[0], x + i * spacing, y + j * spacing);
            support += (uint32_t)(tap - lowest) <= (uint32_t)(2 * tolerance);
        }
    }
    return support;
}

BM_KERNEL(stereo_speckle, BM_PIXEL_THREADS, bm_stereo_level, level)
{
    const int x = grid_x();
    const int y = grid_y();
    if (x >= level.width || y >= level.height)
        return;
    int state = pixel<uint8_t>(level.state, x, y);
    const int margin = pixel<uint8_t>(level.margin, x, y);
    const int spare = count_support(level, x, y) - BM_LEAST_SUPPORT;
    if (state == BMATCH_PIXEL_MATCHED && spare < 0)
        state = BMATCH_PIXEL_SPECKLE;
    const int confidence = 1 + bm_min(margin, BM_SURE_MARGIN) + spare * BM_SUPPORT_WORTH;
    write_state(level, level.maps[1], x, y, state);
    pixel<uint8_t>(level.cost, x, y) = state == BMATCH_PIXEL_MATCHED ? (uint8_t)confidence : 0;
    if (state != BMATCH_PIXEL_MATCHED)
        pixel<uint8_t>(level.margin, x, y) = 0;
}

/* `kept` has a bit for each pixel of the row. */
BM_DEVICE int kept_to_the_left(const uint32_t *kept, const int16_t *row, int x)
{
    int word = x / WARP;
    uint32_t bits = kept[word] & ((1U << x % WARP) - 1);
    while (!bits && word > 0)
        bits = kept[--word];
    return bits ? row[word * WARP + 31 - leading_zeros(bits)] : (int)BM_REJECTED;
}

BM_DEVICE int kept_to_the_right(const uint32_t *kept, const int16_t *row, int x, int width)
{
    int word = x / WARP;
    uint32_t bits = kept[word] & ~0U << x % WARP;
    while (!bits && (word + 1) * WARP < width)
        bits = kept[++word];
    return bits ? row[word * WARP + count_bits(~bits & (bits - 1))] : (int)BM_REJECTED;
}

/* From the far end, so that no load waits for another. */
BM_DEVICE int kept_in_column(const bmatch_plane &map, int x, int y, int direction)
{
    int nearest = BM_REJECTED;
    BM_UNROLL
    for (int rows = BM_FILL_REACH; rows > 0; rows--) {
        int value = nearest_pixel<int16_t>(map, x, y + direction * rows);
        nearest = value == BM_REJECTED ? nearest : value;
    }
    return nearest;
}

BM_DEVICE int filled(const bm_stereo_level &level, const uint32_t *kept, int x, int y)
{
    const int16_t *row = &pixel<int16_t>(level.maps[1], 0, y);
    const int left = kept_to_the_left(kept, row, x);
    const int right = kept_to_the_right(kept, row, x, level.width);
    int value = bm_min(left, right);
    if (pixel<uint8_t>(level.state, x, y) > BMATCH_PIXEL_OUT_OF_VIEW) {
        const int above = kept_in_column(level.maps[1], x, y, -1);
        const int below = kept_in_column(level.maps[1], x, y, 1);
        /* The second and third of the four in order; those not found come last. */
        const int a = bm_max(value, bm_min(above, below));
        const int b = bm_min(bm_max(left, right), bm_max(above, below));
        value = bm_max(a, b) != BM_REJECTED ? bm_min(a, b) : bm_min(value, bm_min(above, below));
    }
    return value != BM_REJECTED ? value : pixel<int16_t>(level.matched.values, x, y);
}

BM_KERNEL(stereo_fill, BM_ROW_THREADS, bm_stereo_level, level)
{
    BM_BLOCK_SHARED uint32_t kept[BMATCH_MAX_SIDE / WARP];
    const int y = block_x();
    const int16_t *row = &pixel<int16_t>(level.maps[1], 0, y);
    for (int x = thread_x(); x < bm_round_up(level.width, WARP); x += BM_ROW_THREADS) {
        const uint32_t bits = warp_ballot(x < level.width && row[x] != BM_REJECTED);
        if (x % WARP == 0)
            kept[x / WARP] = bits;
    }
    sync_block();
    for (int x = thread_x(); x < level.width; x += BM_ROW_THREADS)
        pixel<int16_t>(level.maps[0], x, y) =
            row[x] != BM_REJECTED ? row[x] : (int16_t)filled(level, kept, x, y);
}
