/* Loading modules when they are first needed, and launching their kernels. */
#include <stdio.h>
#include <string.h>

#include "base/arithmetic.h"
#include "gpu/modules.h"
#include "gpu/state.h"

static cu_module load_module(bm_gpu *gpu, const char *name)
{
    for (int i = 0; i < BM_MAX_MODULES && bm_modules[i].name; i++) {
        if (strcmp(bm_modules[i].name, name) != 0)
            continue;
        cu_module module;
        if (!gpu->modules[i] && BM_CALL(gpu, cuModuleLoadData, &module, bm_modules[i].image))
            gpu->modules[i] = module;
        return gpu->modules[i];
    }
    bm_gpu_check(gpu, CU_NOT_FOUND, name);
    return NULL;
}

/* A full cache forgets its oldest kernel. */
static bm_cached_kernel *find_kernel(bm_gpu *gpu, const bm_launch *launch)
{
    for (int i = 0; i < bm_min(gpu->kernels_found, BM_CACHED_KERNELS); i++)
        if (strcmp(gpu->kernels[i].name, launch->kernel) == 0)
            return &gpu->kernels[i];
    cu_module module = load_module(gpu, launch->module);
    cu_function function;
    if (!module ||
        !bm_gpu_check(gpu, gpu->driver->cuModuleGetFunction(&function, module, launch->kernel),
                      launch->kernel))
        return NULL;
    bm_cached_kernel *kernel = &gpu->kernels[gpu->kernels_found++ % BM_CACHED_KERNELS];
    *kernel = (bm_cached_kernel){.function = function};
    snprintf(kernel->name, sizeof kernel->name, "%s", launch->kernel);
    return kernel;
}

static cu_function prepare(bm_gpu *gpu, const bm_launch *launch)
{
    bm_cached_kernel *kernel = gpu->status == BMATCH_OK ? find_kernel(gpu, launch) : NULL;
    if (!kernel)
        return NULL;
    if (launch->shared_bytes > kernel->shared_bytes) {
        if (!BM_CALL(gpu, cuFuncSetAttribute, kernel->function, CU_MAX_DYNAMIC_SHARED_BYTES,
                     launch->shared_bytes))
            return NULL;
        kernel->shared_bytes = launch->shared_bytes;
    }
    return kernel->function;
}

static unsigned extent(int count) { return (unsigned)bm_max(count, 1); }

void bm_gpu_launch(bm_gpu *gpu, const bm_launch *launch, const void *parameters)
{
    cu_function function = launch->blocks[0] > 0 ? prepare(gpu, launch) : NULL;
    if (!function)
        return;
    void *arguments[] = {(void *)parameters};
    int result = gpu->driver->cuLaunchKernel(
        function, extent(launch->blocks[0]), extent(launch->blocks[1]), extent(launch->blocks[2]),
        extent(launch->threads[0]), extent(launch->threads[1]), 1, (unsigned)launch->shared_bytes,
        gpu->stream, arguments, NULL);
    bm_gpu_check(gpu, result, launch->kernel);
}

int bm_gpu_resident_blocks(bm_gpu *gpu, const bm_launch *launch)
{
    cu_function function = prepare(gpu, launch);
    int threads = launch->threads[0] * bm_max(launch->threads[1], 1);
    int blocks = 0;
    return BM_CALL(gpu, cuOccupancyMaxActiveBlocksPerMultiprocessor, &blocks, function, threads,
                   (size_t)launch->shared_bytes)
               ? blocks
               : 0;
}
