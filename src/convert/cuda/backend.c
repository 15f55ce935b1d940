#include "convert/cuda/backend.h"

#include "convert/cuda/launch.h"

static const char *const kernels[BM_CONVERT_STAGES] = {[BM_CONVERT_LUMA] = "convert_luma",
                                                       [BM_CONVERT_REMAP] = "convert_remap",
                                                       [BM_CONVERT_REMAP_MASK] =
                                                           "convert_remap_mask",
                                                       [BM_CONVERT_DEPTH] = "convert_depth",
                                                       [BM_CONVERT_POINTS] = "convert_points"};

typedef struct engine {
    bm_conversions *plan;
    bmatch_plane maps[2];                       /* on the device */
    bm_conversion mirrored[BM_MAX_CONVERSIONS]; /* with their planes' mirrors */
} engine;

static void lay_out_own_planes(void *plan, bm_layout *layout)
{
    bm_take_own_planes(layout, plan, BMATCH_DEVICE);
}

static void lay_out_maps(void *argument, bm_layout *layout)
{
    engine *cuda = argument;
    for (int side = 0; side < 2; side++)
        cuda->maps[side] = bm_gpu_take_mirror(layout, &cuda->plan->maps->sides[side]);
}

static void lay_out_mirrors(void *argument, bm_layout *layout)
{
    engine *cuda = argument;
    for (int i = 0; i < cuda->plan->count; i++) {
        if (!bm_converts_on_gpu(cuda->plan, i))
            continue;
        const bm_conversion given = bm_conversion_of(cuda->plan, i);
        bm_conversion *mirrored = &cuda->mirrored[i];
        *mirrored = given;
        mirrored->from = bm_gpu_take_mirror(layout, &given.from);
        mirrored->to = cuda->plan->list[i].stage == BM_CONVERT_COPY
                           ? mirrored->from
                           : bm_gpu_take_mirror(layout, &given.to);
        mirrored->states = bm_gpu_take_mirror(layout, bm_if_given(&given.states));
        mirrored->map = cuda->maps[cuda->plan->list[i].side];
    }
}

/* The maps stay on the device from one call to the next. */
static bmatch_status provide_maps(bm_gpu *gpu, engine *cuda)
{
    const bm_maps *maps = cuda->plan->maps;
    BM_TRY(bm_gpu_lay_out(gpu, BM_SCRATCH_MAPS, lay_out_maps, cuda));
    if (bm_gpu_swap_maps(gpu, maps->serial) != maps->serial)
        for (int side = 0; side < 2; side++)
            bm_gpu_upload(gpu, &cuda->maps[side], &maps->sides[side]);
    return BMATCH_OK;
}

static void queue_conversion(bm_gpu *gpu, const engine *cuda, int index)
{
    const bm_conversion given = bm_conversion_of(cuda->plan, index);
    const bm_conversion *mirrored = &cuda->mirrored[index];
    const char *kernel = kernels[cuda->plan->list[index].stage];
    const bm_launch launch = {kernel,
                              kernel,
                              {bm_divide_up(given.to.width, BM_CONVERT_COLUMNS),
                               bm_divide_up(given.to.height, BM_CONVERT_ROWS)},
                              {BM_CONVERT_COLUMNS, BM_CONVERT_ROWS},
                              0};
    bm_gpu_upload(gpu, &mirrored->from, &given.from);
    bm_gpu_upload(gpu, &mirrored->states, bm_if_given(&given.states));
    if (kernel)
        bm_gpu_launch(gpu, &launch, mirrored);
    bm_gpu_download(gpu, &given.to, &mirrored->to);
}

bmatch_status bm_convert_on_gpu(bmatch_context *context, bm_gpu *gpu, void *plan)
{
    (void)context;
    engine cuda = {.plan = plan};
    BM_TRY(bm_gpu_lay_out(gpu, BM_SCRATCH_CONVERTED, lay_out_own_planes, plan));
    if (cuda.plan->maps)
        BM_TRY(provide_maps(gpu, &cuda));
    BM_TRY(bm_gpu_lay_out(gpu, BM_SCRATCH_MATCH, lay_out_mirrors, &cuda));
    for (int i = 0; i < cuda.plan->count; i++)
        if (bm_converts_on_gpu(cuda.plan, i))
            queue_conversion(gpu, &cuda, i);
    return BMATCH_OK;
}
