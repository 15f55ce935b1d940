#include <math.h>
#include <stdlib.h>

#include "base/plane.h"
#include "cli/commands.h"
#include "cli/csv.h"
#include "cli/json.h"
#include "cli/run/encode.h"
#include "cli/run/views.h"
#include "cli/run/warnings.h"
#include "io/writers.h"

/* The worker's canvases. FFmpeg's CSV has its blocks on B, so it needs the match from B to A. */
enum { VECTORS, COSTS, BACKWARD_VECTORS, BACKWARD_COSTS, FLOW, PREDICTED };

typedef struct needs {
    bool forward, backward, flow;
} needs;

static int number_of(const cli_worker *worker, const char *option)
{
    return (int)strtol(bmatch_get_option(worker->context, option), NULL, 10);
}

static needs needs_of(const cli_run *run, const cli_pair *pair)
{
    bool wheel = run->settings->preview_style == CLI_WHEEL;
    needs need = {.forward = run->scale.pending, .flow = run->scale.pending && wheel};
    for (int i = 0; i < pair->target_count; i++) {
        const cli_target *target = &pair->targets[i];
        cli_output_kind kind = target->output->kind;
        bool csv = target->format == IO_CSV;
        *(csv && run->settings->csv_style == CLI_FFMPEG_CSV ? &need.backward : &need.forward) =
            true;
        need.flow |= (kind == CLI_RESULT && !csv) || (kind == CLI_PREVIEW && wheel);
    }
    need.forward |= !need.backward;
    return need;
}

static bool has_data(const bmatch_plane *mask, int left, int top, int side)
{
    for (int y = top; y < bm_min(top + side, mask->height); y++)
        for (int x = left; x < bm_min(left + side, mask->width); x++)
            if (BM_ROW(const uint8_t, mask, y)[x])
                return true;
    return false;
}

/* The library's motion takes no masks, so vectors without data are made unknown afterwards. Each
 * stands for a square of this side. */
static void mask_vectors(const bmatch_plane *mask, int side, const bmatch_plane *vectors)
{
    for (int y = 0; mask && y < vectors->height; y++) {
        float *vector = BM_ROW(float, vectors, y);
        for (int x = 0; x < vectors->width; x++, vector += 2)
            if (!has_data(mask, x * side, y * side, side))
                vector[0] = vector[1] = NAN;
    }
}

static bool match_one_way(cli_worker *worker, cli_pair *pair, bool backward, bool dense)
{
    const bmatch_plane *from = &worker->views.images[backward].luma;
    int side = number_of(worker, "block");
    bmatch_plane costs = {.width = bm_divide_up(from->width, side),
                          .height = bm_divide_up(from->height, side),
                          .format = BMATCH_U32};
    bmatch_plane flow = {.width = from->width, .height = from->height, .format = BMATCH_F32X2};
    const bmatch_plane *planes[] = {from, &worker->views.images[!backward].luma,
                                    cli_prepare_canvas(worker, pair,
                                                       backward ? BACKWARD_VECTORS : VECTORS,
                                                       BMATCH_F32X2, costs.width, costs.height)};
    bool matched =
        planes[2] &&
        cli_attach_canvas(worker, pair, BMATCH_BLOCK_COSTS, true, backward ? BACKWARD_COSTS : COSTS,
                          costs) &&
        cli_attach_canvas(worker, pair, BMATCH_FLOW, dense, FLOW, flow) &&
        cli_attach_canvas(worker, pair, BMATCH_PREDICTED,
                          !backward && cli_pair_wants(pair, CLI_PREDICTED), PREDICTED, *from) &&
        cli_match(worker, pair, bmatch_motion, bmatch_verify_motion, planes);
    if (!matched)
        return false;
    mask_vectors(worker->views.masks[backward], side, planes[2]);
    if (dense)
        mask_vectors(worker->views.masks[backward], 1, &worker->canvases[FLOW].plane);
    return true;
}

/* Clips often begin at rest, so a sequence's scale is at least what suits its frames' size. */
static void choose_scale(const cli_worker *worker, const cli_pair *pair)
{
    enum { WIDTHS_PER_SCALE = 160 };
    cli_run *run = worker->run;
    int canvas = run->settings->preview_style == CLI_WHEEL ? FLOW : VECTORS;
    float scale = io_choose_motion_scale(&worker->canvases[canvas].plane);
    int least = run->inputs.batch ? bm_divide_up(pair->figures.width, WIDTHS_PER_SCALE) : 0;
    run->scale = (cli_preview_scale){.motion = fmaxf(scale, (float)least)};
}

