/* The benchmark's rows for the CPU. Every form has all the context's threads. */
#include "bench/cpu/backend.h"

#include <math.h>
#include <stdio.h>

#include "base/clock.h"
#include "base/tiles.h"
#include "simd/builds.h"

BM_ISA_TABLES(bm_bench_kernel_table, bm_bench_kernels);

typedef struct cpu_row {
    int form, elements;
    bm_bench_kernel *kernel;
    int unroll;
    int tile; /* its side, in pixels */
} cpu_row;

typedef struct cpu_run {
    const bm_session *session;
    bm_bench_kernel *kernel;
    int side; /* of a tile, in winners */
} cpu_run;

static bm_vector naive_vector(const bm_bench_job *job, bm_area block)
{
    float least = INFINITY;
    bm_vector best = {0, 0};
    for (int dy = job->range.min; dy <= job->range.max; dy++) {
        for (int dx = job->range.min; dx <= job->range.max; dx++) {
            bm_vector v = {dx, dy};
            float cost = bm_naive_cost(job, block, v);
            if (cost < least || (cost == least && bm_precedes(v, best))) {
                least = cost;
                best = v;
            }
        }
    }
    return best;
}

static void naive(const bm_bench_job *job, bm_area tile)
{
    for (int y = tile.y; y < tile.y + tile.height; y++) {
        int32_t *winners = BM_ROW(int32_t, &job->winners, y);
        for (int x = tile.x; x < tile.x + tile.width; x++)
            winners[x] = job->kind == BMATCH_STEREO
                             ? bm_naive_disparity(job, x, y)
                             : bm_vector_code(naive_vector(job, bm_bench_block(job, x, y)));
    }
}

static void run_tile(void *data, int index, int worker)
{
    (void)worker;
    const cpu_run *run = data;
    const bm_bench_job *job = &run->session->job;
    int across = bm_divide_up(job->winners.width, run->side);
    bm_area tile = {.x = index % across * run->side, .y = index / across * run->side};
    tile.width = bm_min(run->side, job->winners.width - tile.x);
    tile.height = bm_min(run->side, job->winners.height - tile.y);
    run->kernel(job, tile);
}

static double run_once(void *data)
{
    cpu_run *run = data;
    const bmatch_plane *winners = &run->session->job.winners;
    int tiles = bm_divide_up(winners->width, run->side) * bm_divide_up(winners->height, run->side);
    double start = bm_now_ms();
    bm_run_tiles(run->session->context->resolved.threads, tiles, run_tile, run);
    return bm_now_ms() - start;
}

static void time_row(bm_session *session, const cpu_row *row)
{
    int pixels_per_winner = session->job.kind == BMATCH_STEREO ? 1 : session->job.size;
    cpu_run run = {session, row->kernel, bm_max(row->tile / pixels_per_winner, 1)};
    char variant[48] = "";
    int side = run.side * pixels_per_winner;
    if (row->form != BM_NAIVE)
        snprintf(variant, sizeof variant, "unroll %d, tile %dx%d", row->unroll, side, side);
    bm_prepare_frames(session, row->elements);
    bm_report_timing(session, BM_CPU, row->form, variant, bm_median_ms(run_once, &run), NAN);
}

bmatch_status bm_bench_cpu(bm_session *session)
{
    const bm_bench_kernel_table *kernels = bm_bench_kernels[session->context->resolved.isa];
    const cpu_row rows[] = {
        {BM_NAIVE, BM_FLOATS, naive, 1, 32},
        {BM_TILED_FLOAT, BM_FLOATS, kernels->tiled_float, 8, 64},
        {BM_HALF, BM_HALVES, kernels->half, 8, 64},
        {BM_UNPACKED, BM_BYTE_WORDS, kernels->unpacked, 8, 64},
        {BM_PACKED, BM_BYTE_WORDS, kernels->packed_8, 8, 64},
        {BM_PACKED, BM_BYTE_WORDS, kernels->packed_4, 4, 64},
        {BM_PACKED, BM_BYTE_WORDS, kernels->packed_1, 1, 64},
        {BM_PACKED, BM_BYTE_WORDS, kernels->packed_8, 8, 16},
        {BM_PACKED, BM_BYTE_WORDS, kernels->packed_8, 8, BM_BENCH_MAX_TILE},
    };
    for (int i = 0; i < BM_COUNT(rows); i++)
        if (rows[i].kernel)
            time_row(session, &rows[i]);

    const bmatch_plane images[] = {*session->images[0], *session->images[1]};
    double ms = 0;
    BM_TRY(bm_time_library(session, BM_CPU, images, &session->result, &ms));
    bm_report_library(session, BM_CPU, ms);
    return BMATCH_OK;
}
