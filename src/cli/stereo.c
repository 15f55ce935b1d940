#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/arithmetic.h"
#include "base/clock.h"
#include "cli/commands.h"
#include "cli/json.h"
#include "cli/run/encode.h"
#include "cli/run/views.h"
#include "cli/run/warnings.h"
#include "io/writers.h"

/* The worker's canvases. The last two are rectified, and each is followed by the right view's. */
enum { DISPARITY, CONFIDENCE, STATES, DEPTH, POINTS, GREY, LUMA, COLOURS = LUMA + 2 };

static const bmatch_plane *plane_of(const cli_worker *worker, int canvas)
{
    return &worker->canvases[canvas].plane;
}

/* Those of the rig, if there is one, or else the views'. */
static bmatch_plane shape_of_outputs(const cli_worker *worker, const cli_pair *pair, int format)
{
    const bmatch_geometry *rig = pair->figures.rig;
    const bmatch_plane *view = &worker->views.images[BMATCH_LEFT].luma;
    return (bmatch_plane){.width = rig ? rig->width : view->width,
                          .height = rig ? rig->height : view->height,
                          .format = format};
}

static bool attach_extras(cli_worker *worker, cli_pair *pair)
{
    static const struct {
        cli_output_kind output;
        bmatch_extra extra;
        int canvas, format;
    } extras[] = {{CLI_CONFIDENCE, BMATCH_CONFIDENCE, CONFIDENCE, BMATCH_U8},
                  {CLI_STATUS, BMATCH_PIXEL_STATE, STATES, BMATCH_U8},
                  {CLI_DEPTH, BMATCH_DEPTH, DEPTH, BMATCH_F32},
                  {CLI_CLOUD, BMATCH_POINTS, POINTS, BMATCH_F32X3}};
    for (int i = 0; i < BM_COUNT(extras); i++)
        if (!cli_attach_canvas(worker, pair, extras[i].extra,
                               cli_pair_wants(pair, extras[i].output), extras[i].canvas,
                               shape_of_outputs(worker, pair, extras[i].format)))
            return false;
    const bmatch_plane *const *masks = worker->views.masks;
    return cli_check_status(worker, pair,
                            bmatch_attach(worker->context, BMATCH_LEFT_MASK, masks[0])) &&
           cli_check_status(worker, pair,
                            bmatch_attach(worker->context, BMATCH_RIGHT_MASK, masks[1]));
}

static const bmatch_plane *prepare_output(cli_worker *worker, cli_pair *pair, int canvas,
                                          int format)
{
    const bmatch_plane shape = shape_of_outputs(worker, pair, format);
    return cli_prepare_canvas(worker, pair, canvas, format, shape.width, shape.height);
}

static bool rectify(cli_worker *worker, cli_pair *pair, bmatch_side side, int canvas,
                    bmatch_plane *plane)
{
    const bmatch_plane *rectified = prepare_output(worker, pair, canvas + (int)side, plane->format);
    if (!rectified ||
        !cli_check_status(worker, pair, bmatch_rectify(worker->context, side, plane, rectified)))
        return false;
    *plane = *rectified;
    return true;
}

/* A view as it was matched. A decoder's luma is not always that of its colours, so both are
 * rectified. The result owns nothing. */
static bool rectified_view(cli_worker *worker, cli_pair *pair, bmatch_side side, io_image *view)
{
    *view = worker->views.images[side];
    if (!pair->figures.rig || !pair->figures.rig->rectifies)
        return true;
    const int width = view->luma.width;
    bmatch_plane colours = {view->rgb,         3 * width,  width,
                            view->luma.height, BMATCH_RGB, BMATCH_HOST};
    if (view->rgb && !rectify(worker, pair, side, COLOURS, &colours))
        return false;
    view->rgb = colours.data;
    return rectify(worker, pair, side, LUMA, &view->luma);
}

/* A blank frame, such as videos often start with, matches nowhere or lies at 0 all over. It leaves
 * the choice to the next. */
static void choose_scales(const cli_worker *worker, const cli_pair *pair)
{
    cli_preview_scale *scale = &worker->run->scale;
    scale->disparity = io_choose_colour_scale(plane_of(worker, DISPARITY));
    if (cli_wants_output(&worker->run->outputs, CLI_GREY))
        scale->grey = io_choose_grey_scale(plane_of(worker, DISPARITY));
    scale->pending = pair->figures.matched_share == 0 ||
                     (scale->disparity.low >= -1 && scale->disparity.high <= 1);
}

