#include <math.h>
#include <stdlib.h>

#include "base/plane.h"
#include "cli/commands.h"
#include "cli/csv.h"
#include "cli/json.h"
#include "cli/no_data.h"
#include "cli/run/encode.h"
#include "cli/run/views.h"
#include "cli/run/warnings.h"
#include "io/writers.h"

/* The worker's canvases. FFmpeg's CSV has its blocks on B, so it needs the match from B to A. */
enum { VECTORS, COSTS, BACKWARD_VECTORS, BACKWARD_COSTS, FLOW, BACKWARD_FLOW, STATUS, PREDICTED };

/* One call of the library, and the planes that it writes beside the blocks. */
typedef struct match_plan {
    bool needed;
    bool exchanged; /* from B to A */
    bool flow, opposite_flow, status, predicted;
} match_plan;

static int number_of(const cli_worker *worker, const char *option)
{
    return (int)strtol(bmatch_get_option(worker->context, option), NULL, 10);
}

static void plan_matches(const cli_run *run, const cli_pair *pair, match_plan *forward,
                         match_plan *backward)
{
    bool wheel = run->settings->preview_style == CLI_WHEEL;
    *forward = (match_plan){.needed = run->scale.pending,
                            .flow = run->scale.pending && wheel,
                            .status = cli_pair_wants(pair, CLI_STATUS),
                            .predicted = cli_pair_wants(pair, CLI_PREDICTED)};
    *backward = (match_plan){.exchanged = true, .flow = cli_pair_wants(pair, CLI_BACKWARD)};
    for (int i = 0; i < pair->target_count; i++) {
        cli_output_kind kind = pair->targets[i].output->kind;
        bool csv = pair->targets[i].format == IO_CSV;
        if (csv && run->settings->csv_style == CLI_FFMPEG_CSV)
            backward->needed = true;
        else if (kind != CLI_BACKWARD)
            forward->needed = true;
        forward->flow |=
            (kind == CLI_RESULT && !csv) || (kind == CLI_PREVIEW && wheel) || kind == CLI_STATUS;
    }
    /* The library's backward flow is a second match, so one from B to A gives it where it can. */
    backward->needed |= backward->flow && !forward->needed;
    forward->opposite_flow = backward->flow && !backward->needed;
    forward->needed |= !backward->needed;
}

static bool attach_planes(cli_worker *worker, cli_pair *pair, match_plan plan,
                          const bmatch_plane *from, const bmatch_plane *vectors)
{
    bmatch_plane costs = *vectors, flow = *from, status = *from;
    costs.format = BMATCH_U32;
    flow.format = BMATCH_F32X2;
    status.format = BMATCH_U8;
    return cli_attach_canvas(worker, pair, BMATCH_BLOCK_COSTS, true,
                             plan.exchanged ? BACKWARD_COSTS : COSTS, costs) &&
           cli_attach_canvas(worker, pair, BMATCH_FLOW, plan.flow,
                             plan.exchanged ? BACKWARD_FLOW : FLOW, flow) &&
           cli_attach_canvas(worker, pair, BMATCH_BACKWARD_FLOW, plan.opposite_flow, BACKWARD_FLOW,
                             flow) &&
           cli_attach_canvas(worker, pair, BMATCH_FLOW_STATUS, plan.status, STATUS, status) &&
           cli_attach_canvas(worker, pair, BMATCH_PREDICTED, plan.predicted, PREDICTED, *from);
}

static bool match_one_way(cli_worker *worker, cli_pair *pair, match_plan plan)
{
    const bmatch_plane *from = &worker->views.images[plan.exchanged].luma;
    int side = number_of(worker, "block");
    const bmatch_plane *vectors =
        cli_prepare_canvas(worker, pair, plan.exchanged ? BACKWARD_VECTORS : VECTORS, BMATCH_F32X2,
                           bm_divide_up(from->width, side), bm_divide_up(from->height, side));
    const bmatch_plane *planes[] = {from, &worker->views.images[!plan.exchanged].luma, vectors};
    if (!vectors || !attach_planes(worker, pair, plan, from, vectors) ||
        !cli_match(worker, pair, bmatch_motion, bmatch_verify_motion, planes))
        return false;
    cli_mask_vectors(worker->views.masks[plan.exchanged], side, vectors);
    return true;
}

/* Only after the matches: --verify must see the planes as the library wrote them. */
static void mask_dense_planes(const cli_worker *worker, match_plan forward, match_plan backward)
{
    const bmatch_plane *const *masks = worker->views.masks;
    const cli_canvas *canvases = worker->canvases;
    if (forward.status)
        cli_mask_status(masks, &canvases[FLOW].plane, &canvases[STATUS].plane);
    if (forward.flow)
        cli_mask_vectors(masks[CLI_FIRST], 1, &canvases[FLOW].plane);
    if (backward.flow)
        cli_mask_vectors(masks[CLI_SECOND], 1, &canvases[BACKWARD_FLOW].plane);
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
    match_plan forward, backward;
    plan_matches(worker->run, pair, &forward, &backward);
    if (!cli_prepare_views(worker, pair))
        return false;
    if (backward.needed && !match_one_way(worker, pair, backward))
        return false;
    if (forward.needed) {
        io_clear_text(&pair->warnings); /* or they would come twice */
        if (!match_one_way(worker, pair, forward))
            return false;
    }
    mask_dense_planes(worker, forward, backward);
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
    if (target->output->kind == CLI_STATUS)
        return cli_encode_grey(worker, pair, target, &worker->canvases[STATUS].plane);
    if (target->format == IO_CSV) {
        write_csv(worker, pair, target);
        return true;
    }
    int64_t strays = 0;
    io_encoding encoding = {.format = target->format,
                            .half = worker->run->settings->half,
                            .strays = worker->run->inputs.batch ? &strays : NULL};
    int canvas = target->output->kind == CLI_BACKWARD ? BACKWARD_FLOW : FLOW;
    bool written =
        io_write_flow(target->file, &encoding, &worker->canvases[canvas].plane, &pair->error);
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
