#include "rig/fit.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/arithmetic.h"
#include "base/context.h"

/* In image widths. It gives a view of 152 degrees, which is more than rectified images have. */
#define SHORTEST_FOCAL 0.125

/* Whether one scale, with each side rounded either way, leads from one size to the other. A size
 * that is only a little off is more likely a crop, or belongs to another calibration. */
static bool is_scaled_from(camera_size from, camera_size to)
{
    int64_t skew = llabs((int64_t)to.width * from.height - (int64_t)to.height * from.width);
    bool near = 10 * bm_abs(to.width - from.width) < from.width;
    return skew == 0 || (!near && skew < from.width + from.height);
}

static const camera_model *pick_model(const camera_calibration *calibration, camera_size size)
{
    const camera_model *models = calibration->models;
    for (int i = 0; i < calibration->model_count; i++)
        if (camera_same_size(models[i].size, size))
            return &models[i];
    for (int i = 0; i < calibration->model_count; i++)
        if (!models[i].size.width ||
            (!models[i].fixed_size && is_scaled_from(models[i].size, size)))
            return &models[i];
    return NULL;
}

static int scale_side(int side, double scale)
{
    return (int)fmin(fmax(side * scale + 0.5, 1), BMATCH_MAX_SIDE);
}

static void scale_model(camera_fit *fit, camera_size size)
{
    camera_model *model = &fit->model;
    const camera_size from = model->size, rectified = model->rectified_size;
    double x = (double)size.width / from.width, y = (double)size.height / from.height;
    for (int side = 0; side < 2; side++) {
        bm_camera_scale_pinhole(&model->eyes[side].lens.pinhole, x, y);
        bm_camera_scale_pinhole(&model->eyes[side].view, x, y);
    }
    if (rectified.width)
        model->rectified_size =
            (camera_size){scale_side(rectified.width, x), scale_side(rectified.height, y)};
    fit->scale = x;
    char clause[128];
    snprintf(clause, sizeof clause, "the calibration is for %dx%d and was scaled to %dx%d",
             from.width, from.height, size.width, size.height);
    bm_camera_add_note(fit->note, sizeof fit->note, clause);
}

static void centre_model(camera_model *model, camera_size size)
{
    for (int side = 0; side < 2; side++) {
        camera_pinhole view = model->eyes[side].view;
        view.cx += (size.width - 1) / 2.0;
        view.cy += (size.height - 1) / 2.0;
        model->eyes[side] = camera_ideal_eye(view);
    }
}

/* Without a size in the file, resized images show only by where the principal point falls. A
 * rectified pair may merely be cropped, which leaves its depths right. */
static bmatch_status check_unstated_size(bmatch_context *context, camera_fit *fit,
                                         const char *source)
{
    const camera_pinhole *pinhole = &fit->model.eyes[BMATCH_LEFT].lens.pinhole;
    const camera_size size = fit->model.size;
    double x = pinhole->cx / size.width, y = pinhole->cy / size.height;
    if (fmin(x, y) < 0.65 && fmax(x, y) > 0.35)
        return BMATCH_OK;
    snprintf(fit->warning, sizeof fit->warning,
             "the images are %dx%d, but the principal point in %s suggests about %.0fx%.0f; add "
             "the calibrated size to it as image_width and image_height",
             size.width, size.height, source, 2 * pinhole->cx, 2 * pinhole->cy);
    return fit->rectifies ? bm_fail(context, BMATCH_ERROR_ARGUMENT, "%s", fit->warning) : BMATCH_OK;
}

static void check_focal(camera_fit *fit)
{
    if (fit->model.eyes[BMATCH_LEFT].view.fx < SHORTEST_FOCAL * fit->model.size.width)
        bm_camera_add_note(fit->warning, sizeof fit->warning,
                           "--focal is in pixels, and is very short for these images; from "
                           "millimetres, multiply it by the image's width in pixels over the "
                           "sensor's in millimetres");
}

bmatch_status bm_camera_fit_to_size(bmatch_context *context, const camera_calibration *calibration,
                                    camera_size size, camera_fit *fit)
{
    const camera_model *picked = pick_model(calibration, size);
    if (!picked)
        return bm_fail(context, BMATCH_ERROR_ARGUMENT,
                       "the image is %dx%d, but %s is for %dx%d; use uncropped images, or their "
                       "own calibration",
                       size.width, size.height, calibration->source,
                       calibration->models[0].size.width, calibration->models[0].size.height);
    *fit = (camera_fit){.model = *picked, .scale = 1, .from_focal = calibration->from_focal};
    memcpy(fit->note, calibration->note, sizeof calibration->note);
    memcpy(fit->warning, calibration->warning, sizeof calibration->warning);
    camera_model *model = &fit->model;
    if (model->note)
        bm_camera_add_note(fit->note, sizeof fit->note, model->note);
    if (calibration->centred)
        centre_model(model, size);
    if (picked->size.width && !camera_same_size(picked->size, size))
        scale_model(fit, size);
    model->size = size;
    const bool chooses_views = model->eyes[BMATCH_LEFT].view.fx == 0;
    if (chooses_views)
        bm_camera_choose_views(model);
    fit->rectifies =
        !bm_camera_eye_is_ideal(&model->eyes[0]) || !bm_camera_eye_is_ideal(&model->eyes[1]);
    if (!size.width && chooses_views && fit->rectifies)
        model->eyes[BMATCH_LEFT].view = (camera_pinhole){NAN, NAN, NAN, NAN, 0};
    if (!model->rectified_size.width || !fit->rectifies)
        model->rectified_size = size;
    if (fit->from_focal)
        check_focal(fit);
    else if (!picked->size.width && size.width)
        return check_unstated_size(context, fit, calibration->source);
    return BMATCH_OK;
}

bmatch_geometry bm_camera_geometry(const camera_calibration *calibration, const camera_fit *fit)
{
    const camera_model *model = &fit->model;
    const camera_pinhole *left = &model->eyes[BMATCH_LEFT].view;
    const double doffs = model->eyes[BMATCH_RIGHT].view.cx - left->cx;
    const double baseline = calibration->baseline, aspect = left->fx / left->fy;
    const bool lacks_centre = calibration->centred && !model->size.width;
    const double cx = lacks_centre ? (double)NAN : left->cx,
                 cy = lacks_centre ? (double)NAN : left->cy;
    /* KITTI's first model is of rectified images; its last knows how the raw camera was turned. */
    const vector *r = calibration->models[calibration->model_count - 1].eyes[0].rotation.rows;
    return (bmatch_geometry){
        .raw_width = model->size.width,
        .raw_height = model->size.height,
        .width = model->rectified_size.width,
        .height = model->rectified_size.height,
        .rectifies = fit->rectifies,
        .unit_assumed = calibration->unit_assumed,
        .scale = fit->scale,
        .focal = left->fx,
        .focal_y = left->fy,
        .cx = cx,
        .cy = cy,
        .doffs = doffs,
        .baseline = baseline,
        .rotation = {r[0].x, r[0].y, r[0].z, r[1].x, r[1].y, r[1].z, r[2].x, r[2].y, r[2].z},
        /* clang-format off */
        .q = {1, 0,      0,            -cx,
              0, aspect, 0,            -cy * aspect,
              0, 0,      0,            left->fx,
              0, 0,      1 / baseline, doffs / baseline},
        /* clang-format on */
        .format = calibration->format,
        .unit = calibration->unit,
        .note = fit->note[0] ? fit->note : NULL,
        .warning = fit->warning[0] ? fit->warning : NULL};
}
