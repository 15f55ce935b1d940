/* BLOCK: sum(x, y, d) = the pixel costs over the window, by running sums:
 *
 *     column(x, d) += cost(x, y + r, d) - cost(x, y - r - 1, d)
 *     sum(x, d)     = sum(x - 1, d) + column(x + r, d) - column(x - r - 1, d)
 *
 * Lanes are disparities, the largest first. A lane's bytes are those of the entering and the
 * leaving row, so one vabsdiff4 serves both. Sums take 16 bits where a whole window's largest is
 * under 32767 (bm_block_is_wide), else 32: 255^2 pixels of 255^2 are under 2^32. Steps between may
 * wrap, which cancels. The smallest sums take a faster way, in block_keys.c. */
#include "simd/nibbles.h"
#include "stereo/cpu/block_winners.h"

enum { MAX_CHUNK = 4 }; /* vectors of running sums held in registers */

/* ---- Staging: a lane holds a pixel of the row that enters the window and of the one that leaves.
 * Wide texture keeps whole words instead, the entering row's in plane 0 and the other's in 1. ----
 */

static void add_to_words(uint32_t *words, const uint8_t *bytes, int count, int shift)
{
    for (int x = 0; x < count; x += LANES_16) {
        vec lanes = load_u8_as_16(bytes + x);
        vec halves[2] = {widen_low_u16(lanes), widen_high_u16(lanes)};
        for (int half = 0; half < 2; half++) {
            uint32_t *at = words + x + half * LANES_32;
            store(at, or_bits(shift ? load(at) : zeros(), shl_32(halves[half], shift)));
        }
    }
}

static void stage_plane(const bm_block_tile *tile, int view, int plane, const uint8_t *spans[2],
                        int count)
{
    uint8_t *pairs = tile->buffers.pairs[view];
    ptrdiff_t step = tile->buffers.pair_step;
    if (!tile->buffers.shape.wide) {
        pair_rows((void *)(pairs + plane * step), spans[0], spans[1], count);
        return;
    }
    bool words = tile->level->settings.prefilter == BM_TEXTURE;
    for (int i = 0; i < 2; i++)
        add_to_words((void *)(pairs + (words ? i * step : 0)), spans[i], count,
                     words ? 8 * plane : 16 * i);
}

/* Plane `plane` of a row's features, a byte each. */
static const uint8_t *feature_span(const bm_view_planes *view, int plane, int y, int x, int count,
                                   uint8_t *spare)
{
    const uint8_t *row = CLAMPED_ROW(uint8_t, &view->features, y) + plane / 2 * view->plane_step;
    const uint8_t *span = clamped_span(row, view->features.width, x, count, spare);
    if (view->prefilter != BM_TEXTURE)
        return span;
    for (int i = 0; i < count; i += VEC_BYTES)
        store(spare + i, nibbles_of(load(span + i), plane % 2));
    return spare;
}

/* While the window fills, the leaving row is 0 in both views and so costs nothing. */
static void stage_rows(const bm_block_tile *tile, int entering, bool filling)
{
    const bm_stereo_level *level = tile->level;
    int window = level->settings.window;
    int lanes = tile->buffers.shape.depth / (tile->buffers.shape.wide ? 4 : 2);
    for (int i = 0; i < 2; i++) {
        const bm_view_planes *view = &level->views[i];
        int x = tile->x - window / 2 - (i ? level->matched.range.max : 0);
        int count = tile->width + window - 1 + (i ? lanes - 1 : 0);
        for (int plane = 0; plane < bm_feature_planes(view->prefilter); plane++) {
            const uint8_t *spans[2];
            for (int j = 0; j < 2; j++)
                spans[j] = feature_span(view, plane, entering - j * window, x, count,
                                        tile->buffers.spare[j]);
            if (filling)
                spans[1] = memset(tile->buffers.spare[1], 0, (size_t)count);
            stage_plane(tile, i, plane, spans, count);
        }
    }
}

/* ---- The change of a column's sums: the entering pixel's cost less the leaving pixel's ---- */

PRIMITIVE planar own_pixel(const uint8_t *pairs, ptrdiff_t step, int column, bool wide,
                           int prefilter)
{
    planar own = {{zeros(), zeros(), zeros(), zeros()}};
    int planes = prefilter != BM_TEXTURE ? 1 : wide ? 2 : 4;
    BM_UNROLL
    for (int i = 0; i < planes; i++) {
        const void *plane = pairs + i * step;
        own.plane[i] = wide ? splat_32(((const uint32_t *)plane)[column])
                            : splat_16(((const uint16_t *)plane)[column]);
    }
    return own;
}

