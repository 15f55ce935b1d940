#include "stereo/ends.h"

#include <math.h>
#include <string.h>

#include "dispatch/conversions.h"

static const struct {
    const char *name;
    bmatch_extra extra;
    int format; /* 0 for that of a view, or of its luma */
} outputs[] = {{"the confidence map", BMATCH_CONFIDENCE, BMATCH_U8},
               {"the map of pixel states", BMATCH_PIXEL_STATE, BMATCH_U8},
               {"the depth map", BMATCH_DEPTH, BMATCH_F32},
               {"the map of points", BMATCH_POINTS, BMATCH_F32X3},
               {"the rectified left view", BMATCH_RECTIFIED_LEFT, 0},
               {"the rectified right view", BMATCH_RECTIFIED_RIGHT, 0}};

static const bmatch_plane *extra_of(const bm_stereo_call *call, int extra)
{
    return call->extras[extra].data ? &call->extras[extra] : NULL;
}

static bmatch_status check_outputs(bmatch_context *context, const bm_stereo_call *call, int width,
                                   int height)
{
    for (int i = 0; i < BM_COUNT(outputs); i++) {
        const bmatch_plane *plane = extra_of(call, (int)outputs[i].extra);
        if (!plane)
            continue;
        if (outputs[i].extra >= BMATCH_DEPTH && !call->rig)
            return bm_fail(context, BMATCH_ERROR_ARGUMENT, "%s needs a rig; set one, or detach it",
                           outputs[i].name);
        const int view = call->views[outputs[i].extra == BMATCH_RECTIFIED_RIGHT].format;
        const int like_view = bm_is_colour(plane->format) ? view : bm_luma_format(view);
        BM_TRY(bm_check_plane(context, plane, outputs[i].name,
                              outputs[i].format ? outputs[i].format : like_view, width, height));
    }
    return BMATCH_OK;
}

bmatch_status bm_open_stereo_call(bmatch_context *context, const bmatch_plane *left,
                                  const bmatch_plane *right, const bmatch_plane *disparity,
                                  bm_stereo_call *call)
{
    static const char *const views[] = {"the left view", "the right view"};
    static const char *const masks[] = {"the left mask", "the right mask"};
    BM_TRY(bm_check_pair(context, left, right, views));
    *call = (bm_stereo_call){.views = {*left, *right}};
    memcpy(call->extras, context->extras, sizeof call->extras);
    camera_size size = {left->width, left->height};
    for (int side = 0; side < 2; side++)
        if (extra_of(call, BMATCH_LEFT_MASK + side))
            BM_TRY(bm_check_plane(context, &call->extras[BMATCH_LEFT_MASK + side], masks[side],
                                  BMATCH_U8, size.width, size.height));
    if (context->rig) {
        BM_TRY(bm_size_rig(context, context->rig, size, &call->rig));
        size = call->rig->fit.model.rectified_size;
    }
    BM_TRY(check_outputs(context, call, size.width, size.height));
    BM_TRY(bm_check_plane(context, disparity, "the disparity map", BMATCH_F32, size.width,
                          size.height));
    call->disparity = *disparity;
    return BMATCH_OK;
}

static bool rectifies(const bm_stereo_call *call) { return call->rig && call->rig->fit.rectifies; }

static const bmatch_plane *own_output(bm_conversions *plan, const bm_stereo_call *call, int format,
                                      int memory)
{
    return bm_own_plane(plan, format, call->disparity.width, call->disparity.height, memory);
}

