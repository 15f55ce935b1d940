#include "gpu/driver.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>

#include "gpu/modules.h"

static bm_driver loaded;
static char failure[200];
static atomic_bool started;

const char *bm_driver_error(const bm_driver *driver, int result)
{
    const char *text = NULL;
    return driver->cuGetErrorString(result, &text) == CU_SUCCESS && text ? text : "unknown error";
}

static bool find_call(void *library, const char *name, void *field)
{
    void *address = dlsym(library, name);
    if (!address)
        snprintf(failure, sizeof failure, "the NVIDIA driver is too old: it lacks %s", name);
    memcpy(field, &address, sizeof address);
    return address != NULL;
}

/* The library stays loaded for good: its threads would not survive dlclose. */
static bool load(void)
{
    void *library = dlopen("libcuda.so.1", RTLD_NOW | RTLD_LOCAL);
    if (!library) {
        snprintf(failure, sizeof failure, "no NVIDIA driver was found (%s)", dlerror());
        return false;
    }
    void *newer_launch = dlsym(library, "cuLaunchKernelEx");
    memcpy(&loaded.cuLaunchKernelEx, &newer_launch, sizeof newer_launch);
#define FIND(name, suffix, parameters) find_call(library, #name #suffix, &loaded.name) &&
    return BM_DRIVER_CALLS(FIND) true;
}

static void start(void)
{
    if (!bm_modules[0].name) {
        snprintf(failure, sizeof failure, "this bmatch was built without CUDA");
        return;
    }
    if (!load())
        return;
    int result = loaded.cuInit(0);
    if (result != CU_SUCCESS)
        snprintf(failure, sizeof failure, "the NVIDIA driver did not start (%s)",
                 bm_driver_error(&loaded, result));
    started = result == CU_SUCCESS;
}

const bm_driver *bm_start_driver(const char **reason)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, start);
    *reason = failure;
    return started ? &loaded : NULL;
}

bool bm_driver_started(void) { return started; }
