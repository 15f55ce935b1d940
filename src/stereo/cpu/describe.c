/* DESCRIBE: feature = clamp((gain * (I(p + tap) - I(p)) + 16384) >> 15, -clip, clip) + clip.
 *
 * A strip's luma goes into private rows, and all planes are made from them. Lanes are 16 bits, a
 * pixel each; two vectors pack into one of bytes. The difference saturates to 16 signed bits and
 * the gain is under 32768, so the product's high half fits; packing and a minimum then clip it. */
#include "simd/nibbles.h"
#include "stereo/cpu/luma_rows.h"

PRIMITIVE vec as_signed(vec luma) { return xor_bits(luma, splat_16(0x8000)); }

PRIMITIVE vec steps_between(vec from, vec to, vec gain, int clip)
{
    return adds_s16(mulround_s16(subs_s16(as_signed(to), as_signed(from)), gain), splat_16(clip));
}

PRIMITIVE vec smoothed_column(const uint16_t *at, ptrdiff_t step)
{
    return vavrg2(vavrg2(load(at - step), load(at + step)), load(at));
}

/* Plane `plane` of the features at `at`, in 16-bit lanes and not yet clipped. */
PRIMITIVE vec feature(const bm_view_planes *view, int prefilter, int plane, const uint16_t *at,
                      ptrdiff_t step)
{
    vec gain = splat_16(view->source.gain);
    if (prefilter == BM_LUMA)
        return min_u16(shr_u16(load(at), view->source.luma_shift), splat_16(255));
    if (prefilter == BM_SOBEL)
        return steps_between(smoothed_column(at - 1, step), smoothed_column(at + 1, step), gain,
                             BM_STEREO_SOBEL_CLIP);
    ptrdiff_t tap = (plane < 2 ? 1 : step) * (plane % 2 ? -BM_TEXTURE_REACH : BM_TEXTURE_REACH);
    return steps_between(load(at), load(at + tap), gain, BM_STEREO_TEXTURE_CLIP);
}

PRIMITIVE int flat_feature(int prefilter)
{
    return prefilter == BM_TEXTURE ? BM_STEREO_TEXTURE_CLIP
           : prefilter == BM_SOBEL ? BM_STEREO_SOBEL_CLIP
                                   : 0;
}

PRIMITIVE void write_features(const bm_view_planes *shared_view, int prefilter, int y,
                              const uint16_t *luma, ptrdiff_t step)
{
    const bm_view_planes view = *shared_view;
    uint8_t *features = BM_ROW(uint8_t, &view.features, y);
    vec most = splat_8(prefilter == BM_LUMA ? 255 : 2 * flat_feature(prefilter));
    for (int x = 0; x < view.features.width; x += VEC_BYTES) {
        vec planes[4];
        BM_UNROLL
        for (int plane = 0; plane < bm_feature_planes(prefilter); plane++)
            planes[plane] =
                min_u8(pack_u8(feature(&view, prefilter, plane, luma + x, step),
                               feature(&view, prefilter, plane, luma + x + LANES_16, step)),
                       most);
        if (prefilter == BM_TEXTURE) {
            planes[0] = join_nibbles(planes[0], planes[1]);
            store(features + view.plane_step + x, join_nibbles(planes[2], planes[3]));
        }
        store(features + x, planes[0]);
    }
}

static vec usable_pixels(int prefilter, const uint16_t *at, ptrdiff_t step)
{
    vec least = load(at);
    if (prefilter == BM_TEXTURE) {
        const ptrdiff_t reach = BM_TEXTURE_REACH;
        least = min_u16(least, min_u16(load(at - reach), load(at + reach)));
        least = min_u16(least, min_u16(load(at - reach * step), load(at + reach * step)));
    }
    for (int j = -1; prefilter == BM_SOBEL && j <= 1; j++)
        least = min_u16(least, min_u16(load(at + j * step - 1), load(at + j * step + 1)));
    return select_16(equal_16(least, zeros()), min_u16(load(at), splat_16(BM_TAPS_MASKED)),
                     splat_16(BM_USABLE));
}

/* Also flattens the features that a masked pixel has entered. */
static void write_usable(const bm_view_planes *view, int y, const uint16_t *luma, ptrdiff_t step)
{
    uint8_t *row = BM_ROW(uint8_t, &view->usable, y);
    vec flat = splat_8(flat_feature(view->prefilter));
    flat = view->prefilter == BM_TEXTURE ? join_nibbles(flat, flat) : flat;
    for (int x = 0; x < view->usable.width; x += VEC_BYTES) {
        vec usable = pack_u8(usable_pixels(view->prefilter, luma + x, step),
                             usable_pixels(view->prefilter, luma + x + LANES_16, step));
        store(row + x, usable);
        for (int plane = 0; plane < bm_stored_planes(view->prefilter); plane++) {
            uint8_t *features = BM_ROW(uint8_t, &view->features, y) + plane * view->plane_step + x;
            store(features, select_8(equal_8(usable, splat_8(BM_USABLE)), load(features), flat));
        }
    }
    memset(row - BM_FEATURE_PAD_X, BM_MASKED, BM_FEATURE_PAD_X);
    memset(row + view->usable.width, BM_MASKED, BM_FEATURE_PAD_X);
}

static void write_guide(uint8_t *guide, const uint16_t *luma, int width, int gain)
{
    for (int x = 0; x < width; x += VEC_BYTES)
        store(guide + x,
              pack_u8(guide_of(load(luma + x), gain), guide_of(load(luma + x + LANES_16), gain)));
}

/* The mean of each two 16-bit lanes, rounded down. */
PRIMITIVE vec mean_of_pairs(vec low, vec high)
{
    return as_signed(pack_s16(shr_s32(dp2a_s16(as_signed(low), splat_16(1)), 1),
                              shr_s32(dp2a_s16(as_signed(high), splat_16(1)), 1)));
}

