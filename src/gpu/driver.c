#include "gpu/driver.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "gpu/modules.h"

static bm_driver loaded;
static char failure[512];
static bool absent; /* the failure is only that there is no GPU */
static atomic_bool started;

const char *bm_driver_error(const bm_driver *driver, int result)
{
    const char *text = NULL;
    return driver->cuGetErrorString(result, &text) == CU_SUCCESS && text ? text : "unknown error";
}

__attribute__((format(printf, 2, 3))) static void fail(bool gpu_present, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    vsnprintf(failure, sizeof failure, format, values);
    va_end(values);
    absent = !gpu_present;
}

/* CUDA reads the list up to its first entry that names no GPU: "" and "-1" hide them all. */
static bool all_hidden(void)
{
    const char *list = getenv("CUDA_VISIBLE_DEVICES");
    return list && strspn(list, "0123456789") == 0 && strncmp(list, "GPU-", 4) != 0 &&
           strncmp(list, "MIG-", 4) != 0;
}

/* The signs of a GPU that need no libcuda. Jetson boards have the second file. */
static bool has_kernel_driver(void)
{
    return access("/dev/nvidiactl", F_OK) == 0 || access("/dev/nvmap", F_OK) == 0;
}

/* Where there is no kernel driver: the free one may have taken the GPU. */
static bool has_nouveau(void) { return access("/sys/bus/pci/drivers/nouveau", F_OK) == 0; }

static void fail_without_library(const char *detail)
{
    if (has_kernel_driver())
        fail(true,
             "NVIDIA's kernel driver is loaded, but no usable libcuda.so.1 was found (%s); install "
             "the driver's library (libcuda1 on Debian), or correct LD_LIBRARY_PATH",
             detail);
    else if (has_nouveau())
        fail(true, "the GPU is run by nouveau, which has no CUDA; install NVIDIA's driver");
    else
        fail(false, "no NVIDIA driver was found (%s)", detail);
}

static const char *remedy_for(int result)
{
    switch (result) {
    case CU_DRIVER_MISMATCH:
        return "libcuda.so.1 and the kernel's driver differ in version: reboot if the driver was "
               "updated, or else reinstall it";
    case CU_COMPAT_NOT_SUPPORTED:
        return "this GPU cannot use the libcuda.so.1 of cuda-compat: remove that package";
    case CU_SYSTEM_NOT_READY: return "start the service nvidia-fabricmanager";
    default: return "see what nvidia-smi says, and that the kernel module nvidia_uvm is loaded";
    }
}

static void fail_to_start(int result)
{
    const char *text = bm_driver_error(&loaded, result);
    const bool sees_none = result == CU_NO_DEVICE;
    if (result == CU_STUB_LIBRARY)
        fail_without_library("it is the toolkit's stub");
    else if (sees_none && !has_kernel_driver() && has_nouveau())
        fail_without_library(text);
    else if (sees_none)
        fail(false, "the NVIDIA driver did not start (%s); if there is a GPU, see %s", text,
             getenv("CUDA_VISIBLE_DEVICES") ? "CUDA_VISIBLE_DEVICES" : "what nvidia-smi says");
    else
        fail(true, "the NVIDIA driver did not start (%s); %s", text, remedy_for(result));
}

static bool find_call(void *library, const char *name, void *field)
{
    void *address = dlsym(library, name);
    if (!address)
        fail(has_kernel_driver(), "the NVIDIA driver is too old: it lacks %s; update it", name);
    memcpy(field, &address, sizeof address);
    return address != NULL;
}

/* The library stays loaded for good: its threads would not survive dlclose. */
static bool load(void)
{
    void *library = dlopen("libcuda.so.1", RTLD_NOW | RTLD_LOCAL);
    if (!library) {
        fail_without_library(dlerror());
        return false;
    }
    void *newer_launch = dlsym(library, "cuLaunchKernelEx");
    memcpy(&loaded.cuLaunchKernelEx, &newer_launch, sizeof newer_launch);
#define FIND(name, suffix, parameters) find_call(library, #name #suffix, &loaded.name) &&
    return BM_DRIVER_CALLS(FIND) true;
}

static void start(void)
{
    if (all_hidden()) {
        fail(false, "CUDA_VISIBLE_DEVICES hides every GPU");
    } else if (!bm_modules[0].name) {
        const bool present = has_kernel_driver();
        fail(present, "this bmatch was built without CUDA%s",
             present ? "; to use this machine's GPU, install clang or an nvcc that knows it, and "
                       "build bmatch again"
                     : "");
    } else if (load()) {
        const int result = loaded.cuInit(0);
        if (result != CU_SUCCESS)
            fail_to_start(result);
        started = result == CU_SUCCESS;
    }
}

const bm_driver *bm_start_driver(const char **reason)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, start);
    *reason = failure;
    return started ? &loaded : NULL;
}

bool bm_no_gpu_present(void)
{
    const char *reason;
    return !bm_start_driver(&reason) && absent;
}

bool bm_driver_started(void) { return started; }
