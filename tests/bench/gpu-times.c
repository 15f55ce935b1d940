/* Times whole calls on the machine's GPU with all planes in device memory, and checks that the
 * result is the CPU's.
 *
 *   gpu-times RUNS stereo|motion FIRST SECOND [OPTION=VALUE]... */
#include "../unit/gpu-check.h"
#include "base/clock.h"
#include "io/image.h"

enum { FIRST, SECOND, RESULT, PLANES };
enum { FIRST_OPTION = 5, MOST_RUNS = 1000 };

static void fail(const char *message)
{
    fprintf(stderr, "gpu-times: %s\n", message);
    exit(EXIT_FAILURE);
}

static void set_options(bmatch_context *context, int count, char **options)
{
    for (int i = 0; i < count; i++) {
        char name[64];
        const char *equals = strchr(options[i], '=');
        if (!equals)
            fail("options are written as NAME=VALUE");
        snprintf(name, sizeof name, "%.*s", (int)(equals - options[i]), options[i]);
        if (bmatch_set_option(context, name, equals + 1) != BMATCH_OK)
            fail(bmatch_message(context));
    }
}

static bmatch_plane new_result(const bmatch_context *context, bool stereo, const bmatch_plane *like)
{
    if (stereo)
        return new_packed_plane(BMATCH_F32, like->width, like->height);
    int block = context->options.block;
    return new_packed_plane(BMATCH_F32X2, bm_divide_up(like->width, block),
                            bm_divide_up(like->height, block));
}

static double timed_match(bmatch_context *context, bool stereo, const bmatch_plane *planes)
{
    double start = bm_now_ms();
    if ((stereo ? bmatch_stereo : bmatch_motion)(context, &planes[FIRST], &planes[SECOND],
                                                 &planes[RESULT]) != BMATCH_OK)
        fail(bmatch_message(context));
    return bm_now_ms() - start;
}

static int by_value(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double median_on_device(bmatch_context *context, bool stereo, const bmatch_plane *host,
                               int runs)
{
    double times[MOST_RUNS];
    device_planes planes = copy_to_device(host, PLANES);
    for (int i = 0; i < runs; i++)
        times[i] = timed_match(context, stereo, planes.device);
    return_to_host(&planes);
    qsort(times, (size_t)runs, sizeof *times, by_value);
    return times[runs / 2];
}

int main(int argc, char **argv)
{
    long runs = argc >= FIRST_OPTION ? strtol(argv[1], NULL, 10) : 0;
    if (runs < 1 || runs > MOST_RUNS)
        fail("usage: gpu-times RUNS stereo|motion FIRST SECOND [OPTION=VALUE]...");
    bool stereo = strcmp(argv[2], "stereo") == 0;
    io_image images[2] = {0};
    io_error error;
    for (int i = 0; i < 2; i++)
        if (!io_read_image(argv[3 + i], IO_LUMA_ONLY, &images[i], &error))
            fail(error.text);
    bmatch_context *context = bmatch_create();
    if (!context)
        fail("out of memory");
    set_options(context, argc - FIRST_OPTION, argv + FIRST_OPTION);

    const bmatch_plane *first = &images[FIRST].luma;
    bmatch_plane on_cpu[] = {*first, images[SECOND].luma, new_result(context, stereo, first)};
    bmatch_plane on_gpu[] = {*first, images[SECOND].luma, new_result(context, stereo, first)};
    set_text(context, "backend", "cpu");
    timed_match(context, stereo, on_cpu);
    set_text(context, "backend", "cuda");
    double ms = median_on_device(context, stereo, on_gpu, (int)runs);
    size_t bytes = (size_t)(on_cpu[RESULT].stride * on_cpu[RESULT].height);
    CHECK(memcmp(on_cpu[RESULT].data, on_gpu[RESULT].data, bytes) == 0, "not the CPU's result");
    printf("%dx%d: %.3f ms\n", first->width, first->height, ms);

    free(on_cpu[RESULT].data);
    free(on_gpu[RESULT].data);
    io_free_image(&images[FIRST]);
    io_free_image(&images[SECOND]);
    bmatch_destroy(context);
    return checks_done();
}
