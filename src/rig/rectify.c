/* The public entry to rectifying one image. */
#include "dispatch/conversions.h"
#include "rig/rig.h"

bmatch_status bmatch_rectify(bmatch_context *context, bmatch_side side, const bmatch_plane *raw,
                             const bmatch_plane *rectified)
{
    if (!context)
        return BMATCH_ERROR_ARGUMENT;
    if (!context->rig)
        return bm_fail(context, BMATCH_ERROR_ARGUMENT, "rectifying needs a rig; set one first");
    if (side != BMATCH_LEFT && side != BMATCH_RIGHT)
        return bm_fail(context, BMATCH_ERROR_ARGUMENT, "there is no side %d", (int)side);
    BM_TRY(bm_check_image(context, raw, "the raw image"));
    const bm_sized_rig *rig;
    BM_TRY(bm_size_rig(context, context->rig, (camera_size){raw->width, raw->height}, &rig));
    BM_TRY(bm_check_plane(context, rectified, "the rectified image", raw->format,
                          rig->geometry.width, rig->geometry.height));
    bm_resolve_threads(context);
    bm_conversions plan = {0};
    bm_plan_rectifying(&plan, rig, side, raw, rectified);
    return bm_convert(context, &plan);
}
