#include "rig/rig.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include "base/context.h"

struct bmatch_rig {
    camera_calibration calibration;
    atomic_int holders; /* its maker, and the contexts that have it set */
    atomic_long adder;  /* the process in which a thread is adding to `sizes`, or 0 */
    bm_sized_rig *_Atomic sizes;
};

bmatch_status bm_begin_rig(bmatch_context *context, int choices, bmatch_rig **rig)
{
    if (rig)
        *rig = NULL;
    if (!context)
        return BMATCH_ERROR_ARGUMENT;
    if (!rig)
        return bm_fail(context, BMATCH_ERROR_ARGUMENT, "the place for the rig is missing");
    if (choices & ~(BMATCH_SWAP_CAMERAS | BMATCH_KITTI_GREY))
        return bm_fail(context, BMATCH_ERROR_ARGUMENT, "there are no such choices as %d", choices);
    return BMATCH_OK;
}

bmatch_status bm_new_rig(bmatch_context *context, const camera_calibration *calibration,
                         bmatch_rig **rig)
{
    bmatch_rig *made = malloc(sizeof *made);
    if (!made)
        return bm_fail(context, BMATCH_ERROR_MEMORY, "%s: out of memory", calibration->source);
    made->calibration = *calibration;
    atomic_init(&made->holders, 1);
    atomic_init(&made->adder, 0);
    atomic_init(&made->sizes, NULL);
    *rig = made;
    return BMATCH_OK;
}

static void free_sized(bm_sized_rig *sized)
{
    for (int side = 0; side < 2; side++)
        bm_release(&sized->tables[side].memory);
    free(sized);
}

void bmatch_release_rig(bmatch_rig *rig)
{
    if (!rig || atomic_fetch_sub(&rig->holders, 1) > 1)
        return;
    for (bm_sized_rig *sized = rig->sizes, *next; sized; sized = next) {
        next = sized->next;
        free_sized(sized);
    }
    free(rig);
}

bmatch_status bmatch_set_rig(bmatch_context *context, bmatch_rig *rig)
{
    if (!context)
        return BMATCH_ERROR_ARGUMENT;
    if (rig)
        atomic_fetch_add(&rig->holders, 1);
    bmatch_release_rig(context->rig);
    context->rig = rig;
    context->last_job = 0;
    return BMATCH_OK;
}

static bmatch_status build_tables(bmatch_context *context, bm_sized_rig *sized, const char *source)
{
    static atomic_uint_least64_t maps_made;
    const bmatch_status error = BMATCH_ERROR_ARGUMENT;
    const camera_model *model = &sized->fit.model;
    const camera_size raw = model->size, rectified = model->rectified_size;
    const int64_t pixels = (int64_t)rectified.width * rectified.height;
    if (bm_min(raw.width, raw.height) < 2)
        return bm_fail(context, error, "an image of %dx%d is too small to rectify", raw.width,
                       raw.height);
    if (pixels > 4 * (int64_t)raw.width * raw.height || pixels > BMATCH_MAX_PIXELS)
        return bm_fail(context, error,
                       "the rectified size in %s, %dx%d, does not fit images of %dx%d", source,
                       rectified.width, rectified.height, raw.width, raw.height);
    bm_resolve_threads(context);
    for (int side = 0; side < 2; side++) {
        remap_table *table = &sized->tables[side];
        BM_TRY(bm_build_remap_table(context, &model->eyes[side], raw, rectified, table));
        if (!table->any_inside)
            return bm_fail(context, error,
                           "nothing of the %s image is left after rectification by %s; check the "
                           "camera's matrix, distortion and rotation",
                           side == BMATCH_LEFT ? "left" : "right", source);
        sized->maps.sides[side] = table->map;
    }
    sized->maps.serial = atomic_fetch_add(&maps_made, 1) + 1;
    return BMATCH_OK;
}

static bmatch_status add_size(bmatch_context *context, bmatch_rig *rig, camera_size size)
{
    bm_sized_rig *sized = calloc(1, sizeof *sized);
    if (!sized)
        return bm_fail(context, BMATCH_ERROR_MEMORY, "out of memory");
    bmatch_status status = bm_camera_fit_to_size(context, &rig->calibration, size, &sized->fit);
    if (status == BMATCH_OK && sized->fit.rectifies && size.width)
        status = build_tables(context, sized, rig->calibration.source);
    if (status != BMATCH_OK) {
        free_sized(sized);
        return status;
    }
    sized->geometry = bm_camera_geometry(&rig->calibration, &sized->fit);
    sized->next = rig->sizes;
    rig->sizes = sized;
    return BMATCH_OK;
}

static const bm_sized_rig *find_size(bmatch_rig *rig, camera_size size)
{
    const bm_sized_rig *sized = rig->sizes;
    while (sized && !camera_same_size(sized->fit.model.size, size))
        sized = sized->next;
    return sized;
}

/* Not a mutex, which would stay locked in a child that is forked while a thread holds it. */
static void wait_for_turn(bmatch_rig *rig)
{
    const struct timespec pause = {.tv_nsec = 100000};
    const long process = getpid();
    while (atomic_exchange(&rig->adder, process) == process)
        nanosleep(&pause, NULL);
}

bmatch_status bm_size_rig(bmatch_context *context, bmatch_rig *rig, camera_size size,
                          const bm_sized_rig **sized)
{
    bmatch_status status = BMATCH_OK;
    if (!find_size(rig, size)) {
        wait_for_turn(rig);
        if (!find_size(rig, size))
            status = add_size(context, rig, size);
        rig->adder = 0;
    }
    *sized = find_size(rig, size);
    return status;
}

bmatch_status bmatch_rig_geometry(bmatch_context *context, bmatch_rig *rig, int width, int height,
                                  const bmatch_geometry **geometry)
{
    if (geometry)
        *geometry = NULL;
    if (!context)
        return BMATCH_ERROR_ARGUMENT;
    if (!rig || !geometry)
        return bm_fail(context, BMATCH_ERROR_ARGUMENT, "%s is missing",
                       rig ? "the place for the geometry" : "the rig");
    const camera_size size =
        width || height ? (camera_size){width, height} : rig->calibration.models[0].size;
    if (size.width || size.height)
        BM_TRY(bm_check_size(context, "the image", size.width, size.height));
    const bm_sized_rig *sized;
    BM_TRY(bm_size_rig(context, rig, size, &sized));
    *geometry = &sized->geometry;
    return BMATCH_OK;
}

void bm_plan_rectifying(bm_conversions *plan, const bm_sized_rig *rig, bmatch_side side,
                        const bmatch_plane *raw, const bmatch_plane *rectified)
{
    const int stage = rig->fit.rectifies ? BM_CONVERT_REMAP : BM_CONVERT_COPY;
    plan->maps = rig->fit.rectifies ? &rig->maps : NULL;
    bm_plan_conversion(plan, (bm_planned_conversion){stage, raw, rectified, side});
}
