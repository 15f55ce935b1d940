/* DESCRIBE: feature = clamp((gain * (I(p + tap) - I(p)) + 16384) >> 15, -clip, clip) + clip.
 *
 * A block stages the luma of its pixels and of their taps, for the view block_z(). A thread makes a
 * pixel's word, a byte per tap. The difference and the gain have 16 signed bits, so their product
 * fits.
 *
 * A level that adapts has two kernels of its own: one for `half` alone, and one that can blur. */
#include "stereo/cuda/luma.h"

enum {
    REACH = BM_TEXTURE_REACH,
    STAGED_COLUMNS = BM_PIXEL_COLUMNS + 2 * REACH,
    STAGED_ROWS = BM_TALL_ROWS + 2 * REACH,
    SHARP_COLUMNS = STAGED_COLUMNS + 2, /* before the blur, which reaches one further */
    SHARP_ROWS = STAGED_ROWS + 2
};

struct description {
    uint32_t features;
    uint32_t of_flat; /* the features where there is no contrast */
    int darkest;      /* of the lumas that went into them */
};

BM_DEVICE description texture_of(const int *luma, int gain)
{
    description made = {0, BM_STEREO_TEXTURE_CLIP * 0x01010101U, *luma};
    BM_UNROLL
    for (int i = 0; i < 4; i++) {
        int tap = luma[(i % 2 ? -REACH : REACH) * (i < 2 ? 1 : STAGED_COLUMNS)];
        made.features |= biased_steps(tap - *luma, gain, BM_STEREO_TEXTURE_CLIP) << 8 * i;
        made.darkest = bm_min(made.darkest, tap);
    }
    return made;
}

BM_DEVICE description sobel_of(const int *luma, int gain)
{
    int sides[2];
    int darkest = *luma;
    BM_UNROLL
    for (int i = 0; i < 2; i++) {
        const int *side = luma + 2 * i - 1;
        sides[i] = smoothed(side[-STAGED_COLUMNS], *side, side[STAGED_COLUMNS]);
        darkest =
            bm_min(bm_min(darkest, *side), bm_min(side[-STAGED_COLUMNS], side[STAGED_COLUMNS]));
    }
    return {biased_steps(sides[1] - sides[0], gain, BM_STEREO_SOBEL_CLIP), BM_STEREO_SOBEL_CLIP,
            darkest};
}

BM_DEVICE void describe_pixel(const bm_view_planes &view, int method, int gain, const int *luma,
                              int x, int y)
{
    const bm_luma_source &source = view.source;
    description made = {(uint32_t)bm_min(*luma >> source.luma_shift, 255), 0, *luma};
    if (view.prefilter == BM_TEXTURE)
        made = texture_of(luma, gain);
    else if (view.prefilter == BM_SOBEL)
        made = sobel_of(luma, gain);
    if (source.masked) {
        pixel<uint8_t>(view.usable, x, y) = made.darkest ? BM_USABLE
                                            : *luma      ? BM_TAPS_MASKED
                                                         : BM_MASKED;
        if (made.darkest == 0)
            made.features = made.of_flat | (method == BM_SGM ? UNUSABLE_BIT : 0);
    }
    pixel<uint32_t>(view.features, x, y) = made.features;
    if (view.guide.data)
        pixel<uint8_t>(view.guide, x, y) = guide_of(source, *luma);
    if (view.half.data && (x | y) % 2 == 0)
        pixel<uint16_t>(view.half, x / 2, y / 2) =
            (uint16_t)halved(luma, luma + STAGED_COLUMNS, source.masked);
}

/* The block's pixels, and RIM more on each side. A thread keeps to one column. */
template <int RIM>
BM_DEVICE void stage_luma(const bm_stereo_level &level, const bm_luma_source &source, int *lumas)
{
    enum {
        COLUMNS = BM_PIXEL_COLUMNS + 2 * RIM,
        ROWS = BM_TALL_ROWS + 2 * RIM,
        AT_ONCE = BM_PIXEL_THREADS / COLUMNS
    };
    const int own_row = thread_in_block() / COLUMNS;
    const int x = bm_clamp(block_x() * BM_PIXEL_COLUMNS - RIM + thread_in_block() % COLUMNS, 0,
                           level.width - 1);
    const auto stage_row = [&](const bm_luma_source &from, int row) {
        const int y = bm_clamp(block_y() * BM_TALL_ROWS - RIM + own_row + row, 0, level.height - 1);
        if (row + AT_ONCE <= ROWS || own_row + row < ROWS)
            lumas[thread_in_block() + row * COLUMNS] = aligned_luma(from, x, y);
    };
    /* With the source's kind a constant, the loads need not wait for each other. */
    const auto stage_plain = [&](int format) {
        bm_luma_source plain = {};
        plain.image = source.image;
        plain.image.format = format;
        plain.mirrored = source.mirrored;
        BM_UNROLL
        for (int row = 0; row < ROWS; row += AT_ONCE)
            stage_row(plain, row);
    };
    if (own_row >= AT_ONCE)
        return;
    if (source.aligned || source.mask.data) {
        BM_UNROLL_BY(2)
        for (int row = 0; row < ROWS; row += AT_ONCE)
            stage_row(source, row);
    } else if (source.image.format == BMATCH_U8) {
        stage_plain(BMATCH_U8);
    } else {
        stage_plain(BMATCH_U16);
    }
}

