/* FINISH: d + the mean of (tap - d) over 3x3 taps, where a tap over one disparity away counts as 0;
 * then the conversion into the caller's planes.
 *
 * Lanes are 16 bits, a pixel each, and widen to floats. The sum is at most 8 * 32 in size. */
#include "stereo/cpu/taps.h"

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
        store(BM_ROW(uint8_t, &level->confidence, y) + x,
              select_8(masked, zeros(), load(BM_ROW(uint8_t, &level->margin, y) + x)));
    }
}

/* Writes whole vectors for pixels first to end - 1, the first of them at `disparities`. Returns
 * the number of matched pixels. */
static int write_disparities(const bm_stereo_level *level, int y, int first, int end,
                             float *disparities)
{
    const bmatch_plane *map = level->settings.raw ? &level->matched.values : &level->result;
    three_rows rows = rows_around(map, y, BM_MEAN_SPACING);
    const uint8_t *states = BM_ROW(uint8_t, &level->state, y);
    const uint8_t *confidences = BM_ROW(uint8_t, &level->confidence, y);
    int least_confidence = level->settings.min_confidence;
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
        if (least_confidence > 0)
            values = select_16(less_s16(load_u8_as_16(confidences + x), splat_16(least_confidence)),
                               splat_16(BM_REJECTED), values);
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
    float *row = BM_ROW(float, &level->outputs.disparity, y);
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
        copy_bytes(&level->outputs.confidence, &level->confidence, y,
                   level->views[0].source.mirrored);
        copy_bytes(&level->outputs.state, &level->state, y, level->views[0].source.mirrored);
    }
    __atomic_fetch_add(level->matched_pixels, (uint32_t)matched, __ATOMIC_RELAXED);
}
