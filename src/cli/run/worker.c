#include "cli/run/worker.h"

#include <math.h>
#include <stdlib.h>

#include "base/clock.h"
#include "base/plane.h"
#include "cli/progress.h"
#include "cli/run/encode.h"
#include "cli/run/warnings.h"
#include "io/threads.h"

cli_exit cli_start_worker(cli_worker *worker, cli_run *run, int threads, int64_t pairs)
{
    cli_exit status =
        worker->context ? CLI_DONE : cli_create_context(run->arguments, &worker->context);
    if (status)
        return status;
    worker->run = run;
    worker->threads = threads;
    char count[CLI_WORD_SIZE];
    snprintf(count, sizeof count, "%d", threads);
    if (bmatch_set_option(worker->context, "threads", count) != BMATCH_OK)
        return cli_fail("%s", bmatch_message(worker->context));
    bmatch_set_rig(worker->context, run->rig);
    bmatch_expect_pairs(worker->context, pairs);
    return CLI_DONE;
}

void cli_free_worker(cli_worker *worker)
{
    bmatch_destroy(worker->context);
    for (int i = 0; i < 2; i++) {
        io_free_text(&worker->views.split_colours[i]);
        io_free_image(&worker->views.scaled[i].image);
        io_free_image(&worker->views.scaled[i].mask);
    }
    for (int i = 0; i < CLI_CANVAS_COUNT; i++)
        free(worker->canvases[i].plane.data);
    io_free_text(&worker->gpu_warning);
    io_free_picture(&worker->picture);
    cli_free_cloud(&worker->cloud);
}

typedef struct side_load {
    cli_frame *frame;
    int threads;
} side_load;

static void *load_beside(void *argument)
{
    const side_load *load = argument;
    io_allow_threads(load->threads);
    cli_load_frame(load->frame);
    return NULL;
}

/* The second image comes first: in a chain, another worker is already decoding the first. */
static bool load_frames(const cli_worker *worker, cli_pair *pair)
{
    cli_frame *const *frames = pair->frames;
    pthread_t helper;
    side_load first = {frames[CLI_FIRST], worker->threads / 2};
    bool helped = worker->threads > 1 && frames[CLI_SECOND] && !pair->from_video &&
                  pthread_create(&helper, NULL, load_beside, &first) == 0;
    io_allow_threads(worker->threads - (helped ? first.threads : 0));
    for (int track = CLI_SECOND; track < CLI_TRACK_COUNT; track++)
        cli_load_frame(frames[track]);
    if (helped)
        pthread_join(helper, NULL);
    io_allow_threads(worker->threads);
    cli_load_frame(frames[CLI_FIRST]);
    for (int track = 0; track < CLI_TRACK_COUNT; track++) {
        if (frames[track] && frames[track]->failed) {
            pair->error = frames[track]->error;
            pair->fatal = frames[track]->sequence->kind == IO_STILL;
            return false;
        }
    }
    return true;
}

static bool check_sizes(cli_pair *pair)
{
    if (!pair->frames[CLI_SECOND])
        return true;
    const bmatch_plane *first = &pair->frames[CLI_FIRST]->image.luma;
    const bmatch_plane *second = &pair->frames[CLI_SECOND]->image.luma;
    return (first->width == second->width && first->height == second->height) ||
           io_fail(&pair->error, NULL,
                   "%s is %dx%d but %s is %dx%d; crop or scale them to the same size",
                   pair->names[0], first->width, first->height, pair->names[1], second->width,
                   second->height);
}

static bool read_match_and_write(cli_worker *worker, cli_pair *pair)
{
    double start = bm_now_ms();
    if (!load_frames(worker, pair) || !check_sizes(pair))
        return false;
    pair->read_ms += bm_now_ms() - start;
    cli_set_activity("matching");
    pair->matched = cli_open_targets(pair) && worker->run->job->match(worker, pair);
    cli_warn_of_gpu(worker, pair);
    cli_set_activity("writing");
    return pair->matched && cli_encode_targets(worker, pair);
}

void cli_work_on(cli_worker *worker, cli_pair *pair)
{
    if (!pair->failure && !read_match_and_write(worker, pair))
        cli_fail_pair(pair);
}

