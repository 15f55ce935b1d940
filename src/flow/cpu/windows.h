/* The windows of NODE_LANES nodes side by side: their weighted SADs, and their gradient sums.
 *
 * A row of a window is 32 bytes. Those are under 128, so their differences are signed bytes. A
 * 16-bit lane of weighted differences grows by at most 2 * 80 * 16 with each vector. */
#ifndef BM_FLOW_CPU_WINDOWS_H
#define BM_FLOW_CPU_WINDOWS_H

#include "flow/cpu/stages.h"
#include "flow/node_rules.h"
#include "simd/gathers.h"

enum {
    WORD = 4,
    ROW_BYTES = BM_WINDOW_SIDE * WORD,
    ROW_VECTORS = (ROW_BYTES + VEC_BYTES - 1) / VEC_BYTES,
    WINDOW_VECTORS = BM_WINDOW_SIDE * ROW_BYTES / VEC_BYTES,
    HALF_WINDOW = BM_WINDOW_SIDE / 2
};
static_assert(WINDOW_VECTORS * 2 * BM_MOST_TEXTURE_BYTE * BM_FULL_LIKENESS <= UINT16_MAX,
              "a lane holds its part of a window");

typedef struct window {
    vec bytes[WINDOW_VECTORS], weights[WINDOW_VECTORS];
} window;

typedef struct windows {
    window at[NODE_LANES];
    node_lanes x;     /* of the origins */
    node_lanes scale; /* bm_cost_scale */
    int y, count;
    unsigned zoomed;            /* a bit per lane */
    const uint8_t *own, *other; /* row y of each frame's texture */
    ptrdiff_t stride;
} windows;

/* The first word of vector `index` of a window. One that holds two rows takes them from the upper
 * and the lower half, so that the rows below them are the next vector and are loaded only once. */
PRIMITIVE bm_vector place_of_part(int index)
{
    const int word = index * bm_min(LANES_32, BM_WINDOW_SIDE);
    return bm_vector_of(word % BM_WINDOW_SIDE, word / BM_WINDOW_SIDE);
}

PRIMITIVE vec load_part(const uint8_t *from, ptrdiff_t stride, int index)
{
    const bm_vector place = place_of_part(index);
    return load_rows_32(from + place.y * stride + (ptrdiff_t)place.x * WORD, HALF_WINDOW * stride);
}

/* In 32-bit lanes. */
PRIMITIVE vec weighted_sad(const window *window, const uint8_t *from, ptrdiff_t stride)
{
    vec sum = zeros();
    BM_UNROLL
    for (int i = 0; i < WINDOW_VECTORS; i++)
        sum =
            add_16(sum, dot_pairs_u8(vabsdiff4_small(window->bytes[i], load_part(from, stride, i)),
                                     window->weights[i]));
    return WINDOW_VECTORS <= 8 ? dp2a_s16(sum, splat_16(1)) : add_32(even_u16(sum), odd_u16(sum));
}

/* The total of each node's vector. */
PRIMITIVE void add_up(node_lanes *to, const vec parts[NODE_LANES])
{
    BM_UNROLL
    for (int i = 0; i < NODE_LANES; i += LANES_32)
        store(to->at + i, totals_32(parts + i));
}

/* Takes the node's own words, and bm_likeness. Returns 4 times the weights' sum, in 32-bit lanes.
 */
PRIMITIVE vec open_window(window *window, const uint8_t *words, ptrdiff_t stride,
                          const uint8_t *luma, ptrdiff_t luma_stride, int centre)
{
    vec total = zeros();
    BM_UNROLL
    for (int i = 0; i < WINDOW_VECTORS; i++) {
        const bm_vector place = place_of_part(i);
        const vec lumas =
            load_u8_as_words(luma + place.y * luma_stride + place.x, HALF_WINDOW * luma_stride);
        const vec unlike = vabsdiff4(lumas, splat_8(centre));
        const vec weights =
            max_u8(subs_u8(splat_8(BM_FULL_LIKENESS), unlike), splat_8(BM_LEAST_LIKENESS));
        window->bytes[i] = load_part(words, stride, i);
        window->weights[i] = weights;
        total = vabsdiff4_add_pairs(weights, zeros(), total);
    }
    return total;
}

static void zoom_window(window *window, const uint8_t *words, int stride, bm_slopes zoom)
{
    _Alignas(vec) int32_t offsets[BM_WINDOW_WORDS];
    FOR_LANES (i, BM_WINDOW_WORDS) {
        const int x = (int)i % BM_WINDOW_SIDE, slot = (int)i / BM_WINDOW_SIDE;
        const int y = VEC_BYTES > ROW_BYTES ? slot / 2 + slot % 2 * HALF_WINDOW : slot;
        const bm_vector pixel = bm_zoomed_pixel(zoom, x, y);
        offsets[i] = pixel.y * stride + pixel.x * WORD;
    }
    BM_UNROLL
    for (int i = 0; i < WINDOW_VECTORS; i++)
        window->bytes[i] = gather_32(words, offsets + (ptrdiff_t)i * LANES_32);
}

