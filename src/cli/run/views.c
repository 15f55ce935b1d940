#include "cli/run/views.h"

#include <string.h>

#include "base/plane.h"

/* The luma stays where it is; colours are copied, as their rows must be packed. */
static bool take_half(const io_image *whole, bool side_by_side, int half, io_text *colours,
                      io_image *view)
{
    *view = (io_image){.luma = whole->luma};
    bmatch_plane *luma = &view->luma;
    *(side_by_side ? &luma->width : &luma->height) /= 2;
    int left = side_by_side ? half * luma->width : 0, top = side_by_side ? 0 : half * luma->height;
    luma->data = BM_ROW(char, luma, top) + left * bm_pixel_size(luma->format);
    io_clear_text(colours);
    for (int y = top; whole->rgb && y < top + luma->height; y++)
        io_append(colours, whole->rgb + 3 * ((size_t)y * (size_t)whole->luma.width + (size_t)left),
                  3 * (size_t)luma->width);
    view->rgb = whole->rgb ? (uint8_t *)colours->bytes : NULL;
    return !colours->failed;
}

static bool take_images(const cli_settings *settings, cli_pair *pair, cli_views *views)
{
    const io_image *whole = &pair->frames[CLI_FIRST]->image;
    bool side_by_side = settings->split == CLI_SIDE_BY_SIDE;
    if (settings->split && (side_by_side ? whole->luma.width : whole->luma.height) % 2)
        return io_fail(&pair->error, pair->names[0],
                       "%dx%d does not split into two equal views, as its %s is odd; crop it",
                       whole->luma.width, whole->luma.height, side_by_side ? "width" : "height");
    for (int side = 0; side < 2; side++) {
        int place = side ^ settings->swap;
        if (!settings->split)
            views->images[side] = pair->frames[place]->image;
        else if (!take_half(whole, side_by_side, place, &views->split_colours[side],
                            &views->images[side]))
            return io_fail_memory(&pair->error, pair->names[0]);
    }
    return true;
}

static bool take_mask(cli_pair *pair, int side, cli_views *views)
{
    const cli_frame *frame = pair->frames[CLI_LEFT_MASK + side];
    const bmatch_plane *view = &views->images[side].luma;
    const bmatch_plane *mask = views->masks[side] = frame ? &frame->image.luma : NULL;
    return !mask || (mask->width == view->width && mask->height == view->height) ||
           io_fail(&pair->error, cli_frame_name(frame),
                   "the mask is %dx%d but its view in %s is %dx%d; give it the same size",
                   mask->width, mask->height, pair->names[0], view->width, view->height);
}

static bool rectify(cli_views *views, camera_side side, io_error *error)
{
    if (!camera_rectify(views->rig, side, &views->images[side], &views->rectified[side], error))
        return false;
    views->images[side] = views->rectified[side];
    const bmatch_plane *raw_mask = views->masks[side];
    io_image *mask = &views->rectified_masks[side];
    views->masks[side] = raw_mask ? &mask->luma : camera_view_mask(views->rig, side);
    return !raw_mask || camera_rectify_mask(views->rig, side, raw_mask, mask, error);
}

bool cli_prepare_views(cli_worker *worker, cli_pair *pair)
{
    cli_views *views = &worker->views;
    if (!take_images(worker->run->settings, pair, views) || !take_mask(pair, CAMERA_LEFT, views) ||
        !take_mask(pair, CAMERA_RIGHT, views))
        return false;
    if (!worker->run->rigs.calibration)
        return true;
    const bmatch_plane *left = &views->images[CAMERA_LEFT].luma;
    views->rig =
        cli_rig_for(&worker->run->rigs, left->width, left->height, pair->names[0], &pair->error);
    if (!views->rig)
        return false;
    const camera_figures *rig = pair->figures.rig = camera_get_figures(views->rig);
    if (rig->warning)
        cli_warn(pair, "calibration", "%s", rig->warning);
    return !rig->rectifies || (rectify(views, CAMERA_LEFT, &pair->error) &&
                               rectify(views, CAMERA_RIGHT, &pair->error));
}