const bmatch_plane *cli_prepare_canvas(cli_worker *worker, cli_pair *pair, int canvas, int format,
                                       int width, int height)
{
    cli_canvas *own = &worker->canvases[canvas];
    size_t stride = (size_t)width * (size_t)bm_pixel_size(format), size = stride * (size_t)height;
    void *data = own->plane.data;
    if (size > own->capacity) {
        free(data);
        if (posix_memalign(&data, BM_ALIGNMENT, size) != 0)
            data = NULL;
        own->capacity = data ? size : 0;
    }
    own->plane = (bmatch_plane){data, (ptrdiff_t)stride, width, height, format, BMATCH_HOST};
    if (!data)
        io_fail_memory(&pair->error, pair->names[0]);
    return data ? &own->plane : NULL;
}

bool cli_attach_canvas(cli_worker *worker, cli_pair *pair, bmatch_extra extra, bool wanted,
                       int canvas, bmatch_plane shape)
{
    const bmatch_plane *plane =
        wanted ? cli_prepare_canvas(worker, pair, canvas, shape.format, shape.width, shape.height)
               : NULL;
    return (plane || !wanted) &&
           cli_check_status(worker, pair, bmatch_attach(worker->context, extra, plane));
}

bool cli_check_status(const cli_worker *worker, cli_pair *pair, bmatch_status status)
{
    if (status == BMATCH_OK)
        return true;
    pair->failure = cli_exit_for(status);
    pair->fatal = status != BMATCH_ERROR_ARGUMENT && status != BMATCH_ERROR_MEMORY;
    return io_fail(&pair->error, pair->fatal ? NULL : pair->names[0], "%s",
                   bmatch_message(worker->context));
}

/* An exact prediction counts as this many dB. */
#define BEST_PSNR 100.0

static void note_match(bmatch_context *context, const bmatch_plane *image, cli_pair *pair)
{
    cli_figures *figures = &pair->figures;
    figures->width = figures->rig ? figures->rig->width : image->width;
    figures->height = figures->rig ? figures->rig->height : image->height;
    figures->range_min = bmatch_get_figure(context, BMATCH_RANGE_MIN);
    figures->range_max = bmatch_get_figure(context, BMATCH_RANGE_MAX);
    figures->matched_share = bmatch_get_figure(context, BMATCH_MATCHED_SHARE);
    double psnr = bmatch_get_figure(context, BMATCH_PSNR);
    figures->psnr = psnr > BEST_PSNR ? BEST_PSNR : psnr;
    snprintf(figures->backend, CLI_WORD_SIZE, "%s", bmatch_get_option(context, "backend"));
    snprintf(figures->isa, CLI_WORD_SIZE, "%s", bmatch_get_option(context, "isa"));
    pair->match_ms += bmatch_get_figure(context, BMATCH_MATCH_MS);
}

bool cli_match(cli_worker *worker, cli_pair *pair, cli_matcher *match, cli_matcher *verify,
               const bmatch_plane *const planes[3])
{
    bmatch_context *context = worker->context;
    if (!cli_check_status(worker, pair, match(context, planes[0], planes[1], planes[2])))
        return false;
    note_match(context, planes[0], pair);
    cli_note_warnings(worker, pair);
    if (!worker->run->settings->verify || pair->rehearsal)
        return true;
    cli_set_activity("verifying on the float path");
    if (!cli_check_status(worker, pair, verify(context, planes[0], planes[1], planes[2])))
        return false;
    cli_verdict *verdict = &pair->verdict;
    verdict->compared += (int64_t)bmatch_get_figure(context, BMATCH_VERIFY_COMPARED);
    double dense_pixels = bmatch_get_figure(context, BMATCH_VERIFY_PIXELS);
    verdict->dense_pixels += isnan(dense_pixels) ? 0 : (int64_t)dense_pixels;
    verdict->differences += (int64_t)bmatch_get_figure(context, BMATCH_VERIFY_DIFFERENCES);
    verdict->float_ms += bmatch_get_figure(context, BMATCH_VERIFY_MS);
    verdict->cost_ratio = bmatch_get_figure(context, BMATCH_VERIFY_COST_RATIO);
    verdict->radius = bmatch_get_figure(context, BMATCH_VERIFY_RADIUS);
    return true;
}