static bool match_stereo(cli_worker *worker, cli_pair *pair)
{
    double start = bm_now_ms();
    if (!cli_prepare_views(worker, pair) || !attach_extras(worker, pair))
        return false;
    pair->read_ms += bm_now_ms() - start;
    const bmatch_plane *planes[] = {&worker->views.images[BMATCH_LEFT].luma,
                                    &worker->views.images[BMATCH_RIGHT].luma,
                                    prepare_output(worker, pair, DISPARITY, BMATCH_F32)};
    if (!planes[2] || !cli_match(worker, pair, bmatch_stereo, bmatch_verify_stereo, planes))
        return false;
    if (worker->run->scale.pending)
        choose_scales(worker, pair);
    return true;
}

/* A lone pair may have a scale of its own; in a batch, every file must read alike. */
static io_png_scale fit_png_scale(const bmatch_plane *disparity, cli_pair *pair, const char *name)
{
    io_span span = io_span_of(disparity);
    io_png_scale scale = io_png_scale_for(span);
    char formula[IO_SCALE_TEXT_SIZE];
    if (!io_png_scale_fits(IO_KITTI_SCALE, span))
        cli_warn(pair, "png-scale",
                 "disparities from %.1f to %.1f do not fit KITTI's encoding, so in %s, %s; .pfm "
                 "and .npy need no scale",
                 (double)span.min, (double)span.max, name, io_png_scale_formula(scale, formula));
    return scale;
}

static bool write_disparity(const cli_worker *worker, cli_pair *pair, const cli_target *target)
{
    const cli_settings *settings = worker->run->settings;
    const bmatch_plane *disparity = plane_of(worker, DISPARITY);
    int64_t strays = 0;
    io_encoding encoding = {target->format, settings->half, settings->png_scale,
                            worker->run->inputs.batch ? &strays : NULL};
    if (target->format == IO_PNG && encoding.png_scale.scale <= 0 && !worker->run->inputs.batch)
        encoding.png_scale = fit_png_scale(disparity, pair, io_output_name(target->file));
    bool written = io_write_disparity(target->file, &encoding, disparity, &pair->error);
    cli_warn_of_strays(pair, target, strays);
    return written;
}

static bool write_grey(cli_worker *worker, cli_pair *pair, cli_target *target)
{
    const bmatch_plane *grey = prepare_output(worker, pair, GREY, BMATCH_U8);
    if (!grey)
        return false;
    io_shade_disparity(plane_of(worker, DISPARITY), worker->run->scale.grey, grey);
    return cli_encode_grey(worker, pair, target, grey);
}

static bool write_depth(const cli_worker *worker, cli_pair *pair, const cli_target *target)
{
    io_encoding encoding = {.format = target->format, .half = worker->run->settings->half};
    int64_t too_far = 0;
    if (!io_write_depth(target->file, &encoding, plane_of(worker, DEPTH), &too_far, &pair->error))
        return false;
    if (too_far)
        cli_warn(pair, "depth-too-far",
                 "%" PRId64 " pixels lie past %s m and are unknown in %s; .pfm holds any depth",
                 too_far, target->format == IO_PNG ? "65.535" : "65504",
                 io_output_name(target->file));
    return true;
}

static const char *why_no_points(const cli_arguments *arguments)
{
    bool by_depth = cli_value(arguments, "depth-range");
    bool by_confidence = cli_value(arguments, "min-confidence");
    if (by_depth && by_confidence)
        return "passes --depth-range and --min-confidence; relax them, or check the order of the "
               "views and the calibration";
    if (by_depth)
        return "lies within --depth-range, which is in metres; widen it, or check the order of the "
               "views and the calibration";
    if (by_confidence)
        return "in front of the rig reaches --min-confidence; lower it, or check the order of the "
               "views and the calibration";
    return "lies in front of the rig; check the order of the views, and the calibration";
}

static bool write_cloud(cli_worker *worker, cli_pair *pair, const cli_target *target)
{
    bmatch_side side =
        cli_value_is(worker->run->arguments, "view", "right") ? BMATCH_RIGHT : BMATCH_LEFT;
    cli_cloud *cloud = &worker->cloud;
    io_image view;
    if (!rectified_view(worker, pair, side, &view))
        return false;
    if (!cli_build_cloud(plane_of(worker, POINTS), &view, cloud))
        return io_fail_memory(&pair->error, "the point cloud");
    if (cloud->count == 0)
        cli_warn(pair, "empty-cloud", "%s has no points, as no matched pixel %s",
                 io_output_name(target->file), why_no_points(worker->run->arguments));
    return io_write_cloud(target->file, cloud->xyz, cloud->rgb, cloud->count, &pair->error);
}

