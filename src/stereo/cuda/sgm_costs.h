/* The window costs of an SGM tile's span: C(p, d) = 9/4 of the window's mean pixel cost, plus the
 * prior's penalty.
 *
 * A thread holds a column under a group of eight labels, a byte each in two words. A 3x3 sum fits a
 * byte, so plain additions never carry into the next. Other windows keep an int per label. */
#ifndef BM_STEREO_CUDA_SGM_COSTS_H
#define BM_STEREO_CUDA_SGM_COSTS_H

#include "stereo/cuda/sgm_tile.h"

/* One column of the image under one group of labels. */
struct cost_column {
    int own;           /* columns, which may lie outside the image */
    int others[GROUP]; /* before the lift */
    int shear;
};

/* Padding reads what the last label does. */
BM_DEVICE cost_column column_at(const sgm_tile &tile, const bm_stereo_level &level, int x,
                                int group)
{
    cost_column column = {x, {}, tile.memory.shear};
    BM_UNROLL
    for (int j = 0; j < GROUP; j++) {
        const int k = group * GROUP + j;
        column.others[j] = x - level.matched.range.min - tile.labels[bm_min(k, tile.count - 1)];
    }
    return column;
}

/* Whether rows `first` to `last` of the column, and all that they match, lie in the image. */
BM_DEVICE bool is_inside(const bm_stereo_level &level, const cost_column &column, int first,
                         int last)
{
    const int lift = column.shear ? BM_MAX_LIFT : 0;
    return first >= 0 && last < level.height &&
           bm_min(column.own, column.others[GROUP - 1] - lift) >= 0 &&
           bm_max(column.own, column.others[0] + lift) < level.width;
}

/* Whether a pixel's cost is just the SAD of its words. */
BM_DEVICE bool has_plain_costs(const bm_stereo_level &level)
{
    return level.settings.prefilter == BM_TEXTURE && level.settings.cost == BM_SAD &&
           !level.views[0].source.masked && !level.views[1].source.masked;
}

/* A column that is INSIDE needs no test of its pixels. */
template <bool PLAIN, bool INSIDE>
BM_DEVICE group_bytes pixel_costs(const sgm_tile &tile, const bm_stereo_level &level,
                                  const cost_column &column, int y)
{
    const int row = INSIDE ? y : bm_clamp(y, 0, level.height - 1);
    const int x = INSIDE ? column.own : bm_clamp(column.own, 0, level.width - 1);
    const uint32_t own = BM_ROW(uint32_t, &level.views[0].features, row)[(uint32_t)x];
    const uint32_t width = row == y && x == column.own ? (uint32_t)level.width : 0;
    const int lift = bm_lift(column.shear, y - tile.top);
    const uint32_t *others = BM_ROW(uint32_t, &level.views[1].features, row);
    group_bytes costs = {};
    BM_UNROLL
    for (int j = GROUP - 1; j >= 0; j--) {
        /* Unsigned, so that one comparison tests it and no register holds its sign. */
        const uint32_t at = (uint32_t)(column.others[j] - lift);
        const bool in_view = INSIDE || at < width;
        const uint32_t other = in_view ? others[at] : UNUSABLE_BIT;
        uint32_t &word = costs.at[j / 4];
        if (!PLAIN)
            word = (word << 8) + pixel_cost(level.settings, own, other, BM_NEUTRAL_COST);
        else
            word = in_view ? vabsdiff4_add(own, other, word << 8) : (word << 8) + BM_NEUTRAL_COST;
    }
    return costs;
}

struct label_bytes {
    group_bytes low;     /* of each label */
    group_bytes padding; /* PADDING_COST where there is none */
};

BM_DEVICE label_bytes bytes_of_group(const sgm_tile &tile, int group)
{
    label_bytes bytes = {};
    BM_UNROLL
    for (int j = 0; j < GROUP; j++) {
        const int label = tile.labels[group * GROUP + j];
        bytes.low.at[j / 4] |= (uint32_t)(label & 255) << j % 4 * 8;
        bytes.padding.at[j / 4] |= (label == NO_LABEL ? (uint32_t)PADDING_COST : 0) << j % 4 * 8;
    }
    return bytes;
}

/* 1 in each byte whose wrapped distance from the prior is over the tolerance. */
BM_DEVICE uint32_t strays(uint32_t labels, int prior)
{
    const uint32_t low = in_all_bytes(127);
    const uint32_t apart = vabsdiff4(labels, in_all_bytes(prior));
    const uint32_t turned = ((apart & low) + in_all_bytes(BM_PRIOR_TOLERANCE)) ^ (apart & ~low);
    return ((((turned & low) + in_all_bytes(127 - 2 * BM_PRIOR_TOLERANCE)) | turned) & ~low) >> 7;
}

BM_DEVICE void store_costs(const sgm_tile &tile, int penalty, const label_bytes &labels, int at,
                           int group, group_bytes costs)
{
    BM_UNROLL
    for (int i = 0; i < 2; i++) {
        if (penalty)
            costs.at[i] += strays(labels.low.at[i], tile.memory.span.prior[at]) * (uint32_t)penalty;
        costs.at[i] |= labels.padding.at[i];
    }
    tile.costs[at * tile.groups + group] = costs;
}

/* A 3x3 sum fits a byte, and a quarter of it is the cost. A warp goes down a band of a strip, whose
 * first and last lane only serve their neighbours. */
enum { STRIP = WARP - 2, STRIPS = (SPAN + STRIP - 1) / STRIP };

