#include "cli/run/views.h"

#include <string.h>

#include "base/plane.h"
#include "io/orientation.h"

/* The luma stays where it is; colours are copied, as their rows must be packed. An odd middle
 * column or row belongs to neither half. */
static bool take_half(const io_image *whole, bool side_by_side, int half, io_text *colours,
                      io_image *view)
{
    *view = (io_image){.luma = whole->luma};
    bmatch_plane *luma = &view->luma;
    *(side_by_side ? &luma->width : &luma->height) /= 2;
    int left = half * (whole->luma.width - luma->width),
        top = half * (whole->luma.height - luma->height);
    luma->data = BM_ROW(char, luma, top) + left * bm_pixel_size(luma->format);
    io_clear_text(colours);
    for (int y = top; whole->rgb && y < top + luma->height; y++)
        io_append(colours, whole->rgb + 3 * ((size_t)y * (size_t)whole->luma.width + (size_t)left),
                  3 * (size_t)luma->width);
    view->rgb = whole->rgb ? (uint8_t *)colours->bytes : NULL;
    return !colours->failed;
}

static void warn_about_photo(const io_photo *photo, cli_pair *pair)
{
    if (photo->view_count > 2)
        cli_warn(pair, "photo", "the 3D photo has %d views, and only the first two are matched",
                 photo->view_count);
    if (io_is_transposed(photo->orientation))
        cli_warn(pair, "photo",
                 "the 3D photo's EXIF orientation turns it on its side; if the lenses were one "
                 "above the other, its rows do not match until that tag is removed");
}

static bool take_images(const cli_settings *settings, cli_pair *pair, cli_views *views)
{
    const cli_frame *first = pair->frames[CLI_FIRST];
    const io_photo *photo = first->sequence->of_photos ? &first->photo : NULL;
    bool crossed = photo && photo->side_by_side;
    int split = crossed ? CLI_SIDE_BY_SIDE : settings->split;
    if (photo)
        warn_about_photo(photo, pair);
    for (int side = 0; side < 2; side++) {
        int place = side ^ settings->swap ^ crossed;
        io_image *view = &views->images[side];
        if (!split)
            *view = photo && place ? photo->right : pair->frames[place]->image;
        else if (!take_half(&first->image, split == CLI_SIDE_BY_SIDE, place,
                            &views->split_colours[side], view))
            return io_fail_memory(&pair->error, pair->names[0]);
        if (view->luma.width == 0 || view->luma.height == 0)
            return io_fail(&pair->error, pair->names[0], "%dx%d is too small to hold two views",
                           first->image.luma.width, first->image.luma.height);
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

static void combine_masks(const bmatch_plane *given, const bmatch_plane *own)
{
    for (int y = 0; y < own->height; y++)
        for (int x = 0; x < own->width; x++)
            BM_ROW(uint8_t, own, y)[x] &= BM_ROW(const uint8_t, given, y)[x];
}

/* Each pair has its own scale, so no result depends on which other pairs a run takes. */
static bool scale_floats(cli_pair *pair, cli_views *views)
{
    const bmatch_plane luma[] = {views->images[0].luma, views->images[1].luma};
    if (luma[0].format != BMATCH_F32 && luma[1].format != BMATCH_F32)
        return true;
    if (luma[0].format != luma[1].format)
        return io_fail(&pair->error, NULL,
                       "of %s and %s, one holds floats and the other integers, so they share no "
                       "scale; save both alike",
                       pair->names[0], pair->names[1]);
    if (!io_scale_floats(luma, views->scaled, pair->names[0], &pair->error))
        return false;
    for (int side = 0; side < 2; side++) {
        const io_scaled *scaled = &views->scaled[side];
        views->images[side] = scaled->image;
        if (!scaled->has_gaps)
            continue;
        if (views->masks[side])
            combine_masks(views->masks[side], &scaled->mask.luma);
        views->masks[side] = &scaled->mask.luma;
    }
    return true;
}

bool cli_prepare_views(cli_worker *worker, cli_pair *pair)
{
    cli_views *views = &worker->views;
    if (!take_images(worker->run->settings, pair, views) || !take_mask(pair, BMATCH_LEFT, views) ||
        !take_mask(pair, BMATCH_RIGHT, views) || !scale_floats(pair, views))
        return false;
    const bmatch_plane *left = &views->images[BMATCH_LEFT].luma;
    return !worker->run->rig ||
           cli_check_status(worker, pair,
                            bmatch_rig_geometry(worker->context, worker->run->rig, left->width,
                                                left->height, &pair->figures.rig));
}