/* In colour where view and format have it, unless that would cost a deep view its bits. */
static bool write_view(cli_worker *worker, cli_pair *pair, cli_target *target, bmatch_side side)
{
    io_image view;
    if (!rectified_view(worker, pair, side, &view))
        return false;
    if (!view.rgb || view.luma.format != BMATCH_U8 || !io_format_holds(target->format, IO_PICTURE))
        return cli_encode_grey(worker, pair, target, &view.luma);
    io_picture picture = {.rgb = view.rgb, .width = view.luma.width, .height = view.luma.height};
    return io_write_colour(target->file, target->format, &picture, &pair->error);
}

static bool write_stereo(cli_worker *worker, cli_pair *pair, cli_target *target)
{
    switch (target->output->kind) {
    case CLI_PREVIEW:
        return io_preview_disparity(plane_of(worker, DISPARITY), worker->run->scale.disparity,
                                    &worker->picture, &pair->error) &&
               cli_encode_picture(worker, pair, target, &worker->picture);
    case CLI_GREY: return write_grey(worker, pair, target);
    case CLI_CONFIDENCE: return cli_encode_grey(worker, pair, target, plane_of(worker, CONFIDENCE));
    case CLI_STATUS: return cli_encode_grey(worker, pair, target, plane_of(worker, STATES));
    case CLI_DEPTH: return write_depth(worker, pair, target);
    case CLI_CLOUD: return write_cloud(worker, pair, target);
    case CLI_RECTIFIED_LEFT: return write_view(worker, pair, target, BMATCH_LEFT);
    case CLI_RECTIFIED_RIGHT: return write_view(worker, pair, target, BMATCH_RIGHT);
    default: return write_disparity(worker, pair, target);
    }
}

/* A square one, as an array of rows. */
static void describe_matrix(const char *key, const double *values, int side, io_text *json)
{
    cli_json_open(json, key, '[');
    for (int row = 0; row < side; row++) {
        cli_json_open(json, NULL, '[');
        for (int column = 0; column < side; column++)
            cli_json_number(json, NULL, *values++, 9);
        cli_json_close(json, ']');
    }
    cli_json_close(json, ']');
}

static void describe_rig(const bmatch_geometry *rig, io_text *json)
{
    cli_json_open(json, "rig", '{');
    cli_json_string(json, "format", rig->format);
    cli_json_number(json, "focal", rig->focal, 6);
    cli_json_number(json, "focal_y", rig->focal_y, 6);
    cli_json_number(json, "cx", rig->cx, 6);
    cli_json_number(json, "cy", rig->cy, 6);
    cli_json_number(json, "doffs", rig->doffs, 6);
    cli_json_number(json, "baseline", rig->baseline, 9);
    cli_json_string(json, "unit", rig->unit);
    cli_json_bool(json, "unit_assumed", rig->unit_assumed);
    cli_json_bool(json, "rectifies", rig->rectifies);
    cli_json_number(json, "scale", rig->scale, 6);
    cli_json_string(json, "note", rig->note);
    describe_matrix("rotation", rig->rotation, 3, json);
    describe_matrix("q", rig->q, 4, json);
    cli_json_close(json, '}');
}

static void describe_stereo(const cli_worker *worker, const cli_pair *pair, io_text *json)
{
    const bmatch_context *context = worker->context;
    const char *min = bmatch_get_option(worker->context, "depth-range");
    const char *max = strchr(min, ':') + 1;
    cli_json_two(json, "depth_range", *min == ':' ? (double)NAN : strtod(min, NULL),
                 *max ? strtod(max, NULL) : (double)NAN, 9);
    cli_json_number(json, "matched_share", pair->figures.matched_share, 4);
    cli_json_number(json, "vertical_offset", bmatch_get_figure(context, BMATCH_VERTICAL_OFFSET), 3);
    cli_json_number(json, "vertical_correction",
                    bmatch_get_figure(context, BMATCH_VERTICAL_CORRECTION), 3);
    if (pair->figures.rig)
        describe_rig(pair->figures.rig, json);
}

cli_exit cli_stereo(const cli_arguments *arguments)
{
    static const cli_job job = {
        {"left", "right"}, "pixels", match_stereo, write_stereo, describe_stereo};
    return cli_run_job(&job, arguments);
}
