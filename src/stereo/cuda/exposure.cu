/* EXPOSURE: a block takes sampled row block_x() of the view block_y(), with a thread for each
 * sample; the host adds the rows up. Where the brightest luma is needed, the block also reads every
 * BM_SAMPLE_ROWS-th row of the image, threads_y() of them at a time. */
#include "gpu/device.h"
#include "stereo/cuda/setup_launch.h"

enum { MOST_THREADS = BM_SAMPLE_COLUMNS * BM_BRIGHTEST_ROWS };

BM_KERNEL(stereo_exposure, MOST_THREADS, bm_gpu_exposure, job)
{
    BM_BLOCK_SHARED uint32_t sum, count, brightest;
    if (thread_in_block() == 0)
        sum = count = brightest = 0;
    sync_block();
    const bm_luma_source source = job.sources[block_y()];
    bm_contrast own = {0, 0, 0};
    if (thread_y() == 0)
        bm_sample_contrast(&source, thread_x(), block_x(), &own);
    if (bm_needs_luma_shift(job.prefilter, &source))
        for (int y = block_x() + BM_SAMPLE_ROWS * thread_y(); y < source.image.height;
             y += BM_SAMPLE_ROWS * threads_y())
            own.brightest = bm_max(own.brightest,
                                   bm_brightest_in_row(&source, y, thread_x(), BM_SAMPLE_COLUMNS));
    const uint32_t of_warp[3] = {warp_add((uint32_t)own.sum), warp_add((uint32_t)own.count),
                                 warp_max((uint32_t)own.brightest)};
    if (thread_x() % WARP == 0) {
        atomic_add(&sum, of_warp[0]);
        atomic_add(&count, of_warp[1]);
        atomic_max(&brightest, of_warp[2]);
    }
    sync_block();
    if (thread_in_block() == 0)
        job.results[block_y() * BM_SAMPLE_ROWS + block_x()] = {sum, count, (int)brightest};
}
