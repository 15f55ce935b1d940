#include "convert/cpu/backend.h"

#include "base/context.h"
#include "base/tiles.h"
#include "convert/cpu/kernels.h"
#include "simd/builds.h"

BM_ISA_TABLES(bm_convert_kernel_table, bm_convert_kernels);

enum { STRIP_ROWS = 16 };

typedef struct tiled_conversion {
    bm_conversion conversion;
    bm_convert_kernel *kernel;
} tiled_conversion;

static void lay_out(void *plan, bm_layout *layout)
{
    bm_take_own_planes(layout, plan, BMATCH_HOST);
}

static void convert_strip(void *argument, int strip, int worker)
{
    (void)worker;
    const tiled_conversion *tiled = argument;
    const int end = bm_min((strip + 1) * STRIP_ROWS, tiled->conversion.to.height);
    for (int y = strip * STRIP_ROWS; y < end; y++)
        tiled->kernel(&tiled->conversion, y);
}

bmatch_status bm_convert_on_cpu(bmatch_context *context, void *argument)
{
    bm_conversions *plan = argument;
    BM_TRY(bm_lay_out(context, &context->scratch[BM_SCRATCH_CONVERTED], lay_out, plan));
    const bm_convert_kernel_table *kernels = bm_convert_kernels[context->resolved.isa];
    for (int i = 0; i < plan->count; i++) {
        tiled_conversion tiled = {bm_conversion_of(plan, i), kernels->stages[plan->list[i].stage]};
        if (!bm_converts_on_gpu(plan, i))
            bm_run_tiles(context->resolved.threads,
                         bm_divide_up(tiled.conversion.to.height, STRIP_ROWS), convert_strip,
                         &tiled);
    }
    return BMATCH_OK;
}
