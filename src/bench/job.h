/* The job that the benchmark times, for host and device code alike: the plain minimum of the cost
 * of luma, in whole pixels. All forms but the naive one share their loops and differ in how they
 * hold and add up pixels. */
#ifndef BM_BENCH_JOB_H
#define BM_BENCH_JOB_H

#include "motion/rules.h"

enum bm_form { BM_NAIVE, BM_TILED_FLOAT, BM_HALF, BM_UNPACKED, BM_PACKED };

enum { BM_BENCH_MAX_WINDOW = 63, BM_BENCH_MAX_TILE = 128 };

typedef struct bm_bench_job {
    int kind; /* a bmatch_job */
    int cost;
    int size;       /* of the window or block */
    bm_range range; /* of the disparity, or of dx and dy */

    /* Padded, and in the form's own format: floats, halves, or the word that starts at a pixel. */
    bmatch_plane frames[2];
    /* An int32_t per pixel or block: the disparity, or bm_vector_code. */
    bmatch_plane winners;
} bm_bench_job;

BM_SHARED int32_t bm_vector_code(bm_vector v) { return v.y * 4 * BM_MAX_RADIUS + v.x; }

BM_SHARED bm_area bm_bench_block(const bm_bench_job *job, int column, int row)
{
    bm_area area = {column * job->size, row * job->size, 0, 0};
    area.width = bm_min(job->size, job->frames[0].width - area.x);
    area.height = bm_min(job->size, job->frames[0].height - area.y);
    return area;
}

/* ---- The naive float form ---- */

BM_SHARED float bm_naive_cost(const bm_bench_job *job, bm_area area, bm_vector v)
{
    float sum = 0;
    for (int y = area.y; y < area.y + area.height; y++) {
        const float *a = BM_ROW(const float, &job->frames[0], y);
        const float *b = BM_ROW(const float, &job->frames[1], y + v.y) + v.x;
        for (int x = area.x; x < area.x + area.width; x++) {
            float difference = a[x] - b[x];
            sum += job->cost == BM_SAD ? __builtin_fabsf(difference) : difference * difference;
        }
    }
    return sum;
}

BM_SHARED int bm_naive_disparity(const bm_bench_job *job, int x, int y)
{
    bm_area window = {x - job->size / 2, y - job->size / 2, job->size, job->size};
    float least = 0;
    int best = 0;
    for (int d = job->range.min; d <= job->range.max; d++) {
        float cost = bm_naive_cost(job, window, bm_vector_of(-d, 0));
        if (d == job->range.min || cost < least) {
            least = cost;
            best = d;
        }
    }
    return best;
}

/* ---- The CPU's other forms ---- */

/* `tile` counts winners, and is at most BM_BENCH_MAX_TILE high. */
typedef void bm_bench_kernel(const bm_bench_job *job, bm_area tile);

typedef struct bm_bench_kernel_table {
    bm_bench_kernel *tiled_float, *half, *unpacked; /* unrolled by 8; half may be NULL */
    bm_bench_kernel *packed_1, *packed_4, *packed_8;
} bm_bench_kernel_table;

#endif
