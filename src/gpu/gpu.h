/* What a pipeline does with a GPU. Calls queue work on the context's stream, in order. The
 * first error sticks: every later call of the job does nothing, and bm_gpu_wait returns it. */
#ifndef BM_GPU_GPU_H
#define BM_GPU_GPU_H

#include "base/context.h"

typedef struct bm_gpu bm_gpu;

/* Queues the job with the calls below. The caller waits for it and reports the GPU's first
 * error, so the function need only return errors of its own. */
typedef bmatch_status bm_gpu_function(bmatch_context *context, bm_gpu *gpu, void *job);

/* Runs `function` with the GPU that the option "device" names, and waits for what it queued. The
 * calling thread's current CUDA context is the same afterwards. */
bmatch_status bm_gpu_run(bmatch_context *context, bm_gpu_function *function, void *job);

/* Waits for all that is queued, and completes the copies to the host. */
bmatch_status bm_gpu_wait(bm_gpu *gpu);

/* The second waits only for what was queued before the first, and completes no copy. */
void bm_gpu_set_mark(bm_gpu *gpu);
bmatch_status bm_gpu_wait_for_mark(bm_gpu *gpu);

/* Within a job, runs `function` on a second stream, and waits for that alone. Its work follows
 * neither the job's nor the caller's. So what it reads must have been waited for, behind a kernel
 * or a copy of the job, and the job must have queued no copy since. */
bmatch_status bm_gpu_run_aside(bm_gpu *gpu, bm_gpu_function *function, void *job);

typedef struct bm_gpu_traits {
    int multiprocessors;
    int threads_per_multiprocessor;
    int shared_bytes; /* the most that a block may have: 48 KB or more */
} bm_gpu_traits;

const bm_gpu_traits *bm_gpu_traits_of(const bm_gpu *gpu);

/* ---- Memory ---- */

/* As bm_lay_out, in one of the context's device buffers. */
bmatch_status bm_gpu_lay_out(bm_gpu *gpu, enum bm_scratch buffer, bm_layout_function *lay_out,
                             void *job);

/* The context's one buffer of host memory that kernels may write. A small result comes back sooner
 * that way than by a copy: the host may read it after bm_gpu_wait. Asking for more bytes than
 * before waits, and loses the contents. NULL after an error. */
void *bm_gpu_mapped_memory(bm_gpu *gpu, size_t bytes);

/* Notes whose maps BM_SCRATCH_MAPS is about to hold, and returns whose it held, or 0. */
uint64_t bm_gpu_swap_maps(bm_gpu *gpu, uint64_t serial);

static inline const bmatch_plane *bm_if_given(const bmatch_plane *plane)
{
    return plane->data ? plane : NULL;
}

/* What kernels use in place of a caller's plane: the plane itself if it is in device memory, else
 * room for a copy. For NULL, a plane whose data is NULL. Count on no alignment and no padding. */
bmatch_plane bm_gpu_take_mirror(bm_layout *layout, const bmatch_plane *plane);

/* Copy between a plane on the device and a caller's plane of the same size, wherever that lies.
 * They do nothing if the caller's plane is NULL or its own mirror. A host plane is read at once,
 * but written only by the next bm_gpu_wait. */
void bm_gpu_upload(bm_gpu *gpu, const bmatch_plane *device, const bmatch_plane *from);
void bm_gpu_download(bm_gpu *gpu, const bmatch_plane *to, const bmatch_plane *device);

/* Upload and download for arrays of less than 2 GB. */
void bm_gpu_write(bm_gpu *gpu, void *device, const void *host, size_t bytes);
void bm_gpu_read(bm_gpu *gpu, void *host, const void *device, size_t bytes);

void bm_gpu_fill(bm_gpu *gpu, void *device, uint8_t value, size_t bytes);

/* ---- Kernels ---- */

enum { BM_WARP_SIZE = 32 };

typedef struct bm_launch {
    const char *module; /* JOB_STAGE for src/JOB/cuda/STAGE.cu */
    const char *kernel; /* unique among all modules; neither string need outlast the call */
    int blocks[3];      /* x, y, z; y and z are below 65536, and count as 1 if left out */
    int threads[2];     /* x, y; likewise */
    int shared_bytes;   /* dynamic shared memory */
} bm_launch;

/* `parameters` is the struct that the kernel takes, and is copied. No blocks in x is no work. */
void bm_gpu_launch(bm_gpu *gpu, const bm_launch *launch, const void *parameters);

/* How many blocks of such a launch a multiprocessor holds at once; 0 after an error. */
int bm_gpu_resident_blocks(bm_gpu *gpu, const bm_launch *launch);

/* The device's time for what is queued between the two calls; the second waits. */
void bm_gpu_start_timer(bm_gpu *gpu);
double bm_gpu_stop_timer(bm_gpu *gpu);

#endif
