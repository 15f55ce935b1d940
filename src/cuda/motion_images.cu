/* The motion stages with a thread for each pixel or run of pixels. Those that fill planes cover
 * the padding too, and take the frame from the grid's z. */
#include "cuda/device.h"
#include "cuda/motion_job.h"
#include "kernels/motion_pixels.h"

BM_KERNEL(motion_widen_range, BM_PLANE_THREADS, bm_gpu_sample_range, given)
{
    uint32_t least = UINT16_MAX;
    uint32_t most = 0;
    const uint16_t *row = BM_ROW(const uint16_t, &given.frame, grid_y());
    for (int x = thread_x(); x < given.frame.width && grid_y() < given.frame.height; x += WARP) {
        least = min_u32(least, row[x]);
        most = max_u32(most, row[x]);
    }
    least = warp_min(least);
    most = warp_max(most);
    if (thread_x() == 0) {
        atomic_min(&given.range->min, (int)least);
        atomic_max(&given.range->max, (int)most);
    }
}

/* A thread's first pixel in a padded plane, and the row of the plane itself that it repeats. */
struct padded_place {
    int x, y, source_y;
    bool inside;
};

BM_DEVICE padded_place find_place(const bmatch_plane &plane, int pad, int run)
{
    int x = grid_x() * run - bm_round_up(pad, run);
    int y = grid_y() - pad;
    return {x, y, bm_clamp(y, 0, plane.height - 1),
            x < plane.width + pad && y < plane.height + pad};
}

/* Stores RUN bytes, each pixel(x) of the nearest column of the plane. */
template <int RUN, typename PIXEL>
BM_DEVICE void store_run(const bmatch_plane &plane, padded_place at, PIXEL pixel)
{
    words<RUN / 4> run = {};
    BM_UNROLL
    for (int i = 0; i < RUN; i++)
        run.at[i / 4] |= (uint32_t)pixel(bm_clamp(at.x + i, 0, plane.width - 1)) << i % 4 * 8;
    store_words(BM_ROW(uint8_t, &plane, at.y) + at.x, run);
}

BM_KERNEL(motion_load, BM_PLANE_THREADS, bm_gpu_step, given)
{
    const bmatch_plane &from = given.job.frames[block_z()];
    const bmatch_plane &to = given.job.levels[0].luma[block_z()];
    const padded_place at = find_place(to, given.job.levels[0].luma_pad, BM_LOAD_RUN);
    const uint8_t *bytes = BM_ROW(const uint8_t, &from, at.source_y);
    const uint16_t *samples = BM_ROW(const uint16_t, &from, at.source_y);
    if (!at.inside)
        return;
    if (from.format == BMATCH_U16)
        store_run<BM_LOAD_RUN>(
            to, at, [&](int x) { return bm_narrow_sample(samples[x], given.job.depth); });
    else if (at.x < 0 || at.x + BM_LOAD_RUN > to.width || (uintptr_t)bytes % BM_LOAD_RUN)
        store_run<BM_LOAD_RUN>(to, at, [&](int x) { return bytes[x]; });
    else
        store_words(BM_ROW(uint8_t, &to, at.y) + at.x, load_words<BM_LOAD_RUN / 4>(bytes + at.x));
}

BM_DEVICE int shrink_pixel(const bmatch_plane &finer, int x, int y)
{
    int sum = 32;
    BM_UNROLL
    for (int i = -1; i <= 2; i++) {
        const uint8_t *from = BM_ROW(const uint8_t, &finer, 2 * y + i) + 2 * x;
        sum += (from[-1] + 3 * (from[0] + from[1]) + from[2]) * (i == 0 || i == 1 ? 3 : 1);
    }
    return sum >> 6;
}

BM_KERNEL(motion_shrink, BM_PLANE_THREADS, bm_gpu_step, given)
{
    const bm_level &level = given.job.levels[given.step.level];
    const bmatch_plane &finer = given.job.levels[given.step.level - 1].luma[block_z()];
    const bmatch_plane &to = level.luma[block_z()];
    const padded_place at = find_place(to, level.luma_pad, BM_FILTER_RUN);
    if (at.inside)
        store_run<BM_FILTER_RUN>(to, at,
                                 [&](int x) { return shrink_pixel(finer, x, at.source_y); });
}

BM_DEVICE int sobel_pixel(const uint8_t *own, ptrdiff_t stride)
{
    auto across = [](const uint8_t *at) { return at[1] - at[-1]; };
    return bm_sobel_byte(across(own - stride) + 2 * across(own) + across(own + stride));
}

BM_KERNEL(motion_sobel, BM_PLANE_THREADS, bm_gpu_step, given)
{
    const bmatch_plane &luma = given.job.levels[0].luma[block_z()];
    const bmatch_plane &to = given.job.features[block_z()];
    const padded_place at = find_place(to, given.job.levels[0].luma_pad, BM_FILTER_RUN);
    const uint8_t *row = BM_ROW(const uint8_t, &luma, at.source_y);
    if (at.inside)
        store_run<BM_FILTER_RUN>(to, at, [&](int x) { return sobel_pixel(row + x, luma.stride); });
}

BM_KERNEL(motion_texture, BM_PLANE_THREADS, bm_gpu_step, given)
{
    const bm_level &level = given.job.levels[given.step.level];
    const bmatch_plane &luma = level.luma[block_z()];
    const bmatch_plane &to = level.texture[block_z()];
    const padded_place at = find_place(to, level.texture_pad, 1);
    if (!at.inside)
        return;
    const uint8_t *own =
        BM_ROW(const uint8_t, &luma, at.source_y) + bm_clamp(at.x, 0, to.width - 1);
    uint32_t word = 0;
    BM_UNROLL
    for (int byte = 0; byte < 4; byte++) {
        bm_vector offset = bm_texture_offset(byte);
        word |= (uint32_t)bm_texture_byte(*own, own[offset.y * luma.stride + offset.x]) << 8 * byte;
    }
    BM_ROW(uint32_t, &to, at.y)[at.x] = word;
}

BM_KERNEL(motion_predict, BM_PLANE_THREADS, bm_gpu_step, given)
{
    const bm_motion_job *job = &given.job;
    const int x = grid_x();
    const int y = grid_y();
    if (x >= job->width || y >= job->height)
        return;
    int sample = bm_predict_sample(job, x, y, bm_block_vector(job, x, y));
    if (job->predicted.format == BMATCH_U8)
        BM_ROW(uint8_t, &job->predicted, y)[x] = (uint8_t)sample;
    else
        BM_ROW(uint16_t, &job->predicted, y)[x] = (uint16_t)sample;
}
