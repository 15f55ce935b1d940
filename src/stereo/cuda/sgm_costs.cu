/* The window costs of an SGM tile's span: C(p, d) = 9/4 of the window's mean pixel cost, plus the
 * prior's penalty.
 *
 * A thread holds a column under a group of eight labels, a byte each in two words. A 3x3 sum fits a
 * byte, so plain additions never carry into the next. Other windows keep an int per label. */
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
    cost_column column = {x, {}, tile.shear};
    BM_UNROLL
    for (int j = 0; j < GROUP; j++) {
        const int k = group * GROUP + j;
        column.others[j] = x - level.matched.range.min - tile.labels[bm_min(k, tile.count - 1)];
    }
    return column;
}

/* Whether all that the column matches in rows `first` to `last` of the tile lies in the image. */
BM_DEVICE bool is_inside(const bm_stereo_level &level, const cost_column &column, int first,
                         int last)
{
    const int lifts[2] = {bm_lift(column.shear, first), bm_lift(column.shear, last)};
    return column.others[GROUP - 1] >= bm_max(lifts[0], lifts[1]) &&
           column.others[0] < level.width + bm_min(lifts[0], lifts[1]);
}

/* A PLAIN cost is just the SAD of two words. A column that is INSIDE needs no test of the other
 * view's pixels. */
template <bool PLAIN, bool INSIDE>
BM_DEVICE group_bytes pixel_costs(const sgm_tile &tile, const bm_stereo_level &level,
                                  const cost_column &column, int y)
{
    const int row = bm_clamp(y, 0, level.height - 1);
    const int x = bm_clamp(column.own, 0, level.width - 1);
    const uint32_t own = pixel<uint32_t>(level.views[0].features, x, row);
    const int lift = bm_lift(column.shear, y - tile.top);
    const uint32_t *others = advanced(&pixel<uint32_t>(level.views[1].features, 0, row), -lift);
    group_bytes costs = {};
    BM_UNROLL
    for (int byte = GROUP - 1; byte >= 0; byte--) {
        const int at = column.others[byte_of(byte)];
        const bool in_view = INSIDE || (uint32_t)(at - lift) < (uint32_t)level.width;
        const uint32_t other = in_view ? *advanced(others, at) : UNUSABLE_BIT;
        uint32_t &word = costs.at[byte / 4];
        if (!PLAIN)
            word = (word << 8) + pixel_cost(level.settings, own, other, BM_NEUTRAL_COST);
        else
            word = in_view ? vabsdiff4_add(own, other, word << 8) : (word << 8) + BM_NEUTRAL_COST;
    }
    const uint32_t neutral = in_all_bytes(BM_NEUTRAL_COST);
    return row == y && x == column.own ? costs : group_bytes{{neutral, neutral}};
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
        const int label = tile.labels[group * GROUP + byte_of(j)];
        bytes.low.at[j / 4] |= (uint32_t)(label & 255) << j % 4 * 8;
        bytes.padding.at[j / 4] |= (label == NO_LABEL ? (uint32_t)PADDING_COST : 0) << j % 4 * 8;
    }
    return bytes;
}

/* All ones in each byte whose wrapped distance from the prior is within the tolerance. That
 * distance is 128 - ||label - prior| - 128|. */
BM_DEVICE uint32_t near_prior(uint32_t labels, uint32_t priors)
{
    const uint32_t from_opposite = vabsdiff4(vabsdiff4(labels, priors), in_all_bytes(128));
    return prmt(from_opposite + in_all_bytes(BM_PRIOR_TOLERANCE), 0, 0xba98);
}

/* Adds the prior's penalty and the padding, in row y of the span. */
BM_DEVICE group_bytes finished(group_bytes costs, const sgm_tile &tile, const label_bytes &labels,
                               int prior, int y)
{
    const uint32_t penalties = in_all_bytes(tile.tuning.prior_penalty);
    const uint32_t priors = prmt((uint32_t)(prior - bm_lift(tile.shear, y - APRON)), 0, 0);
    BM_UNROLL
    for (int i = 0; i < 2; i++)
        costs.at[i] = (costs.at[i] + (penalties & ~near_prior(labels.low.at[i], priors))) |
                      labels.padding.at[i];
    return costs;
}

