/* For tests that need a GPU. They use the stand-in driver, or with BMATCH_TEST_DRIVER=real the
 * machine's own. List them in $(gpu_tests) to have both. */
#ifndef BM_TESTS_GPU_CHECK_H
#define BM_TESTS_GPU_CHECK_H

#include <dlfcn.h>

#include "gpu/gpu.h"
#include "planes.h"

#define STAND_IN_DRIVER "tests/cuda/.libs/libcuda.so.1"

static inline bool on_real_gpu(void)
{
    const char *driver = getenv("BMATCH_TEST_DRIVER");
    return driver && strcmp(driver, "real") == 0;
}

static inline void skip_test(const char *reason)
{
    printf("skipped: %s\n", reason);
    exit(EXIT_SKIPPED);
}

/* Once it is loaded, the library's request for libcuda.so.1 finds it. Returns its handle. */
static inline void *load_stand_in(void)
{
    void *library = dlopen(STAND_IN_DRIVER, RTLD_NOW);
    if (!library)
        skip_test("needs the optional CUDA compiler: the stand-in driver was not built");
    return library;
}

/* Skips the test where there is no GPU to be had. */
static inline void require_gpu(void)
{
    if (!on_real_gpu())
        load_stand_in();
    bmatch_context *context = bmatch_create();
    const char *description = context ? bmatch_describe_gpu(context, 0) : NULL;
    printf("%s\n", description ? description : context ? bmatch_message(context) : "no memory");
    bmatch_destroy(context);
    if (!description && on_real_gpu())
        skip_test("needs a GPU");
    if (!description)
        exit(EXIT_FAILURE);
}

enum { MOST_PLANES = 8 };

/* Copies of host planes in device memory, for a test to pass as a caller's own. */
typedef struct device_planes {
    bmatch_context *owner; /* holds the memory; bmatch_destroy frees it */
    int count;
    const bmatch_plane *host;
    bmatch_plane device[MOST_PLANES];
} device_planes;

/* Rows start one sample past alignment and do not touch, as in a crop of a larger image. */
static inline void lay_out_device_planes(void *job, bm_layout *layout)
{
    device_planes *planes = job;
    for (int i = 0; i < planes->count; i++) {
        bmatch_plane plane = planes->host[i];
        int sample = bm_sample_size(plane.format);
        plane.stride += 3 * sample;
        plane.data = bm_take(layout, (uint64_t)(plane.stride * plane.height));
        plane.data = layout->base ? (char *)plane.data + sample : NULL;
        plane.memory = BMATCH_DEVICE;
        planes->device[i] = plane;
    }
}

static inline bmatch_status send_planes(bmatch_context *context, bm_gpu *gpu, void *job)
{
    (void)context;
    device_planes *planes = job;
    BM_TRY(bm_gpu_lay_out(gpu, BM_SCRATCH_MATCH, lay_out_device_planes, planes));
    for (int i = 0; i < planes->count; i++)
        bm_gpu_upload(gpu, &planes->device[i], &planes->host[i]);
    return BMATCH_OK;
}

static inline bmatch_status fetch_planes(bmatch_context *context, bm_gpu *gpu, void *job)
{
    (void)context;
    device_planes *planes = job;
    for (int i = 0; i < planes->count; i++)
        bm_gpu_download(gpu, &planes->host[i], &planes->device[i]);
    return BMATCH_OK;
}

static inline device_planes copy_to_device(const bmatch_plane *host, int count)
{
    device_planes planes = {.owner = bmatch_create(), .count = count, .host = host};
    if (!planes.owner || bm_gpu_run(planes.owner, send_planes, &planes) != BMATCH_OK)
        abort();
    return planes;
}

/* Copies them all back to the host planes, and frees them. */
static inline void return_to_host(device_planes *planes)
{
    if (bm_gpu_run(planes->owner, fetch_planes, planes) != BMATCH_OK)
        abort();
    bmatch_destroy(planes->owner);
}

/* A kind of job: how a trial of it gets its packed planes, and how it is matched. */
typedef struct job_kind {
    int plane_count;
    void (*make_planes)(const void *trial, bmatch_plane *planes);
    void (*match)(bmatch_context *context, const void *trial, const bmatch_plane *planes);
} job_kind;

/* Matches the trial on both back ends. Returns the first plane that differs, or -1. */
static inline int compare_back_ends(job_kind kind, bmatch_context *cpu, bmatch_context *gpu,
                                    const void *trial, bool on_device)
{
    bmatch_plane expected[MOST_PLANES], found[MOST_PLANES];
    kind.make_planes(trial, expected);
    kind.make_planes(trial, found);
    kind.match(cpu, trial, expected);
    if (on_device) {
        device_planes planes = copy_to_device(found, kind.plane_count);
        kind.match(gpu, trial, planes.device);
        return_to_host(&planes);
    } else {
        kind.match(gpu, trial, found);
    }
    int differing = -1;
    for (int i = kind.plane_count - 1; i >= 0; i--) {
        size_t bytes = (size_t)(found[i].stride * found[i].height);
        differing = memcmp(found[i].data, expected[i].data, bytes) == 0 ? differing : i;
        free(found[i].data);
        free(expected[i].data);
    }
    return differing;
}

#endif