/* 0 for each two 16-bit lanes of which one is 0. */
PRIMITIVE vec both_unmasked(vec luma)
{
    return min_u16(min_u16(even_u16(luma), odd_u16(luma)), splat_32(1));
}

static void write_half(uint16_t *half, int width, bool masked, const uint16_t *upper,
                       const uint16_t *lower)
{
    for (int x = 0; x < width; x += LANES_16) {
        vec a[2] = {load(upper + 2 * x), load(upper + 2 * x + LANES_16)};
        vec b[2] = {load(lower + 2 * x), load(lower + 2 * x + LANES_16)};
        vec mean = mean_of_pairs(vavrg2(a[0], b[0]), vavrg2(a[1], b[1]));
        if (masked)
            mean = keep_masked(
                mean, mean,
                pack_s16(both_unmasked(min_u16(a[0], b[0])), both_unmasked(min_u16(a[1], b[1]))));
        store(half + x, mean);
    }
}

/* `view` has the features' gain. */
static void write_row(const bm_view_planes *view, int guide_gain, int y, const uint16_t *luma,
                      ptrdiff_t step)
{
    int width = view->source.image.width;
    if (view->features.data) {
        switch (view->prefilter) {
        case BM_TEXTURE: write_features(view, BM_TEXTURE, y, luma, step); break;
        case BM_SOBEL: write_features(view, BM_SOBEL, y, luma, step); break;
        default: write_features(view, BM_LUMA, y, luma, step);
        }
        if (view->source.masked)
            write_usable(view, y, luma, step);
    }
    if (view->guide.data)
        write_guide(BM_ROW(uint8_t, &view->guide, y), luma, width, guide_gain);
    if (view->luma.data)
        memcpy(BM_ROW(uint16_t, &view->luma, y), luma, (size_t)width * sizeof *luma);
    if (view->half.data && y % 2 == 0)
        write_half(BM_ROW(uint16_t, &view->half, y / 2), view->half.width, view->source.masked,
                   luma, luma + step);
}

/* A strip's source of blurred rows. Row y of the image waits in rows[y % 3]. */
typedef struct blur_rows {
    uint16_t *rows[BM_BLUR_ROWS];
    int loaded; /* the next row to load */
    int amount; /* in 1/64 */
} blur_rows;

static void load_blurred_row(const bm_luma_source *source, blur_rows *blur, int y, uint16_t *row)
{
    int width = source->image.width;
    int below = bm_min(y + 1, source->image.height - 1);
    for (; blur->loaded <= below; blur->loaded++)
        load_row(source, blur->loaded, blur->rows[blur->loaded % 3]);
    const uint16_t *upper = blur->rows[bm_max(y - 1, 0) % 3];
    const uint16_t *own = blur->rows[y % 3];
    const uint16_t *lower = blur->rows[below % 3];
    uint16_t *columns = blur->rows[3];
    vec weight = splat_16(blur->amount << 10);
    for (int x = 0; x < width; x += LANES_16)
        store(columns + x, vavrg2(vavrg2(load(upper + x), load(lower + x)), load(own + x)));
    pad_row_16(columns, width);
    for (int x = 0; x < width; x += LANES_16)
        store(row + x, toward(load(own + x), smoothed_column(columns + x, 1), weight));
    pad_row_16(row, width);
}

static void describe_strip(const bm_view_planes *shared_view, int gain_factor, int blur_amount,
                           int strip, void *scratch)
{
    bm_view_planes view = *shared_view;
    view.source.gain = bm_feature_gain(&view.source, gain_factor);
    int height = view.source.image.height;
    int first = strip * BM_DESCRIBED_ROWS;
    int end = bm_min(first + BM_DESCRIBED_ROWS, height);
    ptrdiff_t step = bm_scratch_row(view.source.image.width, 2) / 2;
    uint16_t *rows = (uint16_t *)scratch + BM_ALIGNMENT / 2;
    uint16_t *top = rows + (BM_BLUR_ROWS + BM_TEXTURE_REACH) * step;
    int reach = view.features.data ? BM_TEXTURE_REACH : 0;
    blur_rows blur = {{rows, rows + step, rows + 2 * step, rows + 3 * step},
                      bm_max(first - reach - 1, 0),
                      blur_amount};
    /* Loading stays just ahead of writing, so that the rows are still in the first-level cache. */
    int loaded = first - reach;
    for (int y = first; y < end; y++) {
        for (; loaded <= bm_max(y + reach, y | 1); loaded++) {
            uint16_t *row = top + (loaded - first) * step;
            if (blur.amount)
                load_blurred_row(&view.source, &blur, bm_clamp(loaded, 0, height - 1), row);
            else
                load_row(&view.source, bm_clamp(loaded, 0, height - 1), row);
        }
        write_row(&view, shared_view->source.gain, y, top + (y - first) * step, step);
    }
    if (view.guide.data)
        bm_pad_rows(&view.guide, first, end, BM_GUIDE_PADDING, BM_GUIDE_PADDING);
}

/* The tiles take the views in turn, strip after strip. */
void BM_PER_ISA(bm_stereo_describe)(const bm_stereo_level *level, int tile, void *scratch)
{
    bm_tuning tuning = bm_tuning_of(level);
    describe_strip(&level->views[tile % 2], tuning.gain_factor, tuning.blur, tile / 2, scratch);
}

void BM_PER_ISA(bm_setup_describe)(bm_survey *survey, int tile, void *scratch)
{
    describe_strip(&survey->views[tile % survey->view_count], BM_WHOLE_FACTOR, 0,
                   tile / survey->view_count, scratch);
}
