/* VARIETY: a block reads every BM_VARIETY_BLOCKS-th row, until it has found all three differences.
 * In most pairs the first row has them. */
#include "stereo/cuda/pixels.h"
#include "stereo/cuda/setup_launch.h"

BM_DEVICE int sample_at(const bmatch_plane &image, int x, int y)
{
    return image.format == BMATCH_U8 ? BM_ROW(const uint8_t, &image, y)[x]
                                     : BM_ROW(const uint16_t, &image, y)[x];
}

BM_DEVICE uint32_t variety_at(const bm_gpu_variety &job, int x, int y)
{
    const bool differ = x < job.luma[0].width && y < job.luma[0].height &&
                        pixel<uint16_t>(job.luma[0], x, y) != pixel<uint16_t>(job.luma[1], x, y);
    const auto varies = [&](const bmatch_plane &image) {
        return sample_at(image, x, y) != sample_at(image, 0, 0);
    };
    return (differ ? BM_VIEWS_DIFFER : 0) | (varies(job.images[0]) ? BM_FIRST_VARIES : 0) |
           (varies(job.images[1]) ? BM_SECOND_VARIES : 0);
}

BM_KERNEL(stereo_variety, BM_VARIETY_THREADS, bm_gpu_variety, job)
{
    BM_BLOCK_SHARED uint32_t of_block;
    if (thread_x() == 0)
        of_block = 0;
    uint32_t found = 0;
    for (int y = block_x(); y < job.images[0].height && found != BM_FULL_VARIETY;
         y += BM_VARIETY_BLOCKS) {
        uint32_t own = 0;
        BM_UNROLL_BY(4)
        for (int x = thread_x(); x < job.images[0].width; x += BM_VARIETY_THREADS)
            own |= variety_at(job, x, y);
        uint32_t of_warp = 0;
        for (uint32_t bit = 1; bit < BM_FULL_VARIETY; bit *= 2)
            of_warp |= warp_any(own & bit) ? bit : 0;
        sync_block();
        if (thread_x() % WARP == 0)
            atomic_or(&of_block, of_warp);
        sync_block();
        found = of_block;
    }
    if (thread_x() == 0)
        job.results[block_x()] = found;
}
