/* The inside of a bm_gpu, for the files that implement gpu.h. */
#ifndef BM_GPU_STATE_H
#define BM_GPU_STATE_H

#include "gpu/driver.h"
#include "gpu/gpu.h"

enum { BM_MAX_MODULES = 96, BM_CACHED_KERNELS = 64, BM_KERNEL_NAME_SIZE = 64, BM_MAX_PENDING = 8 };

typedef struct bm_cached_kernel {
    char name[BM_KERNEL_NAME_SIZE];
    cu_function function;
    int shared_bytes; /* the most dynamic shared memory that it has been allowed */
    bool waits;       /* by itself, for the kernel ahead of it: see ptx.h */
} bm_cached_kernel;

/* A copy between host memory and the pinned buffer. */
typedef struct bm_host_copy {
    bmatch_plane to, from;
} bm_host_copy;

struct bm_gpu {
    bmatch_context *context;
    const bm_driver *driver;
    int index; /* the option "device" */
    bm_gpu_traits traits;
    bmatch_status status; /* the job's first error */

    cu_context primary;
    cu_stream stream; /* the job's: the caller's, or else own_stream */
    cu_stream own_stream, side_stream;
    cu_event timer[2], mark;

    bm_buffer buffers[BM_SCRATCH_COUNT]; /* device memory */
    uint64_t maps_serial;                /* of those in BM_SCRATCH_MAPS, or 0 */
    bm_buffer mapped;
    bm_buffer pinned; /* for copies */
    size_t pinned_used;
    bm_host_copy pending[BM_MAX_PENDING]; /* downloads that the next wait completes */
    int pending_count;

    cu_module modules[BM_MAX_MODULES]; /* by index in bm_modules; NULL until needed */
    bm_cached_kernel kernels[BM_CACHED_KERNELS];
    int kernels_found;
};

/* Makes a driver call unless the job has failed already. True if it was made and succeeded. */
#define BM_CALL(gpu, name, ...)                                                                    \
    ((gpu)->status == BMATCH_OK && bm_gpu_check(gpu, (gpu)->driver->name(__VA_ARGS__), #name))

/* Records a failed call as the job's error, if it is the first. True for success. */
bool bm_gpu_check(bm_gpu *gpu, int result, const char *call);

/* Finds GPU `index` and reads its traits into `gpu`, without making a CUDA context. */
bmatch_status bm_gpu_find(bmatch_context *context, int index, bm_gpu *gpu, int *device);

#endif