PRIMITIVE vec narrow_change(planar own, const uint8_t *at, ptrdiff_t step, int prefilter, int cost)
{
    int planes = bm_feature_planes(prefilter);
    planar other = load_planar(at, step, planes);
    return low_less_high_u8(prefilter == BM_LUMA ? vabsdiff4(own.plane[0], other.plane[0])
                            : cost == BM_SAD
                                ? vabsdiff4_add_planar(own, other, planes)
                                : dp4a_planar(vabsdiff4_planar(own, other, planes), planes));
}

PRIMITIVE vec word_cost(vec a, vec b, int cost)
{
    vec difference = vabsdiff4(a, b);
    return cost == BM_SAD ? vabsdiff4_add(a, b, zeros()) : dp4a(difference, difference, zeros());
}

PRIMITIVE vec wide_change(planar own, const uint8_t *at, ptrdiff_t step, int prefilter, int cost)
{
    if (prefilter == BM_TEXTURE)
        return sub_32(word_cost(own.plane[0], load(at), cost),
                      word_cost(own.plane[1], load(at + step), cost));
    vec differences = vabsdiff4(own.plane[0], load(at));
    vec signs = splat_32(0xffff0001); /* 1 for the entering half of the word, -1 for the other */
    return dp2a_s16(differences, cost == BM_SAD ? signs : mul_16(differences, signs));
}

PRIMITIVE vec add_sums(vec a, vec b, bool wide) { return wide ? add_32(a, b) : add_16(a, b); }
PRIMITIVE vec sub_sums(vec a, vec b, bool wide) { return wide ? sub_32(a, b) : sub_16(a, b); }

/* Moves columns first to end - 1 down a row, for `chunk` vectors of disparities from byte `lane`
 * on. With `emit`, each column completes the window of one pixel of the group. */
PRIMITIVE void advance_chunk(const bm_block_tile *tile, int first, int end, int lane, int chunk,
                             bool emit, bool wide, int prefilter, int cost)
{
    const bm_block_buffers buffers = tile->buffers;
    const ptrdiff_t step = chunk * VEC_BYTES;
    const ptrdiff_t window_step = emit ? bm_window_step(buffers.shape.depth) : 0;
    ptrdiff_t window_back = (tile->level->settings.window - 1) * step;
    uint8_t *sums = buffers.columns + (ptrdiff_t)lane * buffers.shape.columns + first * step;
    uint8_t *windows = buffers.windows + lane;
    vec running[MAX_CHUNK];
    BM_UNROLL
    for (int v = 0; v < chunk; v++)
        running[v] = load(buffers.running + lane + v * VEC_BYTES);
    for (int column = first; column < end; column++, sums += step, windows += window_step) {
        planar own = own_pixel(buffers.pairs[0], buffers.pair_step, column, wide, prefilter);
        const uint8_t *other = buffers.pairs[1] + column * (wide ? 4 : 2) + lane;
        BM_UNROLL
        for (int v = 0; v < chunk; v++) {
            int at = v * VEC_BYTES;
            vec change = wide ? wide_change(own, other + at, buffers.pair_step, prefilter, cost)
                              : narrow_change(own, other + at, buffers.pair_step, prefilter, cost);
            vec sum = add_sums(load(sums + at), change, wide);
            store(sums + at, sum);
            running[v] = add_sums(running[v], sum, wide);
            if (emit) {
                /* Long ranges outgrow the first cache, and a store that misses holds up others. */
                if (at % BM_ALIGNMENT == 0)
                    __builtin_prefetch(windows + 2 * window_step + at);
                store(windows + at, running[v]);
                running[v] = sub_sums(running[v], load(sums - window_back + at), wide);
            }
        }
    }
    BM_UNROLL
    for (int v = 0; v < chunk; v++)
        store(buffers.running + lane + v * VEC_BYTES, running[v]);
}

PRIMITIVE void advance_chunks(const bm_block_tile *tile, int first, int end, bool emit, bool wide,
                              int prefilter, int cost)
{
    int lane = 0;
    for (; lane + MAX_CHUNK * VEC_BYTES <= tile->buffers.shape.depth; lane += MAX_CHUNK * VEC_BYTES)
        advance_chunk(tile, first, end, lane, MAX_CHUNK, emit, wide, prefilter, cost);
    if (MAX_CHUNK * VEC_BYTES > 2 * BM_ALIGNMENT && lane < tile->buffers.shape.depth)
        advance_chunk(tile, first, end, lane, MAX_CHUNK / 2, emit, wide, prefilter, cost);
}

PRIMITIVE void advance_any(const bm_block_tile *tile, int first, int end, bool emit, int prefilter,
                           int cost)
{
    if (tile->buffers.shape.wide || (prefilter == BM_LUMA && cost == BM_SSD))
        advance_chunks(tile, first, end, emit, true, prefilter, cost);
    else
        advance_chunks(tile, first, end, emit, false, prefilter, cost);
}

