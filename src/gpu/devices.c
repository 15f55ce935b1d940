/* Finding and describing GPUs, and putting the driver's errors into words. */
#include <stdio.h>
#include <string.h>

#include "gpu/modules.h"
#include "gpu/state.h"

enum { OLDEST_ARCHITECTURE = 61 }; /* the first with dp4a */

/* For the words of an error, so a failure here is not one more: it gives 0. */
static int ask_quietly(const bm_gpu *gpu, int which)
{
    int device = 0, value = 0;
    if (gpu->driver->cuDeviceGet(&device, gpu->index) == CU_SUCCESS)
        gpu->driver->cuDeviceGetAttribute(&value, which, device);
    return value;
}

/* NULL unless the result is a refusal of the device code. */
static const char *remedy_for_code(const bm_gpu *gpu, int result)
{
    switch (result) {
    case CU_NO_BINARY_FOR_GPU:
    case CU_INVALID_PTX:
        if (10 * ask_quietly(gpu, CU_CAPABILITY_MAJOR) + ask_quietly(gpu, CU_CAPABILITY_MINOR) <
            OLDEST_ARCHITECTURE)
            return "take a GPU of sm_61 or later";
        return "run ./quickstart on this machine, or configure with --with-cuda-arch=native and "
               "a compiler that knows this GPU";
    case CU_INVALID_IMAGE:
    case CU_UNSUPPORTED_PTX_VERSION:
        return "update the driver, or build with clang or an nvcc that is no newer than it";
    case CU_JIT_COMPILER_NOT_FOUND:
        return "install the driver's libnvidia-ptxjitcompiler, or build for this GPU with nvcc";
    case CU_JIT_DISABLED: return "unset CUDA_DISABLE_PTX_JIT, or build for this GPU with nvcc";
    default: return NULL;
    }
}

static bmatch_status explain_code(bm_gpu *gpu, int result, const char *remedy)
{
    int version = 0; /* 1000 major + 10 minor */
    gpu->driver->cuDriverGetVersion(&version);
    const bool lacking = result == CU_NO_BINARY_FOR_GPU || result == CU_UNSUPPORTED_PTX_VERSION;
    return bm_fail(gpu->context, lacking ? BMATCH_ERROR_UNAVAILABLE : BMATCH_ERROR_DEVICE,
                   "GPU %d cannot run this build's device code (%s): it is sm_%d%d with a driver "
                   "for CUDA %d.%d, and the build has %s; %s; --backend cpu does without it",
                   gpu->index, bm_driver_error(gpu->driver, result),
                   ask_quietly(gpu, CU_CAPABILITY_MAJOR), ask_quietly(gpu, CU_CAPABILITY_MINOR),
                   version / 1000, version % 1000 / 10, bm_device_code, remedy);
}

/* Why a GPU gives no context, and what to do. NULL unless its compute mode is the reason. */
static const char *forbidding_mode(const bm_gpu *gpu)
{
    switch (ask_quietly(gpu, CU_COMPUTE_MODE)) {
    case CU_PROHIBITED: return "prohibited; an administrator can run nvidia-smi -c DEFAULT";
    case CU_EXCLUSIVE_PROCESS:
        return "exclusive, and another process holds it; wait for that, or choose another device";
    default: return NULL;
    }
}

static bmatch_status explain(bm_gpu *gpu, int result, const char *call)
{
    const char *text = bm_driver_error(gpu->driver, result);
    if (result == CU_OUT_OF_MEMORY)
        return bm_fail(gpu->context, BMATCH_ERROR_MEMORY,
                       "GPU %d is out of memory (%s); free some, or use --backend cpu", gpu->index,
                       call);
    const char *remedy = remedy_for_code(gpu, result);
    if (remedy)
        return explain_code(gpu, result, remedy);
    const char *mode = strcmp(call, "cuDevicePrimaryCtxRetain") == 0 ? forbidding_mode(gpu) : NULL;
    if (mode)
        return bm_fail(gpu->context, BMATCH_ERROR_DEVICE,
                       "GPU %d cannot be used (%s): its compute mode is %s; --backend cpu does "
                       "without it",
                       gpu->index, text, mode);
    return bm_fail(gpu->context, BMATCH_ERROR_DEVICE,
                   "GPU %d failed in %s: %s (error %d); --backend cpu does without it", gpu->index,
                   call, text, result);
}

bool bm_gpu_check(bm_gpu *gpu, int result, const char *call)
{
    if (result != CU_SUCCESS && gpu->status == BMATCH_OK)
        gpu->status = explain(gpu, result, call);
    return result == CU_SUCCESS;
}

static int attribute(bm_gpu *gpu, int device, int which)
{
    int value = 0;
    return BM_CALL(gpu, cuDeviceGetAttribute, &value, which, device) ? value : 0;
}

bmatch_status bm_gpu_find(bmatch_context *context, int index, bm_gpu *gpu, int *device)
{
    const char *reason;
    *gpu = (bm_gpu){.context = context, .driver = bm_start_driver(&reason), .index = index};
    if (!gpu->driver)
        return bm_fail(context, BMATCH_ERROR_UNAVAILABLE, "no GPU can be used: %s", reason);
    int count = 0;
    if (BM_CALL(gpu, cuDeviceGetCount, &count) && (index < 0 || index >= count))
        return bm_fail(context, BMATCH_ERROR_UNAVAILABLE,
                       "there is no GPU %d: the driver shows %d, counted from 0; "
                       "'bmatch info' lists them",
                       index, count);
    if (BM_CALL(gpu, cuDeviceGet, device, index)) {
        gpu->traits.multiprocessors = attribute(gpu, *device, CU_MULTIPROCESSORS);
        gpu->traits.threads_per_multiprocessor =
            attribute(gpu, *device, CU_THREADS_PER_MULTIPROCESSOR);
        gpu->traits.shared_bytes = attribute(gpu, *device, CU_SHARED_BYTES_OPT_IN);
    }
    return gpu->status;
}

const bm_gpu_traits *bm_gpu_traits_of(const bm_gpu *gpu) { return &gpu->traits; }

const char *bmatch_describe_gpu(bmatch_context *context, int index)
{
    bm_gpu gpu;
    int device = 0;
    if (!context || bm_gpu_find(context, index, &gpu, &device) != BMATCH_OK)
        return NULL;
    int major = attribute(&gpu, device, CU_CAPABILITY_MAJOR);
    int minor = attribute(&gpu, device, CU_CAPABILITY_MINOR);
    char name[128];
    size_t bytes;
    if (!BM_CALL(&gpu, cuDeviceGetName, name, sizeof name, device) ||
        !BM_CALL(&gpu, cuDeviceTotalMem, &bytes, device))
        return NULL;
    snprintf(context->text, sizeof context->text, "%s, sm_%d%d, %d multiprocessors, %zu MiB", name,
             major, minor, gpu.traits.multiprocessors, bytes >> 20);
    return context->text;
}
