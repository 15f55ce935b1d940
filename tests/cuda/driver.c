/* The stand-in's entry points. Work is done at once, one call at a time. */
#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "gpu/driver.h"
#include "stand-in.h"

enum { DEVICES = 2, MULTIPROCESSORS = 4, RESIDENT_THREADS = 2048, MAX_BLOCKS_YZ = 65535 };

struct cu_stream {
    bool blocking;
};

stand_in_tally stand_in_counts;
stand_in_copy stand_in_queued;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static _Thread_local int context_depth;

/* The count of skipped calls starts again whenever the variable changes. */
static int injected_failure(const char *call)
{
    static char last_plan[80];
    static long calls;
    const char *plan = getenv("STAND_IN_FAIL");
    plan = plan ? plan : "";
    if (strcmp(plan, last_plan) != 0)
        calls = 0;
    snprintf(last_plan, sizeof last_plan, "%s", plan);
    size_t length = strcspn(plan, " ");
    bool named = length == strlen(call) && strncmp(plan, call, length) == 0;
    if (!named && strncmp(plan, "any ", 4) != 0)
        return CU_SUCCESS;
    char *rest;
    int result = (int)strtol(plan + length, &rest, 10);
    if (calls++ < strtol(rest, NULL, 10))
        return CU_SUCCESS;
    stand_in_counts.injected_failures++;
    return result;
}

static int enter(const char *call, bool needs_context)
{
    pthread_mutex_lock(&lock);
    if (needs_context && context_depth == 0)
        stand_in_abort("a call needs a current context");
    return injected_failure(call);
}

static int leave(int result)
{
    pthread_mutex_unlock(&lock);
    return result;
}

