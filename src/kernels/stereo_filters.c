/* The filters on the filled map, and its conversion into the caller's planes. */
#include "kernels/stereo_stages.h"

enum { TAPS = 9, CENTRE = 4 };

typedef struct three_rows {
    const int16_t *at[3];
} three_rows;

PRIMITIVE three_rows rows_around(const bmatch_plane *map, int y, int spacing)
{
    return (three_rows){{CLAMPED_ROW(int16_t, map, y - spacing), BM_ROW(int16_t, map, y),
                         CLAMPED_ROW(int16_t, map, y + spacing)}};
}

PRIMITIVE void load_taps(vec taps[TAPS], three_rows rows, int x, int spacing)
{
    BM_UNROLL
    for (int i = 0; i < TAPS; i++)
        taps[i] = load(rows.at[i / 3] + x + (i % 3 - 1) * spacing);
}

/* ---- The median weighted by the guide ---- */

PRIMITIVE void guide_weights(vec weights[TAPS], const uint8_t *guide, ptrdiff_t stride, vec margin)
{
    vec own = load_u8_as_16(guide);
    BM_UNROLL
    for (int i = 0; i < TAPS; i++) {
        vec tap = load_u8_as_16(guide + ((i / 3 - 1) * stride + i % 3 - 1) * BM_GUIDED_SPACING);
        weights[i] = subs_u16(splat_16(BM_GUIDED_WEIGHT), abs_s8(sub_8(tap, own)));
    }
    weights[CENTRE] = add_16(splat_16(BM_GUIDED_WEIGHT), shr_u16(margin, BM_OWN_WEIGHT_SHIFT));
}

/* The least tap that has at most half the weight above it. */
PRIMITIVE vec weighted_median(const vec taps[TAPS], const vec weights[TAPS])
{
    vec total = zeros();
    BM_UNROLL
    for (int i = 0; i < TAPS; i++)
        total = add_16(total, weights[i]);
    vec half = shr_u16(total, 1);
    vec median = splat_16(BM_REJECTED);
    BM_UNROLL
    for (int i = 0; i < TAPS; i++) {
        vec above = zeros();
        BM_UNROLL
        for (int j = 0; j < TAPS; j++)
            if (j != i)
                above = add_where_16(less_s16(taps[i], taps[j]), above, weights[j]);
        median = select_16(less_s16(half, above), median, min_s16(median, taps[i]));
    }
    return median;
}

/* Pixels whose taps all lie within one disparity of their own stay as they are. */
static void guided_row(const bm_stereo_level *level, int y)
{
    three_rows rows = rows_around(&level->maps[0], y, BM_GUIDED_SPACING);
    const uint8_t *guide = BM_ROW(uint8_t, &level->views[0].guide, y);
    ptrdiff_t stride = level->views[0].guide.stride;
    const uint8_t *margins = BM_ROW(uint8_t, &level->margin, y);
    int16_t *filtered = BM_ROW(int16_t, &level->maps[1], y);
    vec one = splat_16(1 << level->matched.fraction_bits);
    int width = level->width;
    for (int x = 0; x < width; x += LANES_16) {
        vec taps[TAPS];
        load_taps(taps, rows, x, BM_GUIDED_SPACING);
        vec value = taps[CENTRE];
        vec farthest = zeros();
        BM_UNROLL
        for (int i = 0; i < TAPS; i++)
            farthest = max_s16(farthest, abs_s16(sub_16(taps[i], value)));
        mask_16 uneven = less_s16(one, farthest);
        if (any_16(uneven)) {
            vec weights[TAPS];
            guide_weights(weights, guide + x, stride, load_u8_as_16(margins + x));
            value = select_16(uneven, weighted_median(taps, weights), value);
        }
        store(filtered + x, value);
    }
    pad_row_16(filtered, width);
}

void BM_PER_ISA(bm_stereo_guided)(const bm_stereo_level *level, int strip, void *scratch)
{
    (void)scratch;
    FOR_STRIP_ROWS (y, strip, level->height)
        guided_row(level, y);
}

/* ---- The 3x3 median ---- */

PRIMITIVE vec median_of_taps(const vec taps[TAPS])
{
    vec lows[3];
    vec middles[3];
    vec highs[3];
    BM_UNROLL
    for (int i = 0; i < 3; i++) {
        lows[i] = min_s16(min_s16(taps[i], taps[i + 3]), taps[i + 6]);
        middles[i] = median_s16(taps[i], taps[i + 3], taps[i + 6]);
        highs[i] = max_s16(max_s16(taps[i], taps[i + 3]), taps[i + 6]);
    }
    return median_s16(max_s16(max_s16(lows[0], lows[1]), lows[2]),
                      median_s16(middles[0], middles[1], middles[2]),
                      min_s16(min_s16(highs[0], highs[1]), highs[2]));
}

void BM_PER_ISA(bm_stereo_median)(const bm_stereo_level *level, int strip, void *scratch)
{
    (void)scratch;
    int input = bm_median_input(&level->settings);
    int width = level->width;
    FOR_STRIP_ROWS (y, strip, level->height) {
        three_rows rows = rows_around(&level->maps[input], y, 1);
        int16_t *filtered = BM_ROW(int16_t, &level->maps[!input], y);
        for (int x = 0; x < width; x += LANES_16) {
            vec taps[TAPS];
            load_taps(taps, rows, x, 1);
            store(filtered + x, median_of_taps(taps));
        }
        pad_row_16(filtered, width);
    }
}

