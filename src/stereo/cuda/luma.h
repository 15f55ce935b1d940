/* A view's 16-bit luma, as it is or aligned, and what is made of it. */
#ifndef BM_STEREO_CUDA_LUMA_H
#define BM_STEREO_CUDA_LUMA_H

#include "stereo/cuda/pixels.h"

/* Linear between two rows. x and y lie in the image. */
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

/* (1 2 1) / 4 */
BM_DEVICE int smoothed(int before, int own, int after)
{
    return mean_up(mean_up(before, after), own);
}

BM_DEVICE uint32_t biased_steps(int difference, int gain, int clip)
{
    int steps = (bm_clamp(difference, INT16_MIN, INT16_MAX) * gain + 16384) >> 15;
    return (uint32_t)(bm_clamp(steps, -clip, clip) + clip);
}

BM_DEVICE int halved(const int *luma, const int *below, bool masked)
{
    if (masked && bm_min(bm_min(luma[0], luma[1]), bm_min(below[0], below[1])) == 0)
        return 0;
    return (mean_up(luma[0], below[0]) + mean_up(luma[1], below[1])) >> 1;
}

BM_DEVICE uint8_t guide_of(const bm_luma_source &source, int luma)
{
    return (uint8_t)(luma * source.gain >> 16);
}

#endif