/* Each luma moves amount / 64 of the way to its 3x3 binomial mean, rounded toward itself. A tap
 * outside the image is the blurred pixel at the edge. */
BM_DEVICE void blur(const bm_stereo_level &level, int amount, const int *sharp, int *lumas)
{
    enum { BANDS = BM_PIXEL_THREADS / STAGED_COLUMNS, ROWS = (STAGED_ROWS - 1) / BANDS + 1 };
    const int left = block_x() * BM_PIXEL_COLUMNS - REACH;
    const int top = block_y() * BM_TALL_ROWS - REACH;
    const int x = bm_clamp(left + thread_in_block() % STAGED_COLUMNS, 0, level.width - 1) - left;
    if (thread_in_block() >= BANDS * STAGED_COLUMNS)
        return;
    BM_UNROLL
    for (int i = 0; i < ROWS; i++) {
        const int row = i * BANDS + thread_in_block() / STAGED_COLUMNS;
        if (row >= STAGED_ROWS)
            break;
        const int y = bm_clamp(top + row, 0, level.height - 1) - top;
        const int *at = &sharp[(y + 1) * SHARP_COLUMNS + x + 1];
        const auto column = [&](int dx) {
            return smoothed(at[dx - SHARP_COLUMNS], at[dx], at[dx + SHARP_COLUMNS]);
        };
        const int mean = amount ? smoothed(column(-1), column(0), column(1)) : *at;
        lumas[thread_in_block() + i * BANDS * STAGED_COLUMNS] =
            *at + (mean - *at) * amount / BM_WHOLE_FACTOR;
    }
}

BM_DEVICE void describe_staged(const bm_stereo_level &level, const bm_view_planes &view,
                               int gain_factor, const int *lumas)
{
    const int top = block_y() * BM_TALL_ROWS;
    const int gain = bm_feature_gain(&view.source, gain_factor);
    BM_UNROLL
    for (int first = 0; first < BM_TALL_ROWS; first += BM_PIXEL_ROWS) {
        const int row = first + thread_y();
        if (grid_x() < level.width && top + row < level.height)
            describe_pixel(view, level.settings.method, gain,
                           &lumas[(row + REACH) * STAGED_COLUMNS + thread_x() + REACH], grid_x(),
                           top + row);
    }
}

BM_DEVICE void describe_view(const bm_stereo_level &level, const bm_view_planes &view, int *lumas)
{
    stage_luma<REACH>(level, view.source, lumas);
    sync_block();
    describe_staged(level, view, BM_WHOLE_FACTOR, lumas);
}

struct adapted_memory {
    int sharp[SHARP_ROWS * SHARP_COLUMNS], lumas[STAGED_ROWS * STAGED_COLUMNS];
    bm_tuning tuning; /* one thread works it out while the others stage */
};

BM_DEVICE void describe_adapted_view(const bm_stereo_level &level, const bm_view_planes &view,
                                     adapted_memory &memory)
{
    stage_luma<REACH + 1>(level, view.source, memory.sharp);
    sync_block();
    blur(level, memory.tuning.blur, memory.sharp, memory.lumas);
    sync_block();
    describe_staged(level, view, memory.tuning.gain_factor, memory.lumas);
}

BM_DEVICE void halve_view(const bm_stereo_level &level, const bm_view_planes &view, int x, int y)
{
    if (x >= view.half.width || y >= view.half.height)
        return;
    int lumas[4];
    BM_UNROLL
    for (int i = 0; i < 4; i++)
        lumas[i] = aligned_luma(view.source, bm_min(2 * x + i % 2, level.width - 1),
                                bm_min(2 * y + i / 2, level.height - 1));
    pixel<uint16_t>(view.half, x, y) = (uint16_t)halved(lumas, lumas + 2, view.source.masked);
}

BM_KERNEL(stereo_describe, BM_PIXEL_THREADS, bm_stereo_level, level)
{
    BM_BLOCK_SHARED int lumas[STAGED_ROWS * STAGED_COLUMNS];
    /* A variable index would copy the parameters to local memory. */
    if (block_z() == 0)
        describe_view(level, level.views[0], lumas);
    else
        describe_view(level, level.views[1], lumas);
}

BM_KERNEL(stereo_describe_adapted, BM_PIXEL_THREADS, bm_stereo_level, level)
{
    BM_BLOCK_SHARED adapted_memory memory;
    if (thread_in_block() == BM_PIXEL_THREADS - 1)
        memory.tuning = bm_tuning_of(&level);
    if (block_z() == 0)
        describe_adapted_view(level, level.views[0], memory);
    else
        describe_adapted_view(level, level.views[1], memory);
}

/* With a thread for each pixel of `half`. */
BM_KERNEL(stereo_describe_half, BM_PIXEL_THREADS, bm_stereo_level, level)
{
    if (block_z() == 0)
        halve_view(level, level.views[0], grid_x(), grid_y());
    else
        halve_view(level, level.views[1], grid_x(), grid_y());
}
