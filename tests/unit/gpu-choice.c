/* The choice of back end, and what happens when the driver fails. Needs the stand-in. */
#include <sys/wait.h>
#include <unistd.h>

#include "../cuda/stand-in.h"
#include "gpu-check.h"
#include "gpu/driver.h"

enum { SIDE = 32, BLOCKS = 2, VALUES = 2 * BLOCKS * BLOCKS };

static const stand_in_tally *counts;
static uint16_t pixels[SIDE + 1][SIDE];
static float vectors[VALUES];

static void fail_calls(const char *call, int result, int skipped)
{
    char plan[64];
    snprintf(plan, sizeof plan, "%s %d %d", call, result, skipped);
    setenv("STAND_IN_FAIL", plan, 1);
}

static bmatch_context *create(const char *backend)
{
    bmatch_context *context = bmatch_create();
    bmatch_set_option(context, "backend", backend);
    bmatch_set_option(context, "search", "full");
    bmatch_set_option(context, "radius", "2");
    bmatch_set_option(context, "raw", "on");
    return context;
}

/* B is A moved up by a row. A success must have found that. */
static bmatch_status match(bmatch_context *context)
{
    bmatch_plane a = {pixels[0], sizeof *pixels, SIDE, SIDE, BMATCH_U16, BMATCH_HOST};
    bmatch_plane b = {pixels[1], sizeof *pixels, SIDE, SIDE, BMATCH_U16, BMATCH_HOST};
    bmatch_plane result = {vectors,    sizeof vectors / BLOCKS, BLOCKS, BLOCKS, BMATCH_F32X2,
                           BMATCH_HOST};
    memset(vectors, 0, sizeof vectors);
    bmatch_status status = bmatch_motion(context, &a, &b, &result);
    for (int i = 0; i < VALUES && status == BMATCH_OK; i++)
        CHECK(vectors[i] == (i % 2 ? -1 : 0), "value %d is %g", i, (double)vectors[i]);
    CHECK(counts->pushed_contexts == 0, "a CUDA context was left current");
    return status;
}

static bool matches_on(bmatch_context *context, const char *backend)
{
    return match(context) == BMATCH_OK && !strcmp(bmatch_get_option(context, "backend"), backend);
}

static void check_message(bmatch_context *context, bmatch_status status, const char *words)
{
    CHECK(match(context) == status && strstr(bmatch_message(context), words), "wanted '%s': %s",
          words, bmatch_message(context));
}

/* Ten pairs, of which the estimate thinks little, turn out to take an hour each. */
static void test_a_slow_cpu_starts_the_gpu(void)
{
    bmatch_context *context = create("auto");
    bmatch_expect_pairs(context, 10);
    CHECK(matches_on(context, "cpu") && context->expected_pairs == 9, "the first pair");
    context->on_cpu.least_ms = 3.6e6;
    bmatch_set_option(context, "radius", "3");
    CHECK(matches_on(context, "cpu"), "another kind of job");
    context->on_cpu.least_ms = 3.6e6;
    CHECK(matches_on(context, "cuda"), "the same kind");
    bmatch_destroy(context);
}

static void test_no_device(void)
{
    fail_calls("cuInit", CU_NO_DEVICE, 0);
    bmatch_context *context = create("cuda");
    check_message(context, BMATCH_ERROR_UNAVAILABLE, "no GPU can be used");
    CHECK(!bmatch_describe_gpu(context, 0), "described a GPU");
    bmatch_destroy(context);
}

static void test_a_long_run_starts_the_gpu(void)
{
    bmatch_context *context = create("auto");
    bmatch_expect_pairs(context, 10);
    CHECK(matches_on(context, "cpu") && !bm_driver_started(), "a short run");
    bmatch_expect_pairs(context, 1000000000);
    CHECK(matches_on(context, "cuda"), "a long run");
    bmatch_destroy(context);
}

static void test_time_spent_starts_the_gpu(void)
{
    bmatch_context *context = create("auto");
    CHECK(matches_on(context, "cpu") && context->on_cpu.spent_ms > 0, "the first pair");
    context->on_cpu.spent_ms = 1e6;
    CHECK(matches_on(context, "cuda"), "once the start would have been paid");
    bmatch_destroy(context);
    context = create("auto");
    CHECK(matches_on(context, "cuda"), "another context, with the driver running");
    bmatch_set_option(context, "backend", "cpu");
    CHECK(matches_on(context, "cpu"), "when asked for");
    bmatch_destroy(context);
}

