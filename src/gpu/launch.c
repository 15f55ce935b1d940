/* Loading modules when they are first needed, and launching their kernels. */
#include <stdio.h>
#include <string.h>

#include "base/arithmetic.h"
#include "gpu/modules.h"
#include "gpu/state.h"

enum { FIRST_WAITING_ARCHITECTURE = 90 };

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
    int architecture;
    if (!BM_CALL(gpu, cuFuncGetAttribute, &architecture, CU_PTX_ARCHITECTURE, function))
        return NULL;
    bm_cached_kernel *kernel = &gpu->kernels[gpu->kernels_found++ % BM_CACHED_KERNELS];
    *kernel = (bm_cached_kernel){.function = function,
                                 .waits = architecture >= FIRST_WAITING_ARCHITECTURE};
    snprintf(kernel->name, sizeof kernel->name, "%s", launch->kernel);
    return kernel;
}

static const bm_cached_kernel *prepare(bm_gpu *gpu, const bm_launch *launch)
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
    return kernel;
}

static unsigned extent(int count) { return (unsigned)bm_max(count, 1); }

void bm_gpu_launch(bm_gpu *gpu, const bm_launch *launch, const void *parameters)
{
    static const cu_launch_attribute overlap = {.id = CU_OVERLAP_PREVIOUS_KERNEL, .value = {1}};
    const bm_cached_kernel *kernel = launch->blocks[0] > 0 ? prepare(gpu, launch) : NULL;
    if (!kernel)
        return;
    const cu_launch shape = {
        {extent(launch->blocks[0]), extent(launch->blocks[1]), extent(launch->blocks[2])},
        {extent(launch->threads[0]), extent(launch->threads[1]), 1},
        (unsigned)launch->shared_bytes,
        gpu->stream,
        &overlap,
        1};
    const unsigned *blocks = shape.blocks, *threads = shape.threads;
    void *arguments[] = {(void *)parameters};
    const bm_driver *driver = gpu->driver;
    const int result =
        kernel->waits && driver->cuLaunchKernelEx
            ? driver->cuLaunchKernelEx(&shape, kernel->function, arguments, NULL)
            : driver->cuLaunchKernel(kernel->function, blocks[0], blocks[1], blocks[2], threads[0],
                                     threads[1], threads[2], shape.shared_bytes, gpu->stream,
                                     arguments, NULL);
    bm_gpu_check(gpu, result, launch->kernel);
}

int bm_gpu_resident_blocks(bm_gpu *gpu, const bm_launch *launch)
{
    const bm_cached_kernel *kernel = prepare(gpu, launch);
    int threads = launch->threads[0] * bm_max(launch->threads[1], 1);
    int blocks = 0;
    return kernel && BM_CALL(gpu, cuOccupancyMaxActiveBlocksPerMultiprocessor, &blocks,
                             kernel->function, threads, (size_t)launch->shared_bytes)
               ? blocks
               : 0;
}