/* The body of an entry point: `work` is its result, unless a failure is injected. */
#define ENTRY(call, needs_context, work)                                                           \
    {                                                                                              \
        int injected = enter(#call, needs_context);                                                \
        return leave(injected ? injected : (work));                                                \
    }
#define ANYWHERE(call, work) ENTRY(call, false, work)
#define IN_CONTEXT(call, work) ENTRY(call, true, work)
#define ON_STREAM(call, work) IN_CONTEXT(call, (catch_up(stream, true), work))
#define DO(statement) ((void)(statement), CU_SUCCESS)

/* Holds each definition below to the library's declaration. */
#define DECLARE(name, suffix, parameters) int name##suffix parameters;
BM_DRIVER_CALLS(DECLARE)
cu_launch_function cuLaunchKernelEx;

static int setting(const char *variable, int usual)
{
    const char *text = getenv(variable);
    return text ? (int)strtol(text, NULL, 10) : usual;
}

static int shared_limit(void) { return setting("STAND_IN_SHARED_BYTES", 227 << 10); }
static int architecture(void) { return setting("STAND_IN_ARCHITECTURE", 90); }

static int attribute_value(int attribute)
{
    switch (attribute) {
    case CU_MULTIPROCESSORS: return MULTIPROCESSORS;
    case CU_THREADS_PER_MULTIPROCESSOR: return RESIDENT_THREADS;
    case CU_CAPABILITY_MAJOR: return architecture() / 10;
    case CU_CAPABILITY_MINOR: return architecture() % 10;
    case CU_COMPUTE_MODE: return setting("STAND_IN_COMPUTE_MODE", 0);
    case CU_SHARED_BYTES_OPT_IN: return shared_limit();
    default: stand_in_abort("an unknown attribute");
    }
}

static int adopt(void *object, void *handle)
{
    if (!object)
        return CU_OUT_OF_MEMORY;
    memcpy(handle, &object, sizeof object);
    stand_in_counts.allocations++;
    stand_in_counts.live_objects++;
    return CU_SUCCESS;
}

static int drop(void *object)
{
    free(object);
    stand_in_counts.live_objects--;
    return CU_SUCCESS;
}

static int push(int step)
{
    context_depth += step;
    stand_in_counts.pushed_contexts += step;
    return CU_SUCCESS;
}

static char *side_start(const cu_copy *copy, const cu_copy_side *side)
{
    bool on_device = side->memory == CU_MEMORY_DEVICE;
    char *start = on_device ? side->device : side->host;
    size_t bytes = side->pitch * (copy->rows - 1) + copy->row_bytes;
    return side->pitch >= copy->row_bytes && stand_in_holds(start, bytes) == on_device ? start
                                                                                       : NULL;
}

static int copy_rows(const cu_copy *copy)
{
    char *to = side_start(copy, &copy->to);
    const char *from = side_start(copy, &copy->from);
    if (!to || !from)
        return CU_INVALID_VALUE;
    stand_in_expose(true);
    for (size_t y = 0; y < copy->rows; y++)
        memcpy(to + y * copy->to.pitch, from + y * copy->from.pitch, copy->row_bytes);
    stand_in_expose(false);
    return CU_SUCCESS;
}

/* Work follows what its stream holds, and on a blocking stream what the default stream holds.
 * Merely waiting for a blocking stream does not wait for the default one. */
static void catch_up(cu_stream stream, bool for_work)
{
    const stand_in_copy queued = stand_in_queued;
    if (queued.copy && (queued.stream ? stream == queued.stream : for_work && stream->blocking)) {
        stand_in_queued.copy = NULL;
        copy_rows(queued.copy);
    }
}

static cu_stream new_stream(unsigned flags)
{
    cu_stream stream = malloc(sizeof *stream);
    if (stream)
        stream->blocking = !(flags & CU_NON_BLOCKING);
    return stream;
}

static int fill(void *address, int value, size_t bytes)
{
    if (!stand_in_holds(address, bytes))
        return CU_INVALID_VALUE;
    stand_in_expose(true);
    memset(address, value, bytes);
    stand_in_expose(false);
    return CU_SUCCESS;
}

static int find_kernel(cu_function *function, const char *name)
{
    char symbol[128];
    snprintf(symbol, sizeof symbol, "stand_in_kernel_%s", name);
    *function = dlsym(RTLD_DEFAULT, symbol);
    return *function ? CU_SUCCESS : CU_NOT_FOUND;
}

/* Old and new in turn, so that the library launches kernels in both of its ways. */
static int next_ptx_architecture(int attribute)
{
    static int asked;
    if (attribute != CU_PTX_ARCHITECTURE)
        stand_in_abort("an unknown attribute");
    return asked++ % 2 ? 75 : 90;
}

static int allow_shared(stand_in_kernel *kernel, int attribute, int bytes)
{
    if (attribute != CU_MAX_DYNAMIC_SHARED_BYTES || bytes > shared_limit())
        return CU_INVALID_VALUE;
    if (bytes > kernel->shared_bytes)
        kernel->shared_bytes = bytes;
    return CU_SUCCESS;
}

static int launch(const stand_in_kernel *kernel, stand_in_place shape, size_t shared_bytes,
                  const void *parameters)
{
    if (shape.threads[0] * shape.threads[1] > kernel->max_threads ||
        shape.blocks[1] > MAX_BLOCKS_YZ || shape.blocks[2] > MAX_BLOCKS_YZ ||
        shared_bytes > (size_t)kernel->shared_bytes)
        return CU_INVALID_VALUE;
    stand_in_counts.launches++;
    stand_in_now = shape;
    stand_in_expose(true);
    stand_in_run(kernel, parameters, shared_bytes);
    stand_in_expose(false);
    return CU_SUCCESS;
}

struct cu_event {
    double ms;
};

/* The signatures are the driver's, whatever the stand-in needs of them. */
#pragma GCC diagnostic ignored "-Wunused-parameter"
/* NOLINTBEGIN(misc-unused-parameters) */
/* clang-format off */
int cuGetErrorString(int result, const char **text) { return DO(*text = "a stand-in's error"); }
int cuDriverGetVersion(int *version) ANYWHERE(cuDriverGetVersion, DO(*version = 12040))
int cuInit(unsigned flags) ANYWHERE(cuInit, CU_SUCCESS)
int cuDeviceGetCount(int *count) ANYWHERE(cuDeviceGetCount, DO(*count = DEVICES))
int cuDeviceGet(int *device, int index) ANYWHERE(cuDeviceGet, DO(*device = index))
int cuDeviceGetName(char *name, int size, int device)
    ANYWHERE(cuDeviceGetName, DO(snprintf(name, (size_t)size, "Stand-in %d", device)))
int cuDeviceGetAttribute(int *value, int attribute, int device)
    ANYWHERE(cuDeviceGetAttribute, DO(*value = attribute_value(attribute)))
int cuDeviceTotalMem_v2(size_t *bytes, int device)
    ANYWHERE(cuDeviceTotalMem, DO(*bytes = (size_t)1 << 31))
int cuDevicePrimaryCtxRetain(cu_context *context, int device)
    ANYWHERE(cuDevicePrimaryCtxRetain, DO(*context = (void *)&lock))
int cuCtxPushCurrent_v2(cu_context context) ANYWHERE(cuCtxPushCurrent, push(1))
int cuCtxPopCurrent_v2(cu_context *context) { int failure = enter("cuCtxPopCurrent", true);
    push(-1); return leave(failure); }

int cuStreamCreate(cu_stream *stream, unsigned flags)
    IN_CONTEXT(cuStreamCreate, adopt(new_stream(flags), stream))
int cuStreamDestroy_v2(cu_stream stream) IN_CONTEXT(cuStreamDestroy, drop(stream))
int cuStreamSynchronize(cu_stream stream) IN_CONTEXT(cuStreamSynchronize, DO(catch_up(stream, false)))
int cuEventCreate(cu_event *event, unsigned flags)
    IN_CONTEXT(cuEventCreate, adopt(malloc(sizeof **event), event))
int cuEventDestroy_v2(cu_event event) IN_CONTEXT(cuEventDestroy, drop(event))
int cuEventRecord(cu_event event, cu_stream stream)
    IN_CONTEXT(cuEventRecord, DO(event->ms = bm_now_ms()))
int cuEventSynchronize(cu_event event) IN_CONTEXT(cuEventSynchronize, CU_SUCCESS)
int cuEventElapsedTime(float *ms, cu_event start, cu_event end)
    IN_CONTEXT(cuEventElapsedTime, DO(*ms = (float)(end->ms - start->ms)))

int cuMemAlloc_v2(cu_address *address, size_t bytes)
    IN_CONTEXT(cuMemAlloc, adopt(stand_in_allocate(bytes), address))
int cuMemFree_v2(cu_address address)
    IN_CONTEXT(cuMemFree, stand_in_free(address) ? drop(NULL) : CU_INVALID_VALUE)
int cuMemAllocHost_v2(void **address, size_t bytes)
    IN_CONTEXT(cuMemAllocHost, adopt(malloc(bytes), address))
int cuMemFreeHost(void *address) IN_CONTEXT(cuMemFreeHost, drop(address))
int cuMemcpy2DAsync_v2(const cu_copy *copy, cu_stream stream)
    ON_STREAM(cuMemcpy2DAsync, (stand_in_counts.copies++, copy_rows(copy)))
int cuMemsetD8Async(cu_address address, unsigned char value, size_t bytes, cu_stream stream)
    ON_STREAM(cuMemsetD8Async, fill(address, value, bytes))

int cuModuleLoadData(cu_module *module, const void *image)
    IN_CONTEXT(cuModuleLoadData, adopt(malloc(1), module))
int cuModuleUnload(cu_module module) IN_CONTEXT(cuModuleUnload, drop(module))
int cuModuleGetFunction(cu_function *function, cu_module module, const char *name)
    IN_CONTEXT(cuModuleGetFunction, find_kernel(function, name))
int cuFuncGetAttribute(int *value, int attribute, cu_function function)
    IN_CONTEXT(cuFuncGetAttribute, DO(*value = next_ptx_architecture(attribute)))
int cuFuncSetAttribute(cu_function function, int attribute, int value)
    IN_CONTEXT(cuFuncSetAttribute, allow_shared((void *)function, attribute, value))
int cuOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, cu_function function, int threads,
                                                size_t shared_bytes)
    IN_CONTEXT(cuOccupancyMaxActiveBlocksPerMultiprocessor, DO(*blocks = RESIDENT_THREADS / threads))
int cuLaunchKernel(cu_function function, unsigned blocks_x, unsigned blocks_y, unsigned blocks_z,
                   unsigned threads_x, unsigned threads_y, unsigned threads_z,
                   unsigned shared_bytes, cu_stream stream, void **parameters, void **extra)
    ON_STREAM(cuLaunchKernel, launch((void *)function, (stand_in_place){
        .threads = {(int)threads_x, (int)threads_y},
        .blocks = {(int)blocks_x, (int)blocks_y, (int)blocks_z}}, shared_bytes, parameters[0]))
int cuLaunchKernelEx(const cu_launch *shape, cu_function function, void **parameters, void **extra)
{
    const unsigned *blocks = shape->blocks, *threads = shape->threads;
    return cuLaunchKernel(function, blocks[0], blocks[1], blocks[2], threads[0], threads[1],
                          threads[2], shape->shared_bytes, shape->stream, parameters, extra);
}
/* NOLINTEND(misc-unused-parameters) */
