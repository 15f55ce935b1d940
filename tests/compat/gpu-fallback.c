/* A program of 0.1.0 still gets BMATCH_ERROR_MEMORY, BMATCH_ERROR_DEVICE and the warning
 * "gpu-fallback" from a failing GPU, which the stand-in driver plays. */
#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

#include "../unit/check.h"
#include "bmatch.h"

enum { SIDE = 16 };

static bmatch_status match(bmatch_context *context, const char *backend)
{
    static uint8_t pixels[SIDE][SIDE];
    float vector[2];
    bmatch_plane frame = {pixels, SIDE, SIDE, SIDE, BMATCH_U8, BMATCH_HOST};
    bmatch_plane vectors = {vector, sizeof vector, 1, 1, BMATCH_F32X2, BMATCH_HOST};
    bmatch_status status = bmatch_set_option(context, "backend", backend);
    return status ? status : bmatch_motion(context, &frame, &frame, &vectors);
}

static void test_failure(const char *failure, bmatch_status status)
{
    setenv("STAND_IN_FAIL", failure, 1);
    bmatch_context *context = bmatch_create();
    CHECK(match(context, "cuda") == status, "%s: %s", failure, bmatch_message(context));
    bmatch_expect_pairs(context, INT64_MAX);
    CHECK(match(context, "auto") == BMATCH_OK, "%s: %s", failure, bmatch_message(context));
    int warnings = 0;
    const char *code;
    for (int i = 0; (code = bmatch_warning_code(context, i)); i++)
        warnings += strcmp(code, "gpu-fallback") == 0;
    CHECK(warnings == 1, "%s", failure);
    bmatch_destroy(context);
}

int main(void)
{
    /* Once it is loaded, the library's request for libcuda.so.1 finds it. */
    if (!dlopen("tests/cuda/.libs/libcuda.so.1", RTLD_NOW)) {
        puts(dlerror());
        return 1;
    }
    test_failure("cuMemAlloc 2", BMATCH_ERROR_MEMORY);
    test_failure("cuStreamSynchronize 719", BMATCH_ERROR_DEVICE);
    return checks_done();
}
