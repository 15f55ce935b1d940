/* The benchmark's stereo kernels. A thread block stages a tile of both views in shared memory. A
 * thread keeps running sums down a band of it, for a few columns and UNROLL disparities. */
#include "bench/cuda/forms.h"
#include "bench/cuda/launch.h"

enum { COLUMNS = BM_THREAD_COLUMNS };

BM_KERNEL(bench_stereo_naive, BM_NAIVE_THREADS, bm_bench_gpu_job, given)
{
    const bm_bench_job &job = given.job;
    if (grid_x() < job.winners.width && grid_y() < job.winners.height)
        BM_ROW(int32_t, &job.winners, grid_y())
    [grid_x()] = bm_naive_disparity(&job, grid_x(), grid_y());
}

BM_DEVICE void stage_rows(uint32_t *to, const bmatch_plane &view, bm_area area)
{
    for (int y = thread_y(); y < area.height; y += BM_STEREO_BANDS) {
        const uint32_t *row =
            BM_ROW(const uint32_t, &view, bm_clamp(area.y + y, 0, view.height - 1));
        for (int x = thread_x(); x < area.width; x += WARP)
            to[y * area.width + x] = row[bm_clamp(area.x + x, -3, view.width - 1)];
    }
}

/* `right` is the word that the first column meets at the last disparity. */
template <typename FORM, int UNROLL>
BM_DEVICE void add_words(typename FORM::part (&parts)[COLUMNS][UNROLL], const uint32_t *left,
                         const uint32_t *right, uint32_t mask)
{
    BM_UNROLL
    for (int x = 0; x < COLUMNS; x++) {
        BM_UNROLL
        for (int d = 0; d < UNROLL; d++)
            parts[x][d] = FORM::add(left[x] & mask, right[x + UNROLL - 1 - d] & mask, parts[x][d]);
    }
}

/* Adds one row of each window to its sum, or with a `sign` of -1 takes it out. */
template <typename FORM, int UNROLL>
BM_DEVICE void add_row(typename FORM::sum (&sums)[COLUMNS][UNROLL], const bm_bench_gpu_job &given,
                       const uint32_t *left, const uint32_t *right, int sign)
{
    const int step = given.pixels_per_word;
    typename FORM::part parts[COLUMNS][UNROLL] = {};
    int x = 0;
    for (; x + step <= given.job.size; x += step)
        add_words<FORM>(parts, left + x, right + x, ~0U);
    if (x < given.job.size)
        add_words<FORM>(parts, left + x, right + x, first_bytes((given.job.size - x) * 4 / step));
    BM_UNROLL
    for (int i = 0; i < COLUMNS * UNROLL; i++) {
        typename FORM::sum line = FORM::end(parts[i / UNROLL][i % UNROLL], 0);
        sums[i / UNROLL][i % UNROLL] += sign > 0 ? line : -line;
    }
}

template <typename FORM, int UNROLL>
BM_DEVICE void keep_least(const typename FORM::sum (&sums)[UNROLL], const bm_bench_gpu_job &given,
                          int x, int y, int first)
{
    using sum = typename FORM::sum;
    sum least = sums[0];
    int best = 0;
    BM_UNROLL
    for (int d = 1; d < UNROLL; d++) {
        if (first + d <= given.job.range.max && sums[d] < least) {
            least = sums[d];
            best = d;
        }
    }
    sum *kept = BM_ROW(sum, &given.least, y) + x;
    if (first == given.job.range.min || least < *kept) {
        *kept = least;
        BM_ROW(int32_t, &given.job.winners, y)[x] = first + best;
    }
}

template <typename FORM, int UNROLL>
BM_DEVICE void sweep_band(const bm_bench_gpu_job &given, const uint32_t *left,
                          const uint32_t *right, int first)
{
    const int x = grid_x() * COLUMNS;
    const int top = grid_y() * given.band_rows;
    const int rows = bm_min(given.band_rows, given.least.height - top);
    const int apron = given.job.size - 1;
    const int left_pitch = given.left_pitch;
    const int right_pitch = given.right_pitch;
    typename FORM::sum sums[COLUMNS][UNROLL] = {};
    for (int y = -apron; y < rows; y++) {
        if (y > 0)
            add_row<FORM>(sums, given, left + (y - 1) * left_pitch, right + (y - 1) * right_pitch,
                          -1);
        add_row<FORM>(sums, given, left + (y + apron) * left_pitch,
                      right + (y + apron) * right_pitch, 1);
        BM_UNROLL
        for (int i = 0; i < COLUMNS; i++)
            if (y >= 0 && x + i < given.least.width)
                keep_least<FORM>(sums[i], given, x + i, top + y, first);
    }
}

template <typename FORM, int UNROLL> BM_DEVICE void match_tile(const bm_bench_gpu_job &given)
{
    const bm_bench_job &job = given.job;
    const int rows = BM_STEREO_BANDS * given.band_rows;
    const bm_area tile = {block_x() * BM_STEREO_TILE_WIDTH - job.size / 2,
                          block_y() * rows - job.size / 2, given.left_pitch, rows + job.size - 1};
    uint32_t *left = dynamic_shared<uint32_t>();
    uint32_t *right = left + tile.width * tile.height;
    const int x = thread_x() * COLUMNS;
    const int y = thread_y() * given.band_rows;
    stage_rows(left, job.frames[0], tile);
    for (int first = job.range.min; first <= job.range.max; first += UNROLL) {
        bm_area reach = {tile.x - first - UNROLL + 1, tile.y, given.right_pitch, tile.height};
        stage_rows(right, job.frames[1], reach);
        sync_block();
        sweep_band<FORM, UNROLL>(given, left + y * tile.width + x, right + y * reach.width + x,
                                 first);
        sync_block();
    }
}

#define KERNEL(name, form, unroll)                                                                 \
    BM_KERNEL(name, WARP *BM_STEREO_BANDS, bm_bench_gpu_job, given)                                \
    {                                                                                              \
        match_tile<form, unroll>(given);                                                           \
    }
BM_BENCH_KERNELS(KERNEL, stereo, float, 16)
BM_BENCH_KERNELS(KERNEL, stereo, half, 16)
BM_BENCH_KERNELS(KERNEL, stereo, unpacked, 16)
BM_BENCH_KERNELS(KERNEL, stereo, packed, 16)
BM_BENCH_KERNELS(KERNEL, stereo, packed, 8)
BM_BENCH_KERNELS(KERNEL, stereo, packed, 2)
