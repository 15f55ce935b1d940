/* DESCRIBE: feature = clamp((gain * (I(p + tap) - I(p)) + 16384) >> 15, -clip, clip) + clip.
 *
 * A block stages the luma of its pixels and of their taps, for the view block_z(). A thread makes a
 * pixel's word, a byte per tap. The difference and the gain have 16 signed bits, so their product
 * fits. */
#include "stereo/cuda/pixels.h"

enum {
    REACH = BM_TEXTURE_REACH,
    STAGED_COLUMNS = BM_PIXEL_COLUMNS + 2 * REACH,
    STAGED_ROWS = BM_TALL_ROWS + 2 * REACH
};

BM_DEVICE int aligned_luma(const bm_luma_source &source, int x, int y)
{
    if (!source.aligned)
        return bm_source_luma(&source, x, y);
    const int offset = bm_row_offset(&source, x, y);
    const int row = y + (offset >> BM_OFFSET_BITS);
    const int fraction = offset & ((1 << BM_OFFSET_BITS) - 1);
    const int last = source.image.height - 1;
    const int upper = bm_source_luma(&source, x, bm_clamp(row, 0, last));
    const int lower = bm_source_luma(&source, x, bm_clamp(row + (fraction != 0), 0, last));
    if (source.masked && (upper == 0 || lower == 0))
        return 0;
    return upper + (lower - upper) * fraction / (1 << BM_OFFSET_BITS);
}

BM_DEVICE int mean_up(int a, int b) { return (a + b + 1) >> 1; }

BM_DEVICE uint32_t biased_steps(int difference, int gain, int clip)
{
    int steps = (bm_clamp(difference, INT16_MIN, INT16_MAX) * gain + 16384) >> 15;
    return (uint32_t)(bm_clamp(steps, -clip, clip) + clip);
}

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
        sides[i] = mean_up(mean_up(side[-STAGED_COLUMNS], side[STAGED_COLUMNS]), *side);
        darkest =
            bm_min(bm_min(darkest, *side), bm_min(side[-STAGED_COLUMNS], side[STAGED_COLUMNS]));
    }
    return {biased_steps(sides[1] - sides[0], gain, BM_STEREO_SOBEL_CLIP), BM_STEREO_SOBEL_CLIP,
            darkest};
}

BM_DEVICE int halved(const int *luma, bool masked)
{
    const int *below = luma + STAGED_COLUMNS;
    if (masked && bm_min(bm_min(luma[0], luma[1]), bm_min(below[0], below[1])) == 0)
        return 0;
    return (mean_up(luma[0], below[0]) + mean_up(luma[1], below[1])) >> 1;
}

BM_DEVICE void describe_pixel(const bm_view_planes &view, int method, const int *luma, int x, int y)
{
    const bm_luma_source &source = view.source;
    description made = {(uint32_t)bm_min(*luma >> source.luma_shift, 255), 0, *luma};
    if (view.prefilter == BM_TEXTURE)
        made = texture_of(luma, source.gain);
    else if (view.prefilter == BM_SOBEL)
        made = sobel_of(luma, source.gain);
    if (source.masked) {
        pixel<uint8_t>(view.usable, x, y) = made.darkest ? BM_USABLE
                                            : *luma      ? BM_TAPS_MASKED
                                                         : BM_MASKED;
        if (made.darkest == 0)
            made.features = made.of_flat | (method == BM_SGM ? UNUSABLE_BIT : 0);
    }
    pixel<uint32_t>(view.features, x, y) = made.features;
    if (view.guide.data)
        pixel<uint8_t>(view.guide, x, y) = (uint8_t)(*luma * source.gain >> 16);
    if (view.half.data && (x | y) % 2 == 0)
        pixel<uint16_t>(view.half, x / 2, y / 2) = (uint16_t)halved(luma, source.masked);
}

BM_DEVICE void describe_view(const bm_stereo_level &level, const bm_view_planes &view, int *lumas)
{
    const int left = block_x() * BM_PIXEL_COLUMNS;
    const int top = block_y() * BM_TALL_ROWS;
    BM_UNROLL_BY(3)
    for (int i = thread_in_block(); i < STAGED_ROWS * STAGED_COLUMNS; i += BM_PIXEL_THREADS)
        lumas[i] = aligned_luma(view.source,
                                bm_clamp(left - REACH + i % STAGED_COLUMNS, 0, level.width - 1),
                                bm_clamp(top - REACH + i / STAGED_COLUMNS, 0, level.height - 1));
    sync_block();
    for (int row = thread_y(); row < BM_TALL_ROWS; row += BM_PIXEL_ROWS)
        if (grid_x() < level.width && top + row < level.height)
            describe_pixel(view, level.settings.method,
                           &lumas[(row + REACH) * STAGED_COLUMNS + thread_x() + REACH], grid_x(),
                           top + row);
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
