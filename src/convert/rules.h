/* What the conversions compute, for the CPU and a GPU alike. */
#ifndef BM_CONVERT_RULES_H
#define BM_CONVERT_RULES_H

#include "base/luma.h"
#include "convert/job.h"

/* ---- LUMA ---- */

BM_SHARED_INLINE bool bm_blue_comes_first(int format)
{
    return format == BMATCH_BGR || format == BMATCH_BGRA || format == BMATCH_BGR16 ||
           format == BMATCH_BGRA16;
}

BM_SHARED_INLINE uint32_t bm_luma_of_pixel(const void *row, int format, ptrdiff_t x)
{
    const int size = bm_sample_size(format), red = bm_blue_comes_first(format) ? 2 : 0;
    const ptrdiff_t first = x * bm_channels(format);
    return bm_luma_of(bm_get_sample(row, size, first + red), bm_get_sample(row, size, first + 1),
                      bm_get_sample(row, size, first + 2 - red));
}

/* ---- REMAP and REMAP_MASK: bilinear, through a fixed-point map. Outside is 0. ---- */

typedef struct bm_tap {
    int x, y; /* of the top left of four raw pixels; x may be BM_OUTSIDE */
    uint32_t right, lower;
} bm_tap;

BM_SHARED_INLINE bm_tap bm_tap_at(const bmatch_plane *map, int x, int y)
{
    const bm_remap_run *run = BM_ROW(const bm_remap_run, map, y) + (unsigned)x / BM_REMAP_RUN;
    const unsigned i = (unsigned)x % BM_REMAP_RUN;
    const bm_tap tap = {run->x[i], run->y[i], run->right[i], run->lower[i]};
    return tap;
}

BM_SHARED_INLINE uint32_t bm_weigh_two(uint32_t first, uint32_t second, uint32_t weight)
{
    return first * (BM_REMAP_ONE - weight) + second * weight;
}

/* From bm_weigh_two of the upper row and of the lower one. Sixteen bits and two weights stay under
 * 2^31. */
BM_SHARED_INLINE uint32_t bm_blend_rows(uint32_t above, uint32_t below, uint32_t weight)
{
    return (bm_weigh_two(above, below, weight) + BM_REMAP_ONE * BM_REMAP_ONE / 2) >>
           2 * BM_REMAP_BITS;
}

/* A pixel is 255 where nothing that it blends is 0. */
BM_SHARED_INLINE uint8_t bm_remap_mask(const bmatch_plane *mask, bm_tap tap)
{
    if (tap.x == BM_OUTSIDE)
        return 0;
    const uint8_t *upper = BM_ROW(const uint8_t, mask, tap.y) + tap.x;
    const uint8_t *lower = upper + mask->stride;
    return bm_weigh_two(bm_weigh_two(!upper[0], !upper[1], tap.right),
                        bm_weigh_two(!lower[0], !lower[1], tap.right), tap.lower)
               ? 0
               : 255;
}

/* ---- DEPTH and POINTS: in doubles, rounded once. Unknown is always the same NaN. ---- */

#define BM_UNKNOWN __builtin_nanf("")

/* `known` is 1 or 0. Like bm_choose, this never becomes a branch. */
BM_SHARED_INLINE float bm_if_known(int known, float value)
{
    const float unknown = BM_UNKNOWN;
    int bits[2];
    __builtin_memcpy(&bits[0], &value, sizeof value);
    __builtin_memcpy(&bits[1], &unknown, sizeof unknown);
    bits[0] = bm_choose(known, bits[0], bits[1]);
    __builtin_memcpy(&value, &bits[0], sizeof value);
    return value;
}

/* Unknown at or beyond infinity, and outside the depths to keep. */
BM_SHARED_INLINE float bm_depth_of(const bm_reprojection *view, float disparity)
{
    const double shift = disparity + view->doffs;
    const float depth = (float)(view->focal * view->baseline / shift);
    return bm_if_known((shift > 1e-6) & (depth >= view->nearest) & (depth <= view->farthest),
                       depth);
}

typedef struct bm_point {
    float x, y, z;
} bm_point;

/* Unknown too where the pixel was not matched. */
BM_SHARED_INLINE bm_point bm_point_of(const bm_reprojection *view, int x, int y, float disparity,
                                      int state)
{
    const float z = bm_depth_of(view, disparity);
    const int known = (state == BMATCH_PIXEL_MATCHED) & (z >= 0);
    const bm_point point = {
        bm_if_known(known, (float)(view->origin + (x - view->cx) * z / view->focal)),
        bm_if_known(known, (float)((y - view->cy) * z / view->focal_y)), bm_if_known(known, z)};
    return point;
}

#endif
