/* Reading and writing a level's pixels. */
#ifndef BM_STEREO_CUDA_PIXELS_H
#define BM_STEREO_CUDA_PIXELS_H

#include "gpu/words.h"
#include "stereo/cuda/launch.h"

/* For SGM, in the features of a pixel that is not usable. */
constexpr uint32_t UNUSABLE_BIT = 0x80000000;

/* Of a plane from bm_take_plane, in which 32 bits index every pixel. A caller's needs BM_ROW. */
template <typename T> BM_DEVICE T &pixel(const bmatch_plane &plane, int x, int y)
{
    const uint32_t pitch = (uint32_t)plane.stride / (uint32_t)sizeof(T);
    return static_cast<T *>(plane.data)[(uint32_t)y * pitch + (uint32_t)x];
}

template <typename T> BM_DEVICE T nearest_pixel(const bmatch_plane &plane, int x, int y)
{
    return pixel<T>(plane, bm_clamp(x, 0, plane.width - 1), bm_clamp(y, 0, plane.height - 1));
}

BM_DEVICE bool is_masked(const bm_view_planes &view, int x, int y)
{
    return view.source.masked && pixel<uint8_t>(view.usable, x, y) == BM_MASKED;
}

BM_DEVICE uint32_t in_both_halves(int value) { return (uint32_t)value * 0x10001; }

/* The low bytes of four words. */
BM_DEVICE uint32_t low_bytes(uint32_t a, uint32_t b, uint32_t c, uint32_t d)
{
    return prmt(prmt(a, b, 0x40), prmt(c, d, 0x40), 0x5410);
}

BM_DEVICE int lowest_bit(uint32_t bits) { return count_bits(~bits & (bits - 1)); }

BM_DEVICE uint32_t feature_distance(int cost, uint32_t a, uint32_t b)
{
    return cost == BM_SAD ? packed_form<BM_SAD>::add(a, b, 0) : packed_form<BM_SSD>::add(a, b, 0);
}

/* SGM's cost of one pixel against another, or `unusable` if either is. */
BM_DEVICE uint32_t pixel_cost(const bm_stereo_settings &settings, uint32_t own, uint32_t other,
                              uint32_t unusable)
{
    uint32_t cost = feature_distance(settings.cost, own, other);
    cost = settings.cost == BM_SSD ? (cost + 2) / 4 : cost << (settings.prefilter == BM_SOBEL);
    return (own | other) & UNUSABLE_BIT ? unusable : min_u32(cost, BM_PIXEL_COST_CAP);
}

/* The sub-pixel step, in the units of the level's map. */
BM_DEVICE int subpixel_step(const bm_stereo_level &level, int asymmetry, int slope, int least_slope)
{
    uint32_t quotient = ((uint32_t)bm_abs(asymmetry) << BM_MAX_FRACTION_BITS) /
                        (uint32_t)bm_max(slope, least_slope);
    int step = bm_min((int)(quotient + 1) / 2, bm_longest_step(&level)) >>
               (BM_MAX_FRACTION_BITS - level.matched.fraction_bits);
    return asymmetry < 0 ? -step : step;
}

BM_DEVICE void write_match(const bm_stereo_level &level, int x, int y, int value, int cost,
                           int margin)
{
    pixel<int16_t>(level.matched.values, x, y) = (int16_t)value;
    pixel<uint8_t>(level.cost, x, y) = (uint8_t)bm_min(cost, 255);
    pixel<uint8_t>(level.margin, x, y) = (uint8_t)bm_min(margin, 255);
}

/* Adds the `part` of each of a block's BM_PIXEL_THREADS by one atomic. `by_warp` is shared memory.
 */
BM_DEVICE void add_from_block(uint32_t *total, uint32_t part,
                              uint32_t (&by_warp)[BM_PIXEL_THREADS / WARP])
{
    part = warp_add(part);
    if (thread_in_block() % WARP == 0)
        by_warp[thread_in_block() / WARP] = part;
    sync_block();
    if (thread_in_block() != 0)
        return;
    for (int i = 1; i < BM_PIXEL_THREADS / WARP; i++)
        part += by_warp[i];
    atomic_add(total, part);
}

#endif
