/* The benchmark's rows for the GPU, all with the data on the device. Kernels are timed by the
 * device, and the library's call by the host's clock. */
#include "bench/cuda/backend.h"

#include <stdio.h>

#include "bench/cuda/launch.h"
#include "bench/session.h"

typedef struct gpu_row {
    int form, unroll;
    int tile; /* in pixels: its height in stereo, its width in motion */
} gpu_row;

enum { ROWS = 9 };

static const gpu_row stereo_rows[ROWS] = {
    {BM_NAIVE, 0, 0},      {BM_TILED_FLOAT, 16, 32}, {BM_HALF, 16, 32},
    {BM_UNPACKED, 16, 32}, {BM_PACKED, 16, 32},      {BM_PACKED, 8, 32},
    {BM_PACKED, 2, 32},    {BM_PACKED, 16, 16},      {BM_PACKED, 16, 64}};

static const gpu_row motion_rows[ROWS] = {
    {BM_NAIVE, 0, 0},      {BM_TILED_FLOAT, 11, 64}, {BM_HALF, 11, 64},
    {BM_UNPACKED, 11, 64}, {BM_PACKED, 11, 64},      {BM_PACKED, 3, 64},
    {BM_PACKED, 13, 64},   {BM_PACKED, 11, 16},      {BM_PACKED, 11, 128}};

static const struct {
    const char *name;
    int elements, pixels_per_word;
} forms[] = {[BM_NAIVE] = {"naive", BM_FLOATS, 1},
             [BM_TILED_FLOAT] = {"float", BM_FLOATS, 1},
             [BM_HALF] = {"half", BM_HALF_PAIRS, 2},
             [BM_UNPACKED] = {"unpacked", BM_BYTE_WORDS, 4},
             [BM_PACKED] = {"packed", BM_BYTE_WORDS, 4}};

typedef struct gpu_run {
    bm_session *session;
    bm_gpu *gpu;
    bm_bench_gpu_job given;
    bmatch_plane images[2], result; /* for the library's call */
    bm_launch launch;
    char kernel[48], variant[48];
} gpu_run;

static void lay_out(void *data, bm_layout *layout)
{
    gpu_run *run = data;
    const bm_session *session = run->session;
    bm_bench_job *job = &run->given.job;
    for (int i = 0; i < 2; i++) {
        job->frames[i] = bm_take_plane(layout, BMATCH_U32, job->frames[i].width,
                                       job->frames[i].height, session->pad_x, session->pad_y);
        run->given.search.frames[i] = job->frames[i];
        run->images[i] = bm_gpu_take_mirror(layout, session->images[i]);
    }
    job->winners = bm_gpu_take_mirror(layout, &session->job.winners);
    run->given.least = bm_gpu_take_mirror(layout, &session->job.winners);
    run->result = bm_gpu_take_mirror(layout, &session->result);
}

static bmatch_plane with_padding(const bm_session *session, bmatch_plane plane)
{
    plane.data = BM_ROW(uint32_t, &plane, -session->pad_y) - session->pad_x;
    plane.width += 2 * session->pad_x;
    plane.height += 2 * session->pad_y;
    return plane;
}

static void upload(gpu_run *run, int elements)
{
    bm_session *session = run->session;
    bm_prepare_frames(session, elements);
    for (int i = 0; i < 2; i++) {
        bmatch_plane to = with_padding(session, run->given.job.frames[i]);
        bmatch_plane from = with_padding(session, session->job.frames[i]);
        bm_gpu_upload(run->gpu, &to, &from);
    }
    bm_gpu_upload(run->gpu, &run->given.job.winners, &session->job.winners);
}

static bm_launch plan_naive(const bm_bench_job *job)
{
    const bmatch_plane *winners = &job->winners;
    if (job->kind == BMATCH_MOTION)
        return (bm_launch){.blocks = {winners->width, winners->height},
                           .threads = {BM_NAIVE_THREADS, 1}};
    int rows = BM_NAIVE_THREADS / 32;
    return (bm_launch){
        .blocks = {bm_divide_up(winners->width, 32), bm_divide_up(winners->height, rows)},
        .threads = {32, rows}};
}