/* ---- The mean of near neighbours, and the outputs ---- */

/* A tap over one disparity away counts as the pixel itself. */
PRIMITIVE vec near_mean(three_rows rows, int x, int bits)
{
    vec taps[TAPS];
    load_taps(taps, rows, x, BM_MEAN_SPACING);
    vec sum = zeros();
    BM_UNROLL
    for (int i = 0; i < TAPS; i++) {
        vec difference = sub_16(taps[i], taps[CENTRE]);
        sum =
            add_where_16(less_s16(abs_s16(difference), splat_16((1 << bits) + 1)), sum, difference);
    }
    return add_16(taps[CENTRE], mulround_s16(sum, splat_16(BM_NINTH)));
}

/* Without checks a pixel is matched unless it is masked, and as sure as its margin. */
static void mark_raw_pixels(const bm_stereo_level *level, int y)
{
    for (int x = 0; x < level->width; x += VEC_BYTES) {
        mask_8 masked = equal_8(load(BM_ROW(uint8_t, &level->views[0].usable, y) + x), zeros());
        store(BM_ROW(uint8_t, &level->state, y) + x,
              select_8(masked, splat_8(BMATCH_PIXEL_MASKED), zeros()));
        store(BM_ROW(uint8_t, &level->cost, y) + x,
              select_8(masked, zeros(), load(BM_ROW(uint8_t, &level->margin, y) + x)));
    }
}

/* Writes whole vectors for pixels first to end - 1, the first of them at `disparities`. Returns
 * the number of matched pixels. */
static int write_disparities(const bm_stereo_level *level, int y, int first, int end,
                             float *disparities)
{
    three_rows rows = rows_around(bm_final_map(level), y, BM_MEAN_SPACING);
    const uint8_t *states = BM_ROW(uint8_t, &level->state, y);
    int bits = level->matched.fraction_bits;
    bool raw = level->settings.raw;
    vec origin = splat_32((uint32_t)level->matched.range.min << bits);
    vec first_unknown = splat_16(level->settings.no_fill ? 1 : BMATCH_PIXEL_MASKED);
    float scale = 1.0F / (float)(1 << bits);
    vec matched = zeros();
    for (int x = first; x < end; x += LANES_16) {
        vec state = load_u8_as_16(states + x);
        vec values = raw ? load(rows.at[1] + x) : near_mean(rows, x, bits);
        values = select_16(less_s16(state, first_unknown), values, splat_16(BM_REJECTED));
        vec past_end = subs_u16(lane_numbers_16(), splat_16(end - 1 - x));
        matched = count_16(equal_16(or_bits(state, past_end), zeros()), matched);
        BM_UNROLL
        for (int half = 0; half < 2; half++) {
            vec wide = half ? widen_high_u16(values) : widen_low_u16(values);
            store(disparities + x - first + half * LANES_32,
                  select_32(less_s32(wide, splat_32(BM_REJECTED)),
                            scale_to_float(add_32(wide, origin), scale), splat_32(BM_NAN_BITS)));
        }
    }
    return (int)total_32(dp2a_s16(matched, splat_16(1)));
}

/* The caller's rows have no room for a whole vector at their end. */
static int finish_disparities(const bm_stereo_level *level, int y)
{
    float *row = BM_ROW(float, &level->disparity, y);
    int width = level->width;
    int whole = width - width % LANES_16;
    float tail[LANES_16];
    int matched = write_disparities(level, y, 0, whole, row) +
                  write_disparities(level, y, whole, width, tail);
    memcpy(row + whole, tail, (size_t)(width - whole) * sizeof *tail);
    for (int x = 0; level->views[0].source.mirrored && x < width / 2; x++) {
        float other = row[width - 1 - x];
        row[width - 1 - x] = row[x];
        row[x] = other;
    }
    return matched;
}

static void copy_bytes(const bmatch_plane *to, const bmatch_plane *from, int y, bool mirrored)
{
    if (!to->data)
        return;
    uint8_t *row = BM_ROW(uint8_t, to, y);
    const uint8_t *source = BM_ROW(uint8_t, from, y);
    if (!mirrored)
        memcpy(row, source, (size_t)to->width);
    for (int x = 0; mirrored && x < to->width; x++)
        row[x] = source[to->width - 1 - x];
}

void BM_PER_ISA(bm_stereo_finish)(const bm_stereo_level *level, int strip, void *scratch)
{
    (void)scratch;
    int matched = 0;
    FOR_STRIP_ROWS (y, strip, level->height) {
        if (level->settings.raw)
            mark_raw_pixels(level, y);
        matched += finish_disparities(level, y);
        copy_bytes(&level->confidence, &level->cost, y, level->views[0].source.mirrored);
        copy_bytes(&level->pixel_state, &level->state, y, level->views[0].source.mirrored);
    }
    __atomic_fetch_add(level->matched_pixels, (uint32_t)matched, __ATOMIC_RELAXED);
}