/* Whether a row or a column of the span is a line of the tile. */
BM_DEVICE bool is_line(int in_span) { return (uint32_t)(in_span - APRON) < TILE; }

/* A 3x3 sum fits a byte, and a quarter of it is the cost. The span is cut into bands of rows. Those
 * of all groups lie side by side, each with a column more on either side, and a warp goes down
 * STRIP of these columns. Its first and last lane only serve their neighbours. */
enum {
    STRIP = WARP - 2,
    BAND_COLUMNS = SPAN + 2,
    BAND_ROWS = 16,
    AT_ONCE = 4 /* rows, whose costs are a sector of the volume along the rows */
};
static_assert(APRON % AT_ONCE == 0 && TILE % AT_ONCE == 0, "such rows are all lines, or none is");

struct band_column {
    int x, first; /* in the span */
    int group;
    bool writes;
};

/* A byte for each two rows, modulo 256. */
BM_DEVICE uint64_t priors_of_band(const sgm_tile &tile, const bm_stereo_level &level,
                                  const band_column &band)
{
    static_assert(BAND_ROWS / 2 <= 8, "they fit");
    uint64_t priors = 0;
    BM_UNROLL
    for (int i = 0; i < BAND_ROWS / 2; i++)
        priors |= (uint64_t)(prior_at(tile, level, band.x, band.first + 2 * i) & 255) << 8 * i;
    return priors;
}

BM_DEVICE void store_rows(const sgm_tile &tile, const band_column &band, int y,
                          const group_bytes (&costs)[AT_ONCE])
{
    if (band.writes && is_line(band.x) && y < SPAN) {
        group_bytes *column = &costs_at(tile, ALONG_COLUMNS, y, band.x - APRON, band.group);
        BM_UNROLL
        for (int i = 0; i < AT_ONCE; i++)
            column[i * TILE] = costs[i];
    }
    if (band.writes && is_line(y)) {
        group_bytes *rows = &costs_at(tile, ALONG_ROWS, band.x, y - APRON, band.group);
        BM_UNROLL
        for (int i = 0; i < AT_ONCE; i += 2)
            store_words<4>(rows + i, {{costs[i].at[0], costs[i].at[1], costs[i + 1].at[0],
                                       costs[i + 1].at[1]}});
    }
}

template <bool PLAIN, bool INSIDE>
BM_DEVICE void sum_band(const sgm_tile &tile, const bm_stereo_level &level,
                        const cost_column &column, const band_column &band)
{
    const auto costs_in = [&](int y) {
        return pixel_costs<PLAIN, INSIDE>(tile, level, column, tile.top - APRON + y);
    };
    const label_bytes labels = bytes_of_group(tile, band.group);
    uint64_t priors = tile.tuning.prior_penalty ? priors_of_band(tile, level, band) : 0;
    group_bytes rows[2 + AT_ONCE] = {costs_in(band.first - 1), costs_in(band.first)};
    BM_UNROLL_BY(1)
    for (int done = 0; done < BAND_ROWS; done += AT_ONCE) {
        const int y = band.first + done;
        BM_UNROLL
        for (int row = 0; row < AT_ONCE; row++)
            rows[row + 2] = costs_in(y + row + 1);
        group_bytes costs[AT_ONCE];
        BM_UNROLL
        for (int row = 0; row < AT_ONCE; row++) {
            BM_UNROLL
            for (int i = 0; i < 2; i++) {
                const uint32_t sum = rows[row].at[i] + rows[row + 1].at[i] + rows[row + 2].at[i];
                costs[row].at[i] =
                    (sum + shuffle_up(sum, 1) + shuffle_down(sum, 1)) >> 2 & in_all_bytes(63);
            }
            costs[row] = finished(costs[row], tile, labels, (int)(priors >> row / 2 * 8), y + row);
        }
        priors >>= AT_ONCE / 2 * 8;
        store_rows(tile, band, y, costs);
        rows[0] = rows[AT_ONCE];
        rows[1] = rows[AT_ONCE + 1];
    }
}