/* The luma is taken before it is rectified, so a colour view matches as its grey twin does. */
static const bmatch_plane *plan_view(bm_conversions *plan, const bm_stereo_call *call,
                                     bmatch_side side)
{
    const bmatch_plane *view = &call->views[side], *luma = bm_plan_luma(plan, view);
    const bmatch_plane *wanted = extra_of(call, BMATCH_RECTIFIED_LEFT + (int)side);
    const bool wanted_as_luma = wanted && wanted->format == luma->format;
    if (wanted)
        bm_plan_rectifying(plan, call->rig, side, wanted_as_luma ? luma : view, wanted);
    if (!rectifies(call))
        return luma;
    if (wanted_as_luma)
        return wanted;
    const bmatch_plane *rectified = own_output(plan, call, luma->format, luma->memory);
    bm_plan_rectifying(plan, call->rig, side, luma, rectified);
    return rectified;
}

/* What a rectified view does not show is masked, with or without a mask of the caller's. */
static const bmatch_plane *plan_mask(bm_conversions *plan, const bm_stereo_call *call,
                                     bmatch_side side)
{
    const bmatch_plane *given = &call->extras[BMATCH_LEFT_MASK + side];
    if (!rectifies(call))
        return given;
    const remap_table *table = &call->rig->tables[side];
    if (!given->data)
        return table->any_outside ? &table->mask : given;
    const bmatch_plane *rectified = own_output(plan, call, BMATCH_U8, given->memory);
    return bm_plan_conversion(
        plan, (bm_planned_conversion){BM_CONVERT_REMAP_MASK, given, rectified, side});
}

bmatch_status bm_prepare_views(bmatch_context *context, bm_stereo_call *call)
{
    bm_conversions plan = {0};
    const bmatch_plane *views[2], *masks[2];
    for (bmatch_side side = BMATCH_LEFT; side <= BMATCH_RIGHT; side++) {
        views[side] = plan_view(&plan, call, side);
        masks[side] = plan_mask(&plan, call, side);
    }
    const bmatch_plane *states = &call->extras[BMATCH_PIXEL_STATE];
    if (extra_of(call, BMATCH_POINTS) && !states->data)
        states = own_output(&plan, call, BMATCH_U8, call->disparity.memory);
    BM_TRY(bm_convert(context, &plan));
    for (int side = 0; side < 2; side++) {
        call->views[side] = *views[side];
        call->extras[BMATCH_LEFT_MASK + side] = *masks[side];
    }
    call->extras[BMATCH_PIXEL_STATE] = *states;
    return BMATCH_OK;
}

/* Rounded as the depths are, so that a depth written as 0.3 lies within :0.3. */
static float metres_of(int64_t nanometres, float open_end)
{
    return nanometres == BM_OPEN_END ? open_end
                                     : (float)((double)nanometres / BM_NANOMETRES_PER_METRE);
}

static bm_reprojection reprojection_of(const bmatch_geometry *rig, const bm_options *options)
{
    const bool right = options->view == BM_RIGHT;
    return (bm_reprojection){.focal = rig->focal,
                             .focal_y = rig->focal_y,
                             .cx = rig->cx + (right ? rig->doffs : 0),
                             .cy = rig->cy,
                             .doffs = rig->doffs,
                             .baseline = rig->baseline,
                             .origin = right ? rig->baseline : 0,
                             .nearest = metres_of(options->depth_range.min, 0),
                             .farthest = metres_of(options->depth_range.max, INFINITY)};
}

bmatch_status bm_reproject(bmatch_context *context, const bm_stereo_call *call)
{
    bm_conversions plan = {.states = &call->extras[BMATCH_PIXEL_STATE],
                           .reprojection =
                               reprojection_of(&call->rig->geometry, &context->resolved)};
    const bm_planned_conversion wanted[] = {
        {.stage = BM_CONVERT_DEPTH, .from = &call->disparity, .to = extra_of(call, BMATCH_DEPTH)},
        {.stage = BM_CONVERT_POINTS,
         .from = &call->disparity,
         .to = extra_of(call, BMATCH_POINTS)}};
    for (int i = 0; i < BM_COUNT(wanted); i++)
        if (wanted[i].to)
            bm_plan_conversion(&plan, wanted[i]);
    return bm_convert(context, &plan);
}
