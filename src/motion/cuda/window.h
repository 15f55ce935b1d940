/* A block's cost: dp4a(vabsdiff4(a, b), 1 or the same differences), over its words.
 *
 * A warp takes a block: its lanes share the words of each cost, and all make the same decisions.
 * Sums have 32 bits, and no block costs 2^28. */
#ifndef BM_MOTION_CUDA_WINDOW_H
#define BM_MOTION_CUDA_WINDOW_H

#include "motion/cuda/launch.h"
#include "motion/cuda/samples.h"

struct bm_window {
    bmatch_plane a, b;
    bm_area area;
    int cost;
    bm_exposure exposure;
};

/* Calls visit(A's word, B's word, mask of the bytes inside) for this lane's share of a window. */
template <typename VISIT>
BM_DEVICE void each_word(const bm_window &window, bm_vector v, VISIT visit)
{
    const bm_area area = window.area;
    const bm_position at = bm_displace(&window.b, area, v);
    const int bytes = area.width * (window.a.format == BMATCH_U8 ? 1 : 4);
    const int across_bits = bm_min(32 - leading_zeros((uint32_t)(bytes - 1) / 4), 5);
    for (int byte = 4 * (thread_x() & ((1 << across_bits) - 1)); byte < bytes; byte += 4 * WARP) {
        const uint32_t mask = first_bytes(bytes - byte);
        for (int y = thread_x() >> across_bits; y < area.height; y += WARP >> across_bits)
            visit(sample_bytes(window.a, whole_pixel(area.x, area.y), byte, y),
                  sample_bytes(window.b, at, byte, y), mask);
    }
}

BM_DEVICE uint32_t compensate(uint32_t word, bm_exposure exposure)
{
    uint32_t result = 0;
    BM_UNROLL
    for (int shift = 0; shift < 32; shift += 8)
        result |= (uint32_t)bm_compensate(word >> shift & 255, exposure) << shift;
    return result;
}

BM_DEVICE uint32_t bm_window_cost(const bm_window *window, bm_vector v)
{
    uint32_t sum = 0;
    each_word(*window, v, [&](uint32_t a, uint32_t b, uint32_t mask) {
        uint32_t own = bm_is_same_exposure(window->exposure) ? a : compensate(a, window->exposure);
        uint32_t differences = vabsdiff4(own, b) & mask;
        sum = dp4a(differences, window->cost == BM_SAD ? 0x01010101 : differences, sum);
    });
    return warp_add(sum);
}

BM_DEVICE bm_diamond bm_window_diamond(const bm_window *window, bm_vector v)
{
    auto beside = [&](int x, int y) {
        return bm_window_cost(window, {v.x + x * BM_PIXEL, v.y + y * BM_PIXEL});
    };
    return {beside(-1, 0), beside(1, 0), beside(0, -1), beside(0, 1)};
}

BM_DEVICE void bm_window_compensate(bm_window *window, bm_exposure exposure)
{
    window->exposure = exposure;
}

BM_DEVICE bm_block_sums bm_window_sums(const bm_window *window, bm_vector v)
{
    bm_block_sums sums = {};
    each_word(*window, v, [&](uint32_t a, uint32_t b, uint32_t mask) {
        a &= mask;
        b &= mask;
        sums.luma = vabsdiff4_add(a, 0, sums.luma);
        sums.predicted = vabsdiff4_add(b, 0, sums.predicted);
        sums.squared_luma = dp4a(a, a, sums.squared_luma);
        sums.squared_predicted = dp4a(b, b, sums.squared_predicted);
        sums.squared_error = packed_form<BM_SSD>::add(a, b, sums.squared_error);
        sums.absolute_error = vabsdiff4_add(a, b, sums.absolute_error);
    });
    return {warp_add(sums.luma),          warp_add(sums.predicted),
            warp_add(sums.squared_luma),  warp_add(sums.squared_predicted),
            warp_add(sums.squared_error), warp_add(sums.absolute_error)};
}

BM_DEVICE void bm_window_open(bm_window *window, const bmatch_plane *frames, bm_area area, int cost)
{
    *window = {frames[0], frames[1], area, cost, bm_same_exposure()};
}

#define BM_MEASURING BM_DEVICE
#include "motion/block_rules.h"

BM_DEVICE int block_column() { return block_x() * BM_WINDOW_WARPS + thread_y(); }

BM_DEVICE bm_window open_window(const bm_motion_job *job, const bmatch_plane (&frames)[2])
{
    return {frames[0], frames[1], bm_block_area(job, block_column(), block_y()), job->cost,
            bm_same_exposure()};
}

#endif