static bm_launch plan_stereo(bm_bench_gpu_job *given, const gpu_row *row)
{
    const bm_bench_job *job = &given->job;
    given->band_rows = row->tile / BM_STEREO_BANDS;
    given->left_pitch = BM_STEREO_TILE_WIDTH + job->size - 1;
    given->right_pitch = given->left_pitch + row->unroll - 1;
    return (bm_launch){.blocks = {bm_divide_up(job->winners.width, BM_STEREO_TILE_WIDTH),
                                  bm_divide_up(job->winners.height, row->tile)},
                       .threads = {32, BM_STEREO_BANDS},
                       .shared_bytes = 4 * (given->left_pitch + given->right_pitch) *
                                       (row->tile + job->size - 1)};
}

static void plan(gpu_run *run, const gpu_row *row)
{
    const bm_bench_job *job = &run->given.job;
    bm_exhaustive *search = &run->given.search;
    bool stereo = job->kind == BMATCH_STEREO;
    const char *module = stereo ? "bench_stereo" : "bench_motion";
    search->pixels_per_word = run->given.pixels_per_word = forms[row->form].pixels_per_word;
    if (row->form == BM_NAIVE) {
        run->launch = plan_naive(job);
        snprintf(run->kernel, sizeof run->kernel, "%s_naive", module);
    } else {
        run->launch = stereo ? plan_stereo(&run->given, row)
                             : bm_plan_exhaustive(run->gpu, search, row->unroll, row->tile);
        snprintf(run->kernel, sizeof run->kernel, "%s_%s_%d_%s", module, forms[row->form].name,
                 row->unroll, job->cost == BM_SAD ? "sad" : "ssd");
        snprintf(run->variant, sizeof run->variant, "unroll %d, tile %dx%d", row->unroll,
                 stereo ? BM_STEREO_TILE_WIDTH : search->blocks.value * job->size,
                 stereo ? row->tile : job->size);
    }
    run->launch.module = module;
    run->launch.kernel = run->kernel;
}

static double run_once(void *data)
{
    gpu_run *run = data;
    bm_gpu_start_timer(run->gpu);
    bm_gpu_launch(run->gpu, &run->launch, &run->given);
    double ms = bm_gpu_stop_timer(run->gpu);
    return bm_gpu_wait(run->gpu) == BMATCH_OK ? ms : -1;
}

/* A tile that this GPU has no room for is left out. */
static bmatch_status time_row(gpu_run *run, const gpu_row *row)
{
    const bm_gpu_traits *traits = bm_gpu_traits_of(run->gpu);
    plan(run, row);
    if (run->launch.shared_bytes > traits->shared_bytes)
        return BMATCH_OK;
    upload(run, forms[row->form].elements);
    int threads = run->launch.threads[0] * bm_max(run->launch.threads[1], 1);
    double resident = bm_gpu_resident_blocks(run->gpu, &run->launch) * threads;
    double ms = bm_median_ms(run_once, run);
    bm_gpu_download(run->gpu, &run->session->job.winners, &run->given.job.winners);
    BM_TRY(bm_gpu_wait(run->gpu));
    bm_report_timing(run->session, BM_CUDA, row->form, run->variant, ms,
                     resident / traits->threads_per_multiprocessor);
    return BMATCH_OK;
}

static bmatch_status time_library(gpu_run *run)
{
    bm_session *session = run->session;
    for (int i = 0; i < 2; i++)
        bm_gpu_upload(run->gpu, &run->images[i], session->images[i]);
    BM_TRY(bm_gpu_wait(run->gpu));
    double ms = 0;
    BM_TRY(bm_time_library(session, BM_CUDA, run->images, &run->result, &ms));
    bm_gpu_download(run->gpu, &session->result, &run->result);
    BM_TRY(bm_gpu_wait(run->gpu));
    bm_report_library(session, BM_CUDA, ms);
    return BMATCH_OK;
}

bmatch_status bm_bench_gpu(bmatch_context *context, bm_gpu *gpu, void *job)
{
    (void)context;
    bm_session *session = job;
    gpu_run run = {.session = session, .gpu = gpu, .given.job = session->job};
    run.given.search.block = session->job.size;
    run.given.search.radius = session->job.range.max;
    BM_TRY(bm_gpu_lay_out(gpu, BM_SCRATCH_REFERENCE, lay_out, &run));
    const gpu_row *rows = session->job.kind == BMATCH_STEREO ? stereo_rows : motion_rows;
    for (int i = 0; i < ROWS; i++)
        BM_TRY(time_row(&run, &rows[i]));
    return time_library(&run);
}