/* The driver starts once in a process, so these tests each need their own. */
static void in_new_process(void (*test)(void))
{
    fflush(stdout);
    pid_t child = fork();
    if (child == 0) {
        test();
        exit(checks_done());
    }
    int status = -1;
    CHECK(child > 0 && waitpid(child, &status, 0) == child && status == 0, "status %d", status);
}

static void test_devices_and_reuse(void)
{
    bmatch_context *context = create("cuda");
    CHECK(matches_on(context, "cuda"), "%s", bmatch_message(context));
    long allocations = counts->allocations;
    CHECK(matches_on(context, "cuda") && counts->allocations == allocations, "allocated again");
    bmatch_set_option(context, "device", "1");
    CHECK(matches_on(context, "cuda") && counts->allocations > allocations, "the second GPU");
    bmatch_set_option(context, "device", "2");
    check_message(context, BMATCH_ERROR_UNAVAILABLE, "there is no GPU 2");
    CHECK(bmatch_describe_gpu(context, 1) && !bmatch_describe_gpu(context, 2), "two GPUs");
    bmatch_destroy(context);
}

static void test_fallback(const char *call, int result, bmatch_status status, const char *words)
{
    fail_calls(call, result, 0);
    bmatch_context *context = create("cuda");
    check_message(context, status, words);
    bmatch_set_option(context, "backend", "auto");
    CHECK(matches_on(context, "cpu"), "no fall-back from %s", call);
    const char *code = bmatch_warning_code(context, 0);
    CHECK(code && !strcmp(code, "gpu-fallback"), "the warning after %s", call);
    long injected = counts->injected_failures;
    CHECK(matches_on(context, "cpu") && counts->injected_failures == injected, "tried again");
    unsetenv("STAND_IN_FAIL");
    bmatch_destroy(context);
}

/* Fails the first call of a job, then the second, and so on: each must be noticed and survived. */
static void test_every_call_is_checked(void)
{
    int skipped = 0;
    for (bool failed = true; failed; skipped++) {
        bmatch_context *context = create("cuda");
        long before = counts->injected_failures;
        fail_calls("any", CU_LAUNCH_FAILED, skipped);
        bmatch_status status = match(context);
        unsetenv("STAND_IN_FAIL");
        failed = counts->injected_failures > before;
        CHECK(status == (failed ? BMATCH_ERROR_DEVICE : BMATCH_OK), "call %d: %d", skipped, status);
        CHECK(matches_on(context, "cuda"), "after call %d: %s", skipped, bmatch_message(context));
        bmatch_destroy(context);
    }
    CHECK(skipped > 20, "only %d calls", skipped);
}

static void test_device_planes_need_the_gpu(void)
{
    bmatch_context *context = create("cpu");
    bmatch_plane costs = {vectors, 4 * BLOCKS, BLOCKS, BLOCKS, BMATCH_U32, BMATCH_DEVICE};
    bmatch_attach(context, BMATCH_BLOCK_COSTS, &costs);
    check_message(context, BMATCH_ERROR_ARGUMENT, "device memory");
    bmatch_set_option(context, "backend", "auto");
    fail_calls("cuMemAlloc", CU_OUT_OF_MEMORY, 0);
    check_message(context, BMATCH_ERROR_MEMORY, "MB of memory on GPU 0");
    unsetenv("STAND_IN_FAIL");
    bmatch_destroy(context);
}

int main(void)
{
    counts = dlsym(load_stand_in(), "stand_in_counts");
    uint64_t seed = 2;
    for (int i = 0; i < (SIDE + 1) * SIDE; i++)
        pixels[i / SIDE][i % SIDE] = (uint16_t)random_bits(&seed);
    in_new_process(test_no_device);
    in_new_process(test_a_long_run_starts_the_gpu);
    in_new_process(test_a_slow_cpu_starts_the_gpu);
    in_new_process(test_time_spent_starts_the_gpu);
    test_devices_and_reuse();
    test_every_call_is_checked();
    test_fallback("cuMemAlloc", CU_OUT_OF_MEMORY, BMATCH_ERROR_MEMORY, "MB of memory on GPU 0");
    test_fallback("cuMemAllocHost", CU_OUT_OF_MEMORY, BMATCH_ERROR_MEMORY, "out of memory");
    test_fallback("cuLaunchKernel", CU_LAUNCH_FAILED, BMATCH_ERROR_DEVICE, "failed in motion_");
    test_fallback("cuModuleLoadData", CU_NO_BINARY_FOR_GPU, BMATCH_ERROR_UNAVAILABLE, "cuda-arch");
    test_device_planes_need_the_gpu();
    CHECK(counts->live_objects == 0, "%ld objects leaked", counts->live_objects);
    return checks_done();
}
