/* bmatch_bench: settles the job, and times it on each back end. */
#include "base/tiles.h"
#include "bench/cpu/backend.h"
#include "bench/cuda/backend.h"
#include "dispatch/isa.h"

enum {
    DEFAULT_WINDOW = 9,
    DEFAULT_MAX_DISPARITY = 63,
    DEFAULT_RADIUS = 16,
    OVERRUN = 32 /* pixels by which lanes and unrolled loops may pass the last candidate */
};

static void settle(int *option, int fallback)
{
    if (*option == BM_AUTO)
        *option = fallback;
}

/* Whatever the options say, the job is the one that every form can do. */
static bm_bench_job resolve_job(bm_options *options, bmatch_job kind)
{
    options->raw = true;
    options->prefilter = BM_LUMA;
    if (kind == BMATCH_MOTION) {
        options->search = BM_FULL;
        settle(&options->radius, DEFAULT_RADIUS);
        return (bm_bench_job){.kind = BMATCH_MOTION,
                              .cost = options->cost,
                              .size = options->block,
                              .range = {-options->radius, options->radius}};
    }
    options->method = BM_BLOCK;
    options->view = BM_LEFT;
    settle(&options->window, DEFAULT_WINDOW);
    if (options->range.min == BM_AUTO)
        options->range = (bm_range){0, DEFAULT_MAX_DISPARITY};
    return (bm_bench_job){.kind = BMATCH_STEREO,
                          .cost = options->cost,
                          .size = options->window,
                          .range = options->range};
}

static bmatch_status check_input(const bm_session *session)
{
    static const char *const names[] = {"the first image", "the second image"};
    bmatch_context *context = session->context;
    BM_TRY(bm_check_pair(context, session->images[0], session->images[1], names));
    for (int i = 0; i < 2; i++)
        if (session->images[i]->format != BMATCH_U8 || session->images[i]->memory != BMATCH_HOST)
            return bm_fail(context, BMATCH_ERROR_ARGUMENT,
                           "the benchmark needs 8-bit images in host memory; %s is not one",
                           names[i]);
    if (session->job.kind == BMATCH_STEREO && session->job.size > BM_BENCH_MAX_WINDOW)
        return bm_fail(context, BMATCH_ERROR_OPTION,
                       "the benchmark takes a window of at most %d, not %d", BM_BENCH_MAX_WINDOW,
                       session->job.size);
    return BMATCH_OK;
}

static void lay_out(void *data, bm_layout *layout)
{
    bm_session *session = data;
    bm_bench_job *job = &session->job;
    bool stereo = job->kind == BMATCH_STEREO;
    int width = session->images[0]->width;
    int height = session->images[0]->height;
    session->pad_x = bm_max(bm_abs(job->range.min), bm_abs(job->range.max)) + job->size + OVERRUN;
    session->pad_y = stereo ? job->size / 2 : job->range.max;
    for (int i = 0; i < 2; i++)
        job->frames[i] =
            bm_take_plane(layout, BMATCH_U32, width, height, session->pad_x, session->pad_y);
    int columns = stereo ? width : bm_divide_up(width, job->size);
    int rows = stereo ? height : bm_divide_up(height, job->size);
    job->winners = bm_take_plane(layout, BMATCH_U32, columns, rows, 0, 0);
    session->expected = bm_take_plane(layout, BMATCH_U32, columns, rows, 0, 0);
    session->result =
        bm_take_plane(layout, stereo ? BMATCH_F32 : BMATCH_F32X2, columns, rows, 0, 0);
}

static bmatch_status bench_cpu(bmatch_context *context, void *session)
{
    (void)context;
    return bm_bench_cpu(session);
}

static bmatch_status run_back_ends(bm_session *session)
{
    bmatch_context *context = session->context;
    int backend = context->options.backend;
    if (backend != BM_CUDA)
        BM_TRY(bm_lead_team(context, bench_cpu, session));
    if (backend == BM_CPU)
        return BMATCH_OK;
    bmatch_status status = bm_gpu_run(context, bm_bench_gpu, session);
    return backend == BM_AUTO && status == BMATCH_ERROR_UNAVAILABLE ? BMATCH_OK : status;
}

bmatch_status bmatch_bench(bmatch_context *context, bmatch_job job, const bmatch_plane *a,
                           const bmatch_plane *b, bmatch_timing_callback *report, void *user)
{
    if (!context)
        return BMATCH_ERROR_ARGUMENT;
    bm_begin_job(context);
    if ((job != BMATCH_STEREO && job != BMATCH_MOTION) || !report)
        return bm_fail(context, BMATCH_ERROR_ARGUMENT,
                       "the benchmark needs BMATCH_STEREO or BMATCH_MOTION, and a callback");
    bm_session session = {.context = context,
                          .images = {a, b},
                          .job = resolve_job(&context->resolved, job),
                          .report = report,
                          .user = user};
    BM_TRY(check_input(&session));
    BM_TRY(bm_resolve_isa(context));
    BM_TRY(bm_lay_out(context, &context->scratch[BM_SCRATCH_REFERENCE], lay_out, &session));
    context->figures[BMATCH_RANGE_MIN] = session.job.range.min;
    context->figures[BMATCH_RANGE_MAX] = session.job.range.max;
    return run_back_ends(&session);
}
