#include "convert/job.h"

const bmatch_plane *bm_own_plane(bm_conversions *plan, int format, int width, int height,
                                 int memory)
{
    bmatch_plane *plane = &plan->own[plan->own_count++];
    *plane = (bmatch_plane){NULL, 0, width, height, format, memory};
    return plane;
}

const bmatch_plane *bm_plan_conversion(bm_conversions *plan, bm_planned_conversion conversion)
{
    plan->list[plan->count++] = conversion;
    return conversion.to;
}

const bmatch_plane *bm_plan_luma(bm_conversions *plan, const bmatch_plane *image)
{
    if (!bm_is_colour(image->format))
        return image;
    const bmatch_plane *luma = bm_own_plane(plan, bm_luma_format(image->format), image->width,
                                            image->height, image->memory);
    return bm_plan_conversion(
        plan, (bm_planned_conversion){.stage = BM_CONVERT_LUMA, .from = image, .to = luma});
}

bool bm_converts_on_gpu(const bm_conversions *plan, int index)
{
    const bm_conversion conversion = bm_conversion_of(plan, index);
    return conversion.from.memory == BMATCH_DEVICE || conversion.to.memory == BMATCH_DEVICE ||
           conversion.states.memory == BMATCH_DEVICE;
}

void bm_take_own_planes(bm_layout *layout, bm_conversions *plan, int memory)
{
    for (bmatch_plane *own = plan->own; own < plan->own + plan->own_count; own++) {
        if (own->memory != memory)
            continue;
        *own = bm_take_plane(layout, own->format, own->width, own->height, 0, 0);
        own->memory = memory;
    }
}

bm_conversion bm_conversion_of(const bm_conversions *plan, int index)
{
    const bm_planned_conversion *planned = &plan->list[index];
    bm_conversion conversion = {
        .from = *planned->from, .to = *planned->to, .reprojection = plan->reprojection};
    if (planned->stage == BM_CONVERT_REMAP || planned->stage == BM_CONVERT_REMAP_MASK)
        conversion.map = plan->maps->sides[planned->side];
    if (planned->stage == BM_CONVERT_POINTS)
        conversion.states = *plan->states;
    return conversion;
}
