/* A GPU that is there but cannot be used is explained, and "auto" warns of it once. The machine's
 * files and its libcuda are played by the wrappers below, and the driver by the stand-in. */
#include <sys/wait.h>
#include <unistd.h>

#include "gpu-check.h"
#include "gpu/modules.h"

#define NVIDIA "/dev/nvidiactl"
#define NOUVEAU "/sys/bus/pci/drivers/nouveau"
#define TOO_OLD "libm.so.6" /* as a libcuda, it lacks the calls */

typedef struct machine {
    const char *words; /* in the explanation */
    bool quiet;        /* there is no GPU to miss */
    const char *file;  /* the only one that exists */
    const char *library;
    const char *failure;
    const char *setting[2]; /* a variable and its value */
} machine;

static const machine without_library[] = {
    {.words = "no NVIDIA driver was found", .quiet = true},
    {.words = "install the driver's library", .file = NVIDIA},
    {.words = "run by nouveau", .file = NOUVEAU},
    {.words = "hides every GPU",
     .quiet = true,
     .file = NVIDIA,
     .setting = {"CUDA_VISIBLE_DEVICES", ""}},
    {.words = "too old", .file = NVIDIA, .library = TOO_OLD},
};

static const machine with_stand_in[] = {
    {.words = "nvidia-smi", .quiet = true, .failure = "cuInit 100"},
    {.words = "nvidia-smi",
     .quiet = true,
     .file = NVIDIA,
     .failure = "cuInit 100"}, /* not this job's GPU */
    {.words = "see CUDA_VISIBLE",
     .quiet = true,
     .failure = "cuInit 100",
     .setting = {"CUDA_VISIBLE_DEVICES", "7"}},
    {.words = "hides every GPU",
     .quiet = true,
     .failure = "cuInit 803",
     .setting = {"CUDA_VISIBLE_DEVICES", "-1"}},
    {.words = "run by nouveau", .file = NOUVEAU, .failure = "cuInit 100"},
    {.words = "the toolkit's stub", .quiet = true, .failure = "cuInit 34"},
    {.words = "correct LD_LIBRARY_PATH", .file = NVIDIA, .failure = "cuInit 34"},
    {.words = "reboot", .failure = "cuInit 803", .setting = {"CUDA_VISIBLE_DEVICES", "0"}},
    {.words = "cuda-compat",
     .failure = "cuInit 804",
     .setting = {"CUDA_VISIBLE_DEVICES", "GPU-1f"}},
    {.words = "fabricmanager", .failure = "cuInit 802"},
    {.words = "nvidia_uvm", .failure = "cuInit 999"},
    {.words = "--with-cuda-arch=native", .failure = "cuModuleLoadData 209"},
    {.words = "it is sm_86",
     .failure = "cuModuleLoadData 209",
     .setting = {"STAND_IN_ARCHITECTURE", "86"}},
    {.words = "sm_61 or later",
     .failure = "cuModuleLoadData 218",
     .setting = {"STAND_IN_ARCHITECTURE", "52"}},
    {.words = "update the driver", .failure = "cuModuleLoadData 222"},
    {.words = "driver for CUDA 12.4", .failure = "cuModuleLoadData 200"},
    {.words = "ptxjitcompiler", .failure = "cuModuleLoadData 221"},
    {.words = "CUDA_DISABLE_PTX_JIT", .failure = "cuModuleLoadData 223"},
    {.words = "prohibited",
     .failure = "cuDevicePrimaryCtxRetain 46",
     .setting = {"STAND_IN_COMPUTE_MODE", "2"}},
    {.words = "another process",
     .failure = "cuDevicePrimaryCtxRetain 46",
     .setting = {"STAND_IN_COMPUTE_MODE", "3"}},
    {.words = "failed in cuDevicePrimaryCtxRetain", .failure = "cuDevicePrimaryCtxRetain 46"},
};

static const machine without_back_end[] = {
    {.words = "built without CUDA", .quiet = true},
    {.words = "install clang", .file = NVIDIA},
    {.words = "hides every GPU",
     .quiet = true,
     .file = NVIDIA,
     .setting = {"CUDA_VISIBLE_DEVICES", ""}},
};

static machine played;

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker's names */
void *__real_dlopen(const char *name, int flags);

int __wrap_access(const char *path, int mode)
{
    (void)mode;
    return played.file && strcmp(path, played.file) == 0 ? 0 : -1;
}

void *__wrap_dlopen(const char *name, int flags)
{
    (void)name;
    return __real_dlopen(played.library ? played.library : "/nonexistent/libcuda.so.1", flags);
}
/* NOLINTEND(bugprone-reserved-identifier) */

static bmatch_status match(bmatch_context *context, const char *backend, int64_t pairs)
{
    static uint8_t pixels[4][4];
    float vector[2];
    bmatch_plane frame = {pixels, 4, 4, 4, BMATCH_U8, BMATCH_HOST};
    bmatch_plane vectors = {vector, sizeof vector, 1, 1, BMATCH_F32X2, BMATCH_HOST};
    if (backend)
        bmatch_set_option(context, "backend", backend);
    bmatch_expect_pairs(context, pairs);
    return bmatch_motion(context, &frame, &frame, &vectors);
}

static bool warned(const bmatch_context *context, const char *words)
{
    const char *code;
    for (int i = 0; (code = bmatch_warning_code(context, i)); i++)
        if (strcmp(code, "gpu-fallback") == 0 && strstr(bmatch_warning_text(context, i), words))
            return true;
    return false;
}

static void test_machine(void)
{
    unsetenv("CUDA_VISIBLE_DEVICES");
    if (played.failure)
        setenv("STAND_IN_FAIL", played.failure, 1);
    if (played.setting[0])
        setenv(played.setting[0], played.setting[1], 1);
    bmatch_context *context = bmatch_create();
    CHECK(match(context, "auto", 1) == BMATCH_OK && !warned(context, ""), "a small run");
    CHECK(match(context, NULL, INT64_MAX) == BMATCH_OK, "%s", bmatch_message(context));
    CHECK(played.quiet ? !warned(context, "") : warned(context, played.words), "a long run");
    CHECK(match(context, NULL, INT64_MAX) == BMATCH_OK && !warned(context, ""), "its second pair");
    CHECK(match(context, "cuda", 1) != BMATCH_OK && strstr(bmatch_message(context), played.words),
          "%s", bmatch_message(context));
    bmatch_destroy(context);
}

/* The driver starts once in a process, so each machine needs its own. */
static void test_each(const machine *machines, size_t count, const char *library)
{
    for (size_t i = 0; i < count; i++) {
        played = machines[i];
        if (library)
            played.library = library;
        fflush(stdout);
        pid_t child = fork();
        if (child == 0) {
            test_machine();
            exit(checks_done());
        }
        int status = -1;
        CHECK(child > 0 && waitpid(child, &status, 0) == child && status == 0, "wanted '%s'",
              played.words);
    }
}

#define TEST_EACH(machines, library)                                                               \
    test_each(machines, sizeof(machines) / sizeof *(machines), library)

int main(void)
{
    if (!bm_modules[0].name) {
        TEST_EACH(without_back_end, NULL);
        return checks_done();
    }
    played.library = STAND_IN_DRIVER;
    load_stand_in();
    TEST_EACH(without_library, NULL);
    TEST_EACH(with_stand_in, STAND_IN_DRIVER);
    return checks_done();
}
