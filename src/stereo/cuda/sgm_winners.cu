/* Winner takes all on an SGM tile, with a thread for each pixel.
 *
 * key = min(C + the four paths' added, 255) << 8 | the label's place, two to a word, so that one
 * minimum picks the least total, then the smallest disparity. */
#include "stereo/cuda/sgm_tile.h"

struct ranking {
    int place, total; /* of the winner */
    int second;       /* the least total of the labels that are not beside it */
};

/* What adds up to the totals of a pixel's first group. */
struct pixel_terms {
    const group_bytes *costs, *of_rows, *of_columns;
};

BM_DEVICE pixel_terms terms_at(const sgm_tile &tile, int x, int y)
{
    return {&costs_at(tile, ALONG_COLUMNS, y + APRON, x, 0), &added_at(tile, ALONG_ROWS, x, y, 0),
            &added_at(tile, ALONG_COLUMNS, y, x, 0)};
}

/* By pair. The even bytes' sums are what the odd bytes' leave of the sum of whole words. */
BM_DEVICE void load_totals(uint32_t (&totals)[4], const sgm_tile &tile, const pixel_terms &terms,
                           int group)
{
    const group_bytes costs = terms.costs[group * AXES * SPAN * TILE];
    const group_bytes rows = terms.of_rows[group_offset(tile, group)];
    const group_bytes columns = terms.of_columns[group_offset(tile, group)];
    BM_UNROLL
    for (int i = 0; i < 2; i++) {
        const uint32_t odd =
            pair_of(costs, 2 * i + 1) + pair_of(rows, 2 * i + 1) + pair_of(columns, 2 * i + 1);
        const uint32_t even = costs.at[i] + rows.at[i] + columns.at[i] - odd * 256;
        totals[2 * i] = min_u16x2(even, in_both_halves(255));
        totals[2 * i + 1] = min_u16x2(odd, in_both_halves(255));
    }
}

BM_DEVICE uint32_t places_of_pair(int group, int i)
{
    return in_both_halves(group * GROUP + i) + (4 << 16);
}

/* Keeps the two least keys for each place within a group. At most one of them is the winner or
 * beside it; if that is the greater, the lesser hides it. Padding has keys of all ones. */
BM_DEVICE ranking rank_by_keys(const sgm_tile &tile, const pixel_terms &terms)
{
    uint32_t totals[4], least[4];
    uint32_t runners_up = UINT32_MAX;
    load_totals(totals, tile, terms, tile.groups - 1);
    BM_UNROLL
    for (int i = 0; i < 4; i++) {
        const int k = (tile.groups - 1) * GROUP + i;
        const uint32_t padding = k >= tile.count       ? UINT32_MAX
                                 : k + 4 >= tile.count ? 0xffff0000
                                                       : 0;
        least[i] = (totals[i] * 256 + places_of_pair(tile.groups - 1, i)) | padding;
    }
    for (int group = 0; group < tile.groups - 1; group++) {
        load_totals(totals, tile, terms, group);
        BM_UNROLL
        for (int i = 0; i < 4; i++) {
            const uint32_t keys = totals[i] * 256 + places_of_pair(group, i);
            runners_up = min_u16x2(runners_up, max_u16x2(least[i], keys));
            least[i] = min_u16x2(least[i], keys);
        }
    }
    const int best = (int)(least_half(least) & 0xffff);
    const int place = best & 255;
    const int below = is_linked(tile, place);
    const uint32_t excluded = in_both_halves(1 + below + is_linked(tile, place + 1));
    const uint32_t from_first = in_both_halves((below - place) & 0xffff);
    BM_UNROLL
    for (int i = 0; i < 4; i++) {
        /* Not 0 for the winner and its neighbours, whose totals it lifts over 255. */
        const uint32_t near =
            excluded - add_min_u16x2(least[i] & in_both_halves(255), from_first, excluded);
        least[i] = prmt(least[i], 0, 0x4341) + near * 256;
    }
    least[0] = min_u16x2(least[0], prmt(runners_up, 0, 0x4341));
    return {place, best >> 8, (int)(least_half(least) & 0xffff)};
}

/* Calls take(k, total) for each label in turn. */
template <typename F>
BM_DEVICE void for_each_total(const sgm_tile &tile, const pixel_terms &terms, F take)
{
    BM_UNROLL_BY(1)
    for (int group = 0; group < tile.groups; group++) {
        uint32_t totals[4];
        load_totals(totals, tile, terms, group);
        BM_UNROLL
        for (int j = 0; j < GROUP; j++)
            if (group * GROUP + j < tile.count)
                take(group * GROUP + j, (int)(totals[j % 4] >> j / 4 * 16 & 0xffff));
    }
}

/* For more than 256 labels, whose places no key has room for. */
BM_DEVICE ranking rank_in_two_passes(const sgm_tile &tile, const pixel_terms &terms)
{
    int best = INT32_MAX;
    for_each_total(tile, terms, [&](int k, int total) { best = bm_min(best, total << 16 | k); });
    ranking found = {best & 0xffff, best >> 16, 255};
    const int label = tile.labels[found.place];
    for_each_total(tile, terms, [&](int k, int total) {
        if (bm_abs(tile.labels[k] - label) > 1)
            found.second = bm_min(found.second, total);
    });
    return found;
}

BM_DEVICE void write_winner(const sgm_tile &tile, const bm_stereo_level &level, int x, int y,
                            const ranking &found)
{
    const auto cost_of = [&](int k) {
        return (int)label_in(costs_at(tile, ALONG_COLUMNS, y + APRON, x, k >> 3), k);
    };
    const int lifted = tile.labels[found.place] + bm_lift(tile.shear, y);
    const int index = bm_clamp(lifted, 0, bm_range_length(level.matched.range) - 1);
    const int cost = cost_of(found.place);
    int value = index << level.matched.fraction_bits;
    if (!level.settings.raw && is_linked(tile, found.place) && is_linked(tile, found.place + 1)) {
        const int below = cost_of(found.place - 1);
        const int above = cost_of(found.place + 1);
        value += subpixel_step(level, below - above, bm_max(below, above) - cost,
                               tile.tuning.least_slope);
    }
    const int lead = found.second - found.total;
    const bool clear = index == lifted && lead >= found.second >> BM_SGM_UNIQUENESS_SHIFT;
    write_match(level, tile.left + x, tile.top + y,
                bm_clamp(value, 0, bm_greatest_value(&level.matched)), cost, clear ? lead : 0);
}

/* A block takes four rows, and half a warp 4x4 pixels: whole sectors of every volume. */
BM_KERNEL(stereo_sgm_winners, BM_WINNER_THREADS, bm_gpu_sgm, given)
{
    static_assert(BM_WINNER_THREADS >= 4 * TILE, "a thread for each pixel");
    const sgm_tile tile = tile_of_block(given);
    const int x = (thread_x() >> 4) * 4 + (thread_x() & 3);
    const int y = block_x() * 4 + (thread_x() >> 2 & 3);
    if (x >= tile.width || y >= tile.height)
        return;
    const pixel_terms terms = terms_at(tile, x, y);
    write_winner(tile, given.level, x, y,
                 tile.count <= 256 ? rank_by_keys(tile, terms) : rank_in_two_passes(tile, terms));
}
