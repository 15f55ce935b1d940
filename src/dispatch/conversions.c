#include "dispatch/conversions.h"

#include "base/tiles.h"
#include "convert/cpu/backend.h"
#include "convert/cuda/backend.h"
#include "dispatch/backend.h"
#include "dispatch/isa.h"

static bool needs_gpu(const bm_conversions *plan)
{
    bool needed = false;
    for (int i = 0; i < plan->count; i++)
        needed |= bm_converts_on_gpu(plan, i);
    for (int i = 0; i < plan->own_count; i++)
        needed |= plan->own[i].memory == BMATCH_DEVICE;
    return needed;
}

bmatch_status bm_convert(bmatch_context *context, bm_conversions *plan)
{
    if (plan->count == 0 && plan->own_count == 0)
        return BMATCH_OK;
    BM_TRY(bm_resolve_isa(context));
    BM_TRY(bm_lead_team(context, bm_convert_on_cpu, plan));
    const bm_work work = {.on_gpu = bm_convert_on_gpu, .job = plan};
    return needs_gpu(plan) ? bm_run_on_device(context, &work) : BMATCH_OK;
}
