/* The set-up's DESCRIBE, for the view block_z(): the pyramid, and the probes' gradients. They are
 * those of describe.cu, but a feature takes a byte, and the edge pixels fill the padding. */
#include "stereo/cuda/luma.h"
#include "stereo/cuda/setup_launch.h"

enum { WORD = 4, ROWS = BM_GRADIENT_ROWS };

/* A thread takes 2x2 pixels. It copies them to `luma` and gives `half` their mean, if the view has
 * such planes. The source is not aligned. */
BM_KERNEL(stereo_setup_halve, BM_PIXEL_THREADS, bm_gpu_views, job)
{
    const bm_view_planes view = job.views[block_z()];
    const int width = view.source.image.width, height = view.source.image.height;
    if (2 * grid_x() > width || 2 * grid_y() >= height)
        return;
    int lumas[4];
    BM_UNROLL
    for (int i = 0; i < 4; i++)
        lumas[i] = bm_source_luma(&view.source, bm_min(2 * grid_x() + i % 2, width - 1),
                                  bm_min(2 * grid_y() + i / 2, height - 1));
    BM_UNROLL
    for (int i = 0; i < 4; i++) {
        const int x = 2 * grid_x() + i % 2, y = 2 * grid_y() + i / 2;
        if (view.luma.data && x < width && y < height)
            pixel<uint16_t>(view.luma, x, y) = (uint16_t)lumas[i];
    }
    if (view.half.data && grid_x() < view.half.width)
        pixel<uint16_t>(view.half, grid_x(), grid_y()) =
            (uint16_t)halved(lumas, lumas + 2, view.source.masked);
}

/* The lumas under a thread's words, with a rim of one pixel. */
using luma_tile = int[ROWS + 2][WORD + 2];

BM_DEVICE void load_tile(const bm_luma_source &source, int left, int top, luma_tile &lumas)
{
    BM_UNROLL
    for (int j = 0; j < ROWS + 2; j++) {
        BM_UNROLL
        for (int i = 0; i < WORD + 2; i++)
            lumas[j][i] = aligned_luma(source, bm_clamp(left + i - 1, 0, source.image.width - 1),
                                       bm_clamp(top + j - 1, 0, source.image.height - 1));
    }
}

/* What most sources are. With that as constants, reading a pixel is one load. */
BM_DEVICE bm_luma_source as_plain(bm_luma_source source, int format)
{
    source.image.format = format;
    source.mask.data = nullptr;
    source.mirrored = source.aligned = false;
    return source;
}

BM_DEVICE uint32_t gradient_word(const bm_luma_source &source, const luma_tile &lumas, int row)
{
    int columns[WORD + 2], darkest[WORD + 2];
    BM_UNROLL
    for (int i = 0; i < WORD + 2; i++) {
        columns[i] = smoothed(lumas[row][i], lumas[row + 1][i], lumas[row + 2][i]);
        darkest[i] = bm_min(bm_min(lumas[row][i], lumas[row + 1][i]), lumas[row + 2][i]);
    }
    uint32_t word = 0;
    BM_UNROLL
    for (int i = 0; i < WORD; i++) {
        const bool usable =
            !source.masked || bm_min(bm_min(darkest[i], darkest[i + 2]), lumas[row + 1][i + 1]) > 0;
        const int difference = usable ? columns[i + 2] - columns[i] : 0;
        word |= biased_steps(difference, source.gain, BM_STEREO_SOBEL_CLIP) << 8 * i;
    }
    return word;
}

/* A thread writes one word in each of ROWS rows. In the padding, it picks the bytes from the
 * nearest word of the image. */
BM_KERNEL(stereo_setup_gradient, BM_PIXEL_THREADS, bm_gpu_views, job)
{
    const bm_view_planes view = job.views[block_z()];
    const bm_luma_source &source = view.source;
    const int last = source.image.width - 1;
    const int x = WORD * grid_x() - BM_SURVEY_PADDING, top = ROWS * grid_y();
    if (x > last + BM_SURVEY_PADDING || top >= source.image.height)
        return;
    const int left = bm_clamp(x, 0, last) & -WORD;
    luma_tile lumas;
    if (source.mask.data || source.mirrored || source.aligned)
        load_tile(source, left, top, lumas);
    else if (source.image.format == BMATCH_U8)
        load_tile(as_plain(source, BMATCH_U8), left, top, lumas);
    else
        load_tile(as_plain(source, BMATCH_U16), left, top, lumas);
    uint32_t picked = 0;
    BM_UNROLL
    for (int i = 0; i < WORD; i++)
        picked |= (uint32_t)(bm_clamp(x + i, 0, last) - left) << 4 * i;
    BM_UNROLL
    for (int row = 0; row < ROWS; row++) {
        uint32_t *words = BM_ROW(uint32_t, &view.features, top + row);
        if (top + row < source.image.height)
            words[x / WORD] = prmt(gradient_word(source, lumas, row), 0, picked);
    }
}
