/* Finding and describing GPUs, and putting the driver's errors into words. */
#include <stdio.h>

#include "gpu/state.h"

static bmatch_status explain(bm_gpu *gpu, int result, const char *call)
{
    const char *text = bm_driver_error(gpu->driver, result);
    if (result == CU_OUT_OF_MEMORY)
        return bm_fail(gpu->context, BMATCH_ERROR_MEMORY,
                       "GPU %d is out of memory (%s); free some, or use --backend cpu", gpu->index,
                       call);
    if (result == CU_NO_BINARY_FOR_GPU || result == CU_UNSUPPORTED_PTX_VERSION)
        return bm_fail(gpu->context, BMATCH_ERROR_UNAVAILABLE,
                       "GPU %d cannot run this build's device code (%s); update the driver, "
                       "configure with --with-cuda-arch, or use --backend cpu",
                       gpu->index, text);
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
