#include "rig/rig.h"

#include <stdlib.h>
#include <string.h>

#include "base/plane.h"
#include "rig/fit.h"
#include "rig/remap.h"

struct camera_rig {
    camera_fit fit;
    camera_figures figures;
    remap_table tables[2]; /* empty unless the rig rectifies */
};

static camera_figures figures_of(const camera_calibration *calibration, const camera_fit *fit)
{
    const camera_model *model = &fit->model;
    const camera_pinhole *left = &model->eyes[CAMERA_LEFT].view;
    return (camera_figures){.format = calibration->format,
                            .unit = calibration->unit,
                            .unit_assumed = calibration->unit_assumed,
                            .rectifies = fit->rectifies,
                            .input_width = model->size.width,
                            .input_height = model->size.height,
                            .width = model->rectified_size.width,
                            .height = model->rectified_size.height,
                            .scale = fit->scale,
                            .focal = left->fx,
                            .focal_y = left->fy,
                            .cx = left->cx,
                            .cy = left->cy,
                            .doffs = model->eyes[CAMERA_RIGHT].view.cx - left->cx,
                            .baseline = calibration->baseline,
                            .note = fit->note[0] ? fit->note : NULL,
                            .warning = fit->warning[0] ? fit->warning : NULL};
}

static bool build_tables(camera_rig *rig, const char *source, const char *name, io_error *error)
{
    const camera_model *model = &rig->fit.model;
    const camera_size raw = model->size, rectified = model->rectified_size;
    if (bm_min(raw.width, raw.height) < 2)
        return io_fail(error, name, "an image of %dx%d is too small to rectify", raw.width,
                       raw.height);
    if ((int64_t)rectified.width * rectified.height > 4 * (int64_t)raw.width * raw.height)
        return io_fail(error, source, "its rectified size, %dx%d, does not fit images of %dx%d",
                       rectified.width, rectified.height, raw.width, raw.height);
    for (int side = 0; side < 2; side++) {
        if (!remap_build(&rig->tables[side], &model->eyes[side], raw, rectified))
            return io_fail_memory(error, name);
        if (!rig->tables[side].inside)
            return io_fail(error, source,
                           "nothing of the %s image is left after rectification; check the "
                           "camera's matrix, distortion and rotation",
                           side == CAMERA_LEFT ? "left" : "right");
    }
    return true;
}

camera_rig *camera_prepare(const camera_calibration *calibration, int width, int height,
                           const char *name, io_error *error)
{
    camera_rig *rig = calloc(1, sizeof *rig);
    if (!rig) {
        io_fail_memory(error, name);
        return NULL;
    }
    if (!camera_fit_to_size(calibration, (camera_size){width, height}, name, &rig->fit, error) ||
        (rig->fit.rectifies && !build_tables(rig, calibration->source, name, error))) {
        camera_free_rig(rig);
        return NULL;
    }
    rig->figures = figures_of(calibration, &rig->fit);
    return rig;
}

void camera_free_rig(camera_rig *rig)
{
    for (int side = 0; rig && side < 2; side++)
        remap_free(&rig->tables[side]);
    free(rig);
}

const camera_figures *camera_get_figures(const camera_rig *rig) { return &rig->figures; }

const bmatch_plane *camera_view_mask(const camera_rig *rig, camera_side side)
{
    const remap_table *table = &rig->tables[side];
    return table->inside < (int64_t)table->mask.width * table->mask.height ? &table->mask : NULL;
}

static bool make_room(const camera_figures *figures, const bmatch_plane *raw, io_colour colour,
                      io_image *rectified, io_error *error)
{
    if (raw->width != figures->input_width || raw->height != figures->input_height)
        return io_fail(error, NULL, "an image is %dx%d, but the rig was set up for %dx%d",
                       raw->width, raw->height, figures->input_width, figures->input_height);
    return io_resize_image(rectified, figures->width, figures->height, raw->format, colour,
                           "the rectified view", error);
}

bool camera_rectify(const camera_rig *rig, camera_side side, const io_image *raw,
                    io_image *rectified, io_error *error)
{
    const bmatch_plane *luma = &raw->luma;
    if (!make_room(&rig->figures, luma, raw->rgb ? IO_WITH_RGB : IO_LUMA_ONLY, rectified, error))
        return false;
    remap_luma(&rig->tables[side], luma, &rectified->luma);
    if (raw->rgb)
        remap_rgb(&rig->tables[side], raw->rgb, luma->width, rectified->rgb);
    return true;
}

bool camera_rectify_mask(const camera_rig *rig, camera_side side, const bmatch_plane *raw,
                         io_image *rectified, io_error *error)
{
    if (!make_room(&rig->figures, raw, IO_LUMA_ONLY, rectified, error))
        return false;
    remap_mask(&rig->tables[side], raw, &rectified->luma);
    return true;
}
