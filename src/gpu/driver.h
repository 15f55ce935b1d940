/* The part of the CUDA driver API that bmatch uses, declared here and loaded at run time. */
#ifndef BM_GPU_DRIVER_H
#define BM_GPU_DRIVER_H

#include <stdbool.h>
#include <stddef.h>

/* Results. */
enum {
    CU_SUCCESS = 0,
    CU_INVALID_VALUE = 1,
    CU_OUT_OF_MEMORY = 2,
    CU_STUB_LIBRARY = 34,
    CU_DEVICE_UNAVAILABLE = 46,
    CU_NO_DEVICE = 100,
    CU_INVALID_IMAGE = 200,
    CU_NO_BINARY_FOR_GPU = 209,
    CU_INVALID_PTX = 218,
    CU_JIT_COMPILER_NOT_FOUND = 221,
    CU_UNSUPPORTED_PTX_VERSION = 222,
    CU_JIT_DISABLED = 223,
    CU_NOT_FOUND = 500,
    CU_LAUNCH_FAILED = 719,
    CU_SYSTEM_NOT_READY = 802,
    CU_DRIVER_MISMATCH = 803,
    CU_COMPAT_NOT_SUPPORTED = 804
};

/* Attributes of devices, and of functions. */
enum {
    CU_MULTIPROCESSORS = 16,
    CU_COMPUTE_MODE = 20,
    CU_THREADS_PER_MULTIPROCESSOR = 39,
    CU_CAPABILITY_MAJOR = 75,
    CU_CAPABILITY_MINOR = 76,
    CU_SHARED_BYTES_OPT_IN = 97
};
enum { CU_PTX_ARCHITECTURE = 5, CU_MAX_DYNAMIC_SHARED_BYTES = 8 };

/* Compute modes, besides the default. */
enum { CU_PROHIBITED = 2, CU_EXCLUSIVE_PROCESS = 3 };

/* A stream that does not wait for the default stream. */
enum { CU_NON_BLOCKING = 1 };

enum { CU_EVENT_UNTIMED = 2 };

enum { CU_MEMORY_HOST = 1, CU_MEMORY_DEVICE = 2 };

/* CUdeviceptr is an integer as wide as a pointer, and is passed like one. */
typedef void *cu_address;
typedef struct cu_context *cu_context;
typedef struct cu_stream *cu_stream;
typedef struct cu_event *cu_event;
typedef struct cu_module *cu_module;
typedef struct cu_function *cu_function;

/* CUDA_MEMCPY2D. */
typedef struct cu_copy_side {
    size_t x, y;
    int memory;
    void *host;
    cu_address device;
    void *array;
    size_t pitch;
} cu_copy_side;

typedef struct cu_copy {
    cu_copy_side from, to;
    size_t row_bytes, rows;
} cu_copy;

/* CUlaunchAttribute and CUlaunchConfig. */
enum { CU_OVERLAP_PREVIOUS_KERNEL = 6 };

typedef struct cu_launch_attribute {
    _Alignas(8) int id;
    int padding;
    int value[16];
} cu_launch_attribute;

typedef struct cu_launch {
    unsigned blocks[3], threads[3], shared_bytes;
    cu_stream stream;
    const cu_launch_attribute *attributes;
    unsigned attribute_count;
} cu_launch;

typedef int cu_launch_function(const cu_launch *shape, cu_function function, void **parameters,
                               void **extra);

/* X(name, suffix of the symbol, parameters). Each returns a result. */
#define BM_DRIVER_CALLS(X)                                                                         \
    X(cuInit, , (unsigned flags))                                                                  \
    X(cuDriverGetVersion, , (int *version))                                                        \
    X(cuGetErrorString, , (int result, const char **text))                                         \
    X(cuDeviceGetCount, , (int *count))                                                            \
    X(cuDeviceGet, , (int *device, int index))                                                     \
    X(cuDeviceGetName, , (char *name, int size, int device))                                       \
    X(cuDeviceGetAttribute, , (int *value, int attribute, int device))                             \
    X(cuDeviceTotalMem, _v2, (size_t * bytes, int device))                                         \
    X(cuDevicePrimaryCtxRetain, , (cu_context * context, int device))                              \
    X(cuCtxPushCurrent, _v2, (cu_context context))                                                 \
    X(cuCtxPopCurrent, _v2, (cu_context * context))                                                \
    X(cuStreamCreate, , (cu_stream * stream, unsigned flags))                                      \
    X(cuStreamDestroy, _v2, (cu_stream stream))                                                    \
    X(cuStreamSynchronize, , (cu_stream stream))                                                   \
    X(cuEventCreate, , (cu_event * event, unsigned flags))                                         \
    X(cuEventDestroy, _v2, (cu_event event))                                                       \
    X(cuEventRecord, , (cu_event event, cu_stream stream))                                         \
    X(cuEventSynchronize, , (cu_event event))                                                      \
    X(cuEventElapsedTime, , (float *ms, cu_event start, cu_event end))                             \
    X(cuMemAlloc, _v2, (cu_address * address, size_t bytes))                                       \
    X(cuMemFree, _v2, (cu_address address))                                                        \
    X(cuMemAllocHost, _v2, (void **address, size_t bytes))                                         \
    X(cuMemFreeHost, , (void *address))                                                            \
    X(cuMemcpy2DAsync, _v2, (const cu_copy *copy, cu_stream stream))                               \
    X(cuMemsetD8Async, ,                                                                           \
      (cu_address address, unsigned char value, size_t bytes, cu_stream stream))                   \
    X(cuModuleLoadData, , (cu_module * module, const void *image))                                 \
    X(cuModuleUnload, , (cu_module module))                                                        \
    X(cuModuleGetFunction, , (cu_function * function, cu_module module, const char *name))         \
    X(cuFuncGetAttribute, , (int *value, int attribute, cu_function function))                     \
    X(cuFuncSetAttribute, , (cu_function function, int attribute, int value))                      \
    X(cuOccupancyMaxActiveBlocksPerMultiprocessor, ,                                               \
      (int *blocks, cu_function function, int threads, size_t shared_bytes))                       \
    X(cuLaunchKernel, ,                                                                            \
      (cu_function function, unsigned blocks_x, unsigned blocks_y, unsigned blocks_z,              \
       unsigned threads_x, unsigned threads_y, unsigned threads_z, unsigned shared_bytes,          \
       cu_stream stream, void **parameters, void **extra))

typedef struct bm_driver {
/* NOLINTNEXTLINE(bugprone-macro-parentheses): a declarator */
#define BM_DRIVER_FIELD(name, suffix, parameters) int(*name) parameters;
    BM_DRIVER_CALLS(BM_DRIVER_FIELD)
    cu_launch_function *cuLaunchKernelEx; /* NULL before CUDA 11.8 */
} bm_driver;

/* Loads and starts the driver, once in a process. NULL where that fails; `reason` then says why,
 * and what to do. */
const bm_driver *bm_start_driver(const char **reason);

/* Whether the process has no GPU to miss: the machine has none, or it is hidden on purpose. It
 * starts the driver to find out. */
bool bm_no_gpu_present(void);

/* Whether the driver is running already, so that using it costs no start. */
bool bm_driver_started(void);

/* The driver's words for a result. */
const char *bm_driver_error(const bm_driver *driver, int result);

#endif
