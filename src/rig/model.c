#include "rig/model.h"

#include <stdio.h>
#include <string.h>

void bm_camera_add_note(char *note, size_t size, const char *clause)
{
    const size_t used = strlen(note);
    snprintf(note + used, size - used, "%s%s", used ? "; " : "", clause);
}

/* It is the image's edges that scale, half a pixel outside the first and last centres. */
void bm_camera_scale_pinhole(camera_pinhole *pinhole, double x, double y)
{
    *pinhole = (camera_pinhole){pinhole->fx * x, pinhole->fy * y, pinhole->cx * x + (x - 1) / 2,
                                pinhole->cy * y + (y - 1) / 2, pinhole->skew * x};
}

static bool same_pinhole(const camera_pinhole *a, const camera_pinhole *b)
{
    const double tolerance = 2e-3; /* pixels: files round their numbers */
    return fabs(a->fx - b->fx) < tolerance && fabs(a->fy - b->fy) < tolerance &&
           fabs(a->cx - b->cx) < tolerance && fabs(a->cy - b->cy) < tolerance &&
           fabs(a->skew - b->skew) < tolerance;
}

bool bm_camera_eye_is_ideal(const camera_eye *eye)
{
    return !bm_camera_lens_distorts(&eye->lens) && same_pinhole(&eye->lens.pinhole, &eye->view) &&
           matrix_distance_from_identity(&eye->rotation) < 1e-6;
}

void bm_camera_align_eyes(camera_model *model, const matrix *rotation, vector right_centre)
{
    vector forward = vector_add((vector){0, 0, 1}, 1, rotation->rows[2]);
    vector across = vector_unit(right_centre);
    vector down = vector_unit(vector_cross(forward, across));
    const matrix left = {{across, down, vector_cross(across, down)}};
    model->eyes[BMATCH_LEFT].rotation = left;
    model->eyes[BMATCH_RIGHT].rotation = matrix_times_transpose(&left, rotation);
}

bool bm_camera_trace_back(const camera_eye *eye, camera_size raw, double reach, double x, double y,
                          double source[2])
{
    const camera_pinhole *view = &eye->view;
    vector ray = {(x - view->cx) * view->fy, (y - view->cy) * view->fx, view->fx * view->fy};
    ray = matrix_apply_back(&eye->rotation, ray);
    return bm_camera_project(&eye->lens, reach, ray, &source[0], &source[1]) && source[0] >= -0.5 &&
           source[0] <= raw.width - 0.5 && source[1] >= -0.5 && source[1] <= raw.height - 0.5;
}

/* A rig that is rectified already keeps its images, and so its two principal points. */
static bool keep_views(camera_model *model)
{
    for (int side = 0; side < 2; side++) {
        camera_eye *eye = &model->eyes[side];
        eye->view = model->eyes[BMATCH_LEFT].lens.pinhole;
        eye->view.cx = eye->lens.pinhole.cx;
        eye->view.skew = 0;
        if (!bm_camera_eye_is_ideal(eye))
            return false;
    }
    return true;
}

/* Gives both eyes one view, centred between their images' middles: infinity has disparity 0. */
static void set_views(camera_model *model, double focal)
{
    double x = (model->size.width - 1) / 2.0, y = (model->size.height - 1) / 2.0;
    vector middle = {0, 0, 0};
    for (int side = 0; side < 2; side++) {
        const camera_pinhole *raw = &model->eyes[side].lens.pinhole;
        vector ray = {(x - raw->cx) / raw->fx, (y - raw->cy) / raw->fy, 1};
        middle = vector_add(middle, 1, matrix_apply(&model->eyes[side].rotation, ray));
    }
    for (int side = 0; side < 2; side++)
        model->eyes[side].view = (camera_pinhole){focal, focal, x - focal * middle.x / middle.z,
                                                  y - focal * middle.y / middle.z, 0};
}

static bool view_is_filled(const camera_eye *eye, camera_size size)
{
    enum { STEPS = 32 };
    double reach = bm_camera_lens_reach(&eye->lens), source[2];
    double right = size.width - 1, bottom = size.height - 1;
    for (int i = 0; i <= STEPS; i++)
        for (int edge = 0; edge < 2; edge++)
            if (!bm_camera_trace_back(eye, size, reach, right * i / STEPS, edge * bottom, source) ||
                !bm_camera_trace_back(eye, size, reach, edge * right, bottom * i / STEPS, source))
                return false;
    return true;
}

void bm_camera_choose_views(camera_model *model)
{
    if (keep_views(model))
        return;
    const camera_eye *eyes = model->eyes;
    const double central = (eyes[0].lens.pinhole.fy + eyes[1].lens.pinhole.fy) / 2;
    /* A very wide lens would fill a view in which its centre shrinks to nothing. */
    double shortest = 0.6 * central, longest = central;
    for (int step = 0; step < 12; step++) {
        double focal = (shortest + longest) / 2;
        set_views(model, focal);
        if (view_is_filled(&eyes[0], model->size) && view_is_filled(&eyes[1], model->size))
            longest = focal;
        else
            shortest = focal;
    }
    /* The edges were only sampled: leave a little room between the samples. */
    set_views(model, fmin(1.002 * longest, central));
}