static void open_windows(windows *restrict all, const bm_flow_level *level, int frame, int column,
                         int row)
{
    const bmatch_plane luma = level->luma[frame];
    const int width = level->width, index = level->index;
    const ptrdiff_t stride = level->texture[frame].stride;
    all->count = bm_min(NODE_LANES, level->nodes[frame].columns - column);
    all->y = bm_window_origin(row, level->height, index);
    all->stride = stride;
    all->own = BM_ROW(const uint8_t, &level->texture[frame], all->y);
    all->other = BM_ROW(const uint8_t, &level->texture[!frame], all->y);
    all->zoomed = 0;
    FOR_LANES (i, NODE_LANES)
        all->x.at[i] = bm_window_origin(column + (int)i, width, index);

    vec totals[NODE_LANES];
    const uint8_t *own = all->own, *lumas = BM_ROW(const uint8_t, &luma, all->y);
    const int count = all->count;
    for (int i = 0; i < count; i++) {
        const ptrdiff_t x = all->x.at[i];
        totals[i] = open_window(&all->at[i], own + x * WORD, stride, lumas + x, luma.stride,
                                bm_centre_luma(&luma, column + i, row));
    }
    for (int i = count; i < NODE_LANES; i++)
        totals[i] = totals[0];
    add_up(&all->scale, totals);
    FOR_LANES (i, NODE_LANES)
        all->scale.at[i] = bm_cost_scale(all->scale.at[i] >> 2);
}

/* Before any zoom. */
static void measure_activity(node_lanes *restrict activity, const windows *all)
{
    vec sums[NODE_LANES];
    for (int i = 0; i < all->count; i++) {
        const uint8_t *words = all->own + (ptrdiff_t)all->x.at[i] * WORD;
        sums[i] = add_32(weighted_sad(&all->at[i], words + WORD, all->stride),
                         weighted_sad(&all->at[i], words + all->stride, all->stride));
    }
    for (int i = all->count; i < NODE_LANES; i++)
        sums[i] = zeros();
    add_up(activity, sums);
    FOR_LANES (i, NODE_LANES)
        activity->at[i] = bm_node_cost(activity->at[i], all->scale.at[i]) >> 1;
}

static void zoom_windows(windows *restrict all, const node_lanes slopes[4], int level)
{
    node_lanes zoomed, zooms[4];
    FOR_LANES (i, NODE_LANES)
        zoomed.at[i] = bm_is_zoomed(slopes_in(slopes, i), level);
    all->zoomed = lanes_above_zero(&zoomed) & ((1U << all->count) - 1);
    if (!all->zoomed)
        return;
    FOR_LANES (i, NODE_LANES) {
        const bm_slopes zoom = bm_zoom(slopes_in(slopes, i));
        zooms[0].at[i] = zoom.xx;
        zooms[1].at[i] = zoom.xy;
        zooms[2].at[i] = zoom.yx;
        zooms[3].at[i] = zoom.yy;
    }
    for (unsigned left = all->zoomed; left; left &= left - 1) {
        const int i = __builtin_ctz(left);
        zoom_window(&all->at[i], all->own + (ptrdiff_t)all->x.at[i] * WORD, (int)all->stride,
                    slopes_in(zooms, i));
    }
}

enum { SUM_XX, SUM_XY, SUM_YY, SUM_XT, SUM_YT, GRADIENT_SUMS };

/* The gradients are those around `words`; `match` is in the other frame. */
PRIMITIVE void sum_gradients(vec sums[GRADIENT_SUMS][NODE_LANES], int lane, const window *window,
                             const uint8_t *words, const uint8_t *match, ptrdiff_t stride)
{
    vec xx = zeros(), xy = zeros(), yy = zeros(), xt = zeros(), yt = zeros();
    BM_UNROLL_UP_TO(8)
    for (int i = 0; i < WINDOW_VECTORS; i++) {
        const mask_8 counts = at_most_u8(splat_8(BM_GRADIENT_LIKENESS), window->weights[i]);
        const vec left = load_part(words - WORD, stride, i),
                  up = load_part(words - stride, stride, i);
        const vec right = select_8(counts, load_part(words + WORD, stride, i), left);
        const vec down = select_8(counts, load_part(words + stride, stride, i), up);
        const vec other = load_part(match, stride, i);
        xx = dp4a_differences(right, left, right, left, xx);
        xy = dp4a_differences(down, up, right, left, xy);
        yy = dp4a_differences(down, up, down, up, yy);
        xt = dp4a_differences(window->bytes[i], other, right, left, xt);
        yt = dp4a_differences(window->bytes[i], other, down, up, yt);
    }
    sums[SUM_XX][lane] = xx;
    sums[SUM_XY][lane] = xy;
    sums[SUM_YY][lane] = yy;
    sums[SUM_XT][lane] = xt;
    sums[SUM_YT][lane] = yt;
}

/* `offsets` are in bytes from all->other, for the lanes of `in_view`; the others get 0. */
static void measure_gradients(node_lanes totals[GRADIENT_SUMS], const windows *all,
                              const node_lanes *offsets, unsigned in_view)
{
    vec sums[GRADIENT_SUMS][NODE_LANES];
    for (int i = 0; i < NODE_LANES; i++) {
        if (in_view >> i & 1) {
            const uint8_t *match = all->other + offsets->at[i];
            const uint8_t *own = all->own + (ptrdiff_t)all->x.at[i] * WORD;
            sum_gradients(sums, i, &all->at[i], all->zoomed >> i & 1 ? match : own, match,
                          all->stride);
        } else {
            for (int sum = 0; sum < GRADIENT_SUMS; sum++)
                sums[sum][i] = zeros();
        }
    }
    for (int sum = 0; sum < GRADIENT_SUMS; sum++)
        add_up(&totals[sum], sums[sum]);
}

#endif
