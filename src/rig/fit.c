#include "rig/fit.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/arithmetic.h"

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
        camera_scale_pinhole(&model->eyes[side].lens.pinhole, x, y);
        camera_scale_pinhole(&model->eyes[side].view, x, y);
    }
    if (rectified.width)
        model->rectified_size =
            (camera_size){scale_side(rectified.width, x), scale_side(rectified.height, y)};
    fit->scale = x;
    char clause[128];
    snprintf(clause, sizeof clause, "the calibration is for %dx%d and was scaled to %dx%d",
             from.width, from.height, size.width, size.height);
    camera_add_note(fit->note, sizeof fit->note, clause);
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
static bool check_unstated_size(camera_fit *fit, const char *source, const char *name,
                                io_error *error)
{
    const camera_pinhole *pinhole = &fit->model.eyes[CAMERA_LEFT].lens.pinhole;
    const camera_size size = fit->model.size;
    double x = pinhole->cx / size.width, y = pinhole->cy / size.height;
    if (fmin(x, y) < 0.65 && fmax(x, y) > 0.35)
        return true;
    snprintf(fit->warning, sizeof fit->warning,
             "the images are %dx%d, but the principal point in %s suggests about %.0fx%.0f; add "
             "the calibrated size to it as image_width and image_height",
             size.width, size.height, source, 2 * pinhole->cx, 2 * pinhole->cy);
    return !fit->rectifies || io_fail(error, name, "%s", fit->warning);
}

bool camera_fit_to_size(const camera_calibration *calibration, camera_size size, const char *name,
                        camera_fit *fit, io_error *error)
{
    const camera_model *picked = pick_model(calibration, size);
    if (!picked)
        return io_fail(error, name,
                       "the image is %dx%d, but %s is for %dx%d; use uncropped images, or their "
                       "own calibration",
                       size.width, size.height, calibration->source,
                       calibration->models[0].size.width, calibration->models[0].size.height);
    *fit = (camera_fit){.model = *picked, .scale = 1};
    memcpy(fit->note, calibration->note, sizeof calibration->note);
    memcpy(fit->warning, calibration->warning, sizeof calibration->warning);
    camera_model *model = &fit->model;
    if (model->note)
        camera_add_note(fit->note, sizeof fit->note, model->note);
    if (calibration->centred)
        centre_model(model, size);
    if (picked->size.width && !camera_same_size(picked->size, size))
        scale_model(fit, size);
    model->size = size;
    if (model->eyes[CAMERA_LEFT].view.fx == 0)
        camera_choose_views(model);
    fit->rectifies = !camera_eye_is_ideal(&model->eyes[0]) || !camera_eye_is_ideal(&model->eyes[1]);
    if (!model->rectified_size.width || !fit->rectifies)
        model->rectified_size = size;
    return picked->size.width || calibration->centred ||
           check_unstated_size(fit, calibration->source, name, error);
}