template <bool PLAIN, bool INSIDE>
BM_DEVICE void sum_band(const sgm_tile &tile, const bm_stereo_level &level,
                        const cost_column &column, int group, int first, int end)
{
    const int lane = thread_x() % WARP;
    const int x = column.own - (tile.left - APRON);
    const int top = tile.top - APRON;
    const int penalty = tile.memory.tuning.prior_penalty;
    const label_bytes labels = bytes_of_group(tile, group);
    group_bytes above = pixel_costs<PLAIN, INSIDE>(tile, level, column, top + first - 1);
    group_bytes middle = pixel_costs<PLAIN, INSIDE>(tile, level, column, top + first);
    for (int y = first; y < end; y++) {
        const group_bytes below = pixel_costs<PLAIN, INSIDE>(tile, level, column, top + y + 1);
        group_bytes costs;
        BM_UNROLL
        for (int i = 0; i < 2; i++) {
            const uint32_t sum = above.at[i] + middle.at[i] + below.at[i];
            costs.at[i] = (sum + shuffle_up(sum, 1) + shuffle_down(sum, 1)) >> 2 & in_all_bytes(63);
        }
        if (lane > 0 && lane <= STRIP && x < SPAN)
            store_costs(tile, penalty, labels, y * SPAN + x, group, costs);
        above = middle;
        middle = below;
    }
}

template <bool PLAIN> BM_DEVICE void sum_3x3(const sgm_tile &tile, const bm_stereo_level &level)
{
    const int rows = tile.height + 2 * APRON;
    /* As many bands as give each warp about two. */
    const int bands = bm_max(2 * WARPS / (STRIPS * tile.groups), 1);
    const int band_rows = bm_divide_up(rows, bands);
    for (int task = thread_x() / WARP; task < bands * STRIPS * tile.groups; task += WARPS) {
        const int place = task / tile.groups;
        const int first = place / STRIPS * band_rows;
        const int end = bm_min(first + band_rows, rows);
        const int group = task % tile.groups;
        const int x = place % STRIPS * STRIP + thread_x() % WARP - 1;
        const int top = tile.top - APRON;
        const cost_column column = column_at(tile, level, tile.left - APRON + x, group);
        if (first >= end)
            continue;
        if (PLAIN && !warp_any(!is_inside(level, column, top + first - 1, top + end)))
            sum_band<true, true>(tile, level, column, group, first, end);
        else
            sum_band<PLAIN, false>(tile, level, column, group, first, end);
    }
}

/* Any other window takes running sums down the columns, and then along the rows. */
BM_DEVICE void add_bytes(int (&sums)[GROUP], group_bytes bytes, int sign)
{
    BM_UNROLL
    for (int j = 0; j < GROUP; j++)
        sums[j] += sign * (int)(bytes.at[j / 4] >> j % 4 * 8 & 255);
}

BM_DEVICE group_bytes scaled_bytes(const int (&sums)[GROUP], int scale, int rounding)
{
    group_bytes bytes = {};
    BM_UNROLL
    for (int j = 0; j < GROUP; j++)
        bytes.at[j / 4] |= (uint32_t)((sums[j] * scale + rounding) >> 16) << j % 4 * 8;
    return bytes;
}

BM_DEVICE void sum_columns(const sgm_tile &tile, const bm_stereo_level &level)
{
    const int window = level.settings.window;
    const int scale = 8 * bm_column_scale(window);
    const int row_size = (SPAN + window - 1) * tile.groups;
    const int top = tile.top - APRON - window / 2;
    for (int i = thread_x(); i < row_size; i += BM_SGM_THREADS) {
        const cost_column column = column_at(
            tile, level, tile.left - APRON - window / 2 + i / tile.groups, i % tile.groups);
        int sums[GROUP] = {};
        BM_UNROLL_BY(1)
        for (int y = 1 - window; y < tile.height + 2 * APRON; y++) {
            add_bytes(sums, pixel_costs<false, false>(tile, level, column, top + y + window - 1),
                      1);
            if (y < 0)
                continue;
            tile.added[y * row_size + i] = scaled_bytes(sums, scale, 32768);
            add_bytes(sums, pixel_costs<false, false>(tile, level, column, top + y), -1);
        }
    }
}

BM_DEVICE void sum_rows(const sgm_tile &tile, const bm_stereo_level &level)
{
    const int window = level.settings.window;
    const int scale = bm_row_scale(window);
    for (int i = thread_x(); i < (tile.height + 2 * APRON) * tile.groups; i += BM_SGM_THREADS) {
        const int y = i / tile.groups;
        const int group = i % tile.groups;
        const group_bytes *columns = tile.added + y * (SPAN + window - 1) * tile.groups + group;
        const label_bytes labels = bytes_of_group(tile, group);
        int sums[GROUP] = {};
        BM_UNROLL_BY(1)
        for (int x = 1 - window; x < SPAN; x++) {
            add_bytes(sums, columns[(x + window - 1) * tile.groups], 1);
            if (x < 0)
                continue;
            store_costs(tile, tile.memory.tuning.prior_penalty, labels, y * SPAN + x, group,
                        scaled_bytes(sums, scale, 0));
            add_bytes(sums, columns[x * tile.groups], -1);
        }
    }
}

BM_DEVICE void compute_costs(const sgm_tile &tile, const bm_stereo_level &level)
{
    if (level.settings.window != 3) {
        sum_columns(tile, level);
        sync_block();
        sum_rows(tile, level);
    } else if (has_plain_costs(level)) {
        sum_3x3<true>(tile, level);
    } else {
        sum_3x3<false>(tile, level);
    }
}

#endif