template <bool PLAIN> BM_DEVICE void sum_3x3(const sgm_tile &tile, const bm_stereo_level &level)
{
    const int lane = thread_x() % WARP;
    const int bands = bm_divide_up(tile.height + 2 * APRON, BAND_ROWS);
    const int columns = bands * tile.groups * BAND_COLUMNS;
    for (int start = (block_x() * WARPS + thread_x() / WARP) * STRIP; start < columns;
         start += BM_COST_BLOCKS * WARPS * STRIP) {
        const int at = bm_min(start + lane, columns - 1);
        const int x = at % BAND_COLUMNS - 1;
        const band_column band = {x, at / BAND_COLUMNS / tile.groups * BAND_ROWS,
                                  at / BAND_COLUMNS % tile.groups,
                                  lane > 0 && lane <= STRIP && x >= 0 && x < SPAN};
        const cost_column column = column_at(tile, level, tile.left - APRON + x, band.group);
        const int first = band.first - APRON;
        if (PLAIN && !warp_any(!is_inside(level, column, first - 1, first + BAND_ROWS)))
            sum_band<true, true>(tile, level, column, band);
        else
            sum_band<PLAIN, false>(tile, level, column, band);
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

BM_DEVICE group_bytes &column_sum(const sgm_tile &tile, int window, int x, int y, int group)
{
    return after_costs(tile, (group * SPAN + y) * (SPAN + window - 1) + x);
}

BM_DEVICE void sum_columns(const sgm_tile &tile, const bm_stereo_level &level, int group)
{
    const int window = level.settings.window;
    const int scale = 8 * bm_column_scale(window);
    const int top = tile.top - APRON - window / 2;
    for (int x = thread_x(); x < SPAN + window - 1; x += BM_SGM_THREADS) {
        const cost_column column =
            column_at(tile, level, tile.left - APRON - window / 2 + x, group);
        int sums[GROUP] = {};
        BM_UNROLL_BY(1)
        for (int y = 1 - window; y < tile.height + 2 * APRON; y++) {
            add_bytes(sums, pixel_costs<false, false>(tile, level, column, top + y + window - 1),
                      1);
            if (y < 0)
                continue;
            column_sum(tile, window, x, y, group) = scaled_bytes(sums, scale, 32768);
            add_bytes(sums, pixel_costs<false, false>(tile, level, column, top + y), -1);
        }
    }
}

BM_DEVICE void sum_row(const sgm_tile &tile, const bm_stereo_level &level, int y, int group)
{
    const int window = level.settings.window;
    const int scale = bm_row_scale(window);
    const label_bytes labels = bytes_of_group(tile, group);
    int sums[GROUP] = {};
    BM_UNROLL_BY(1)
    for (int x = 1 - window; x < SPAN; x++) {
        add_bytes(sums, column_sum(tile, window, x + window - 1, y, group), 1);
        if (x < 0)
            continue;
        const int prior = tile.tuning.prior_penalty ? prior_at(tile, level, x, y) : 0;
        const group_bytes costs = finished(scaled_bytes(sums, scale, 0), tile, labels, prior, y);
        add_bytes(sums, column_sum(tile, window, x, y, group), -1);
        if (is_line(x))
            costs_at(tile, ALONG_COLUMNS, y, x - APRON, group) = costs;
        if (is_line(y))
            costs_at(tile, ALONG_ROWS, x, y - APRON, group) = costs;
    }
}

/* For window 3, the texture's SAD and no mask. */
BM_KERNEL_FOR_BLOCKS(stereo_sgm_costs_plain, BM_SGM_THREADS, 4, bm_gpu_sgm, given)
{
    sum_3x3<true>(tile_of_block(given), given.level);
}

/* For window 3. */
BM_KERNEL_FOR_BLOCKS(stereo_sgm_costs, BM_SGM_THREADS, 4, bm_gpu_sgm, given)
{
    sum_3x3<false>(tile_of_block(given), given.level);
}

/* A block takes a group at a time. */
BM_KERNEL(stereo_sgm_costs_wide, BM_SGM_THREADS, bm_gpu_sgm, given)
{
    const sgm_tile tile = tile_of_block(given);
    for (int group = block_x(); group < tile.groups; group += BM_COST_BLOCKS) {
        sum_columns(tile, given.level, group);
        sync_block();
        if (thread_x() < tile.height + 2 * APRON)
            sum_row(tile, given.level, thread_x(), group);
    }
}