static void advance_apron(const bm_block_tile *tile, int first, int end)
{
    WITH_CONSTANT_COST(&tile->level->settings, advance_any, tile, first, end, false)
}

static void advance_group(const bm_block_tile *tile, int first, int end)
{
    WITH_CONSTANT_COST(&tile->level->settings, advance_any, tile, first, end, true)
}

/* Narrow sums of the padding start at 32768, above all others. Wide sums all start at 2^31, so
 * that they compare as signed, and the padding is raised to the top when the winners are picked. */
static void mark_padding(const bm_block_tile *tile)
{
    int length = bm_range_length(tile->level->matched.range);
    void *padding = tile->buffers.padding;
    for (int lane = 0; !tile->buffers.shape.wide && lane < tile->buffers.shape.depth / 2; lane++)
        ((uint16_t *)padding)[lane] = lane < length ? 0 : 0x8000;
    for (int lane = 0; tile->buffers.shape.wide && lane < tile->buffers.shape.depth / 4; lane++)
        ((int32_t *)padding)[lane] = lane < length ? INT32_MIN : INT32_MAX;
}

/* A tile's short rows are no stream that the hardware would follow, and a store that misses holds
 * up all the sums' stores behind it. */
PRIMITIVE void prefetch_row(const bm_block_tile *tile, int y)
{
    const bm_stereo_level *level = tile->level;
    int entering = y + level->settings.window / 2;
    int length = bm_range_length(level->matched.range);
    for (int i = 0; i < 2; i++) {
        const bm_view_planes *view = &level->views[i];
        int left = bm_max(tile->x - (i ? level->matched.range.max : 0), 0);
        int right = bm_min(left + tile->width + i * length, level->width);
        for (int plane = 0; plane < bm_stored_planes(view->prefilter); plane++)
            for (int x = left; x < right + BM_ALIGNMENT; x += BM_ALIGNMENT)
                __builtin_prefetch(CLAMPED_ROW(uint8_t, &view->features, entering) +
                                   plane * view->plane_step + x);
    }
    for (int x = tile->x; x < tile->x + tile->width; x += BM_ALIGNMENT) {
        __builtin_prefetch(CLAMPED_ROW(int16_t, &level->matched.values, y) + x, 1);
        __builtin_prefetch(CLAMPED_ROW(int16_t, &level->matched.values, y) + x + BM_ALIGNMENT / 2,
                           1);
        __builtin_prefetch(CLAMPED_ROW(uint8_t, &level->cost, y) + x, 1);
        __builtin_prefetch(CLAMPED_ROW(uint8_t, &level->margin, y) + x, 1);
    }
}

static void search_row(const bm_block_tile *tile, int y)
{
    int apron = tile->level->settings.window - 1;
    for (int lane = 0; lane < tile->buffers.shape.depth; lane += VEC_BYTES)
        store(tile->buffers.running + lane,
              tile->buffers.shape.wide ? splat_32(0x80000000) : load(tile->buffers.padding + lane));
    advance_apron(tile, 0, apron);
    for (int i = 0; i < tile->width; i += BM_BLOCK_GROUP) {
        int count = bm_min(BM_BLOCK_GROUP, tile->width - i);
        advance_group(tile, apron + i, apron + i + count);
        pick_block_winners(tile->level, &tile->buffers, tile->x + i, y, count);
    }
}

void BM_PER_ISA(bm_stereo_block)(const bm_stereo_level *level, int index, void *scratch)
{
    bm_layout layout = {(uintptr_t)scratch, 0};
    bm_block_tile tile = {.level = level, .buffers = bm_take_block_buffers(level, &layout)};
    const bm_block_shape *shape = &tile.buffers.shape;
    tile.x = index % shape->across * shape->width;
    tile.width = bm_min(shape->width, level->width - tile.x);
    int top = index / shape->across * shape->height;
    int bottom = bm_min(top + shape->height, level->height);
    int radius = level->settings.window / 2;
    int columns = tile.width + 2 * radius;
    mark_padding(&tile);
    memset(tile.buffers.columns, 0, (size_t)shape->columns * (size_t)shape->depth);
    memset(tile.buffers.windows - BM_ALIGNMENT, 0, bm_windows_size(shape));
    for (int y = top - 2 * radius; y < bottom; y++) {
        prefetch_row(&tile, y + 1);
        if (shape->keyed) {
            advance_keyed_row(&tile, y, top);
            continue;
        }
        stage_rows(&tile, y + radius, y <= top);
        if (y < top)
            advance_apron(&tile, 0, columns);
        else
            search_row(&tile, y);
    }
}