static bool match_motion(cli_worker *worker, cli_pair *pair)
{
    needs need = needs_of(worker->run, pair);
    if (!cli_prepare_views(worker, pair))
        return false;
    if (need.backward && !match_one_way(worker, pair, true, false))
        return false;
    if (!need.forward)
        return true;
    io_clear_text(&pair->warnings); /* or they would come twice */
    if (!match_one_way(worker, pair, false, need.flow))
        return false;
    if (worker->run->scale.pending)
        choose_scale(worker, pair);
    return true;
}

static void write_csv(const cli_worker *worker, const cli_pair *pair, cli_target *target)
{
    int style = worker->run->settings->csv_style;
    bool backward = style == CLI_FFMPEG_CSV;
    cli_blocks blocks = {.vectors = worker->canvases[backward ? BACKWARD_VECTORS : VECTORS].plane,
                         .costs = worker->canvases[backward ? BACKWARD_COSTS : COSTS].plane,
                         .side = number_of(worker, "block"),
                         .width = pair->figures.width,
                         .height = pair->figures.height};
    blocks.steps = cli_value(worker->run->arguments, "raw") ? 1 : number_of(worker, "subpixel");
    io_append_string(&target->header, cli_csv_header(style));
    if (backward)
        cli_append_ffmpeg_rows(&blocks, pair->index + 2, &target->body);
    else
        cli_append_plain_rows(&blocks, pair->number, &target->body);
}

static bool draw_preview(cli_worker *worker, cli_pair *pair)
{
    float scale = worker->run->scale.motion;
    if (worker->run->settings->preview_style == CLI_WHEEL)
        return io_preview_wheel(&worker->canvases[FLOW].plane, scale, &worker->picture,
                                &pair->error);
    const io_image *a = &worker->views.images[CLI_FIRST];
    io_arrows arrows = {&a->luma, a->rgb, &worker->canvases[VECTORS].plane,
                        number_of(worker, "block"), scale};
    return io_preview_arrows(&arrows, &worker->picture, &pair->error);
}

static bool write_motion(cli_worker *worker, cli_pair *pair, cli_target *target)
{
    if (target->output->kind == CLI_PREVIEW)
        return draw_preview(worker, pair) &&
               cli_encode_picture(worker, pair, target, &worker->picture);
    if (target->output->kind == CLI_PREDICTED)
        return cli_encode_grey(worker, pair, target, &worker->canvases[PREDICTED].plane);
    if (target->format == IO_CSV) {
        write_csv(worker, pair, target);
        return true;
    }
    int64_t strays = 0;
    io_encoding encoding = {.format = target->format,
                            .half = worker->run->settings->half,
                            .strays = worker->run->inputs.batch ? &strays : NULL};
    bool written =
        io_write_flow(target->file, &encoding, &worker->canvases[FLOW].plane, &pair->error);
    cli_warn_of_strays(pair, target, strays);
    return written;
}

static void describe_camera(const bmatch_context *context, io_text *json)
{
    if (isnan(bmatch_get_figure(context, BMATCH_CAMERA_DX))) {
        cli_json_string(json, "camera_motion", NULL);
        return;
    }
    cli_json_open(json, "camera_motion", '{');
    cli_json_number(json, "dx", bmatch_get_figure(context, BMATCH_CAMERA_DX), 4);
    cli_json_number(json, "dy", bmatch_get_figure(context, BMATCH_CAMERA_DY), 4);
    cli_json_number(json, "angle", bmatch_get_figure(context, BMATCH_CAMERA_ANGLE), 5);
    cli_json_number(json, "scale", bmatch_get_figure(context, BMATCH_CAMERA_SCALE), 7);
    cli_json_number(json, "inliers", bmatch_get_figure(context, BMATCH_CAMERA_INLIERS), 4);
    cli_json_close(json, '}');
}

static void describe_motion(const cli_worker *worker, const cli_pair *pair, io_text *json)
{
    const bmatch_context *context = worker->context;
    cli_json_two(json, "global_motion", bmatch_get_figure(context, BMATCH_GLOBAL_DX),
                 bmatch_get_figure(context, BMATCH_GLOBAL_DY), 3);
    describe_camera(context, json);
    cli_json_number(json, "psnr", pair->figures.psnr, 3);
    cli_json_bool(json, "scene_cut", bmatch_get_figure(context, BMATCH_SCENE_CUT) > 0);
}

cli_exit cli_motion(const cli_arguments *arguments)
{
    static const cli_job job = {{"a", "b"}, "blocks", match_motion, write_motion, describe_motion};
    return cli_run_job(&job, arguments);
}
