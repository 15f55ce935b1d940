/* Times whole calls on the machine's GPU with all planes in device memory, and checks that the
 * result is the CPU's.
 *
 *   gpu-times RUNS stereo|motion|flow|status FIRST SECOND [OPTION=VALUE]...
 *
 * "flow" is motion with the dense flow, and "status" adds its status. Both take detail=coarse. */
#include "../unit/gpu-check.h"
#include "base/clock.h"
#include "io/image.h"

enum { FIRST, SECOND, RESULT, FLOW, STATUS, PLANES };
enum { FIRST_OPTION = 5, MOST_RUNS = 1000 };

typedef struct job {
    const char *name;
    bool stereo;
    int planes; /* how many of them it uses */
} job;

static const job jobs[] = {{"stereo", true, RESULT + 1},
                           {"motion", false, RESULT + 1},
                           {"flow", false, FLOW + 1},
                           {"status", false, STATUS + 1}};

static const job *find_job(const char *name)
{
    for (int i = 0; i < BM_COUNT(jobs); i++)
        if (strcmp(jobs[i].name, name) == 0)
            return &jobs[i];
    return NULL;
}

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

static void make_planes(bmatch_plane *planes, const bmatch_context *context, const job *job,
                        const io_image images[2])
{
    const bmatch_plane *like = &images[FIRST].luma;
    planes[FIRST] = *like;
    planes[SECOND] = images[SECOND].luma;
    planes[RESULT] = new_result(context, job->stereo, like);
    for (int i = FLOW; i < job->planes; i++)
        planes[i] =
            new_packed_plane(i == FLOW ? BMATCH_F32X2 : BMATCH_U8, like->width, like->height);
}

static double timed_match(bmatch_context *context, const job *job, const bmatch_plane *planes)
{
    bmatch_attach(context, BMATCH_FLOW, job->planes > FLOW ? &planes[FLOW] : NULL);
    bmatch_attach(context, BMATCH_FLOW_STATUS, job->planes > STATUS ? &planes[STATUS] : NULL);
    double start = bm_now_ms();
    if ((job->stereo ? bmatch_stereo : bmatch_motion)(context, &planes[FIRST], &planes[SECOND],
                                                      &planes[RESULT]) != BMATCH_OK)
        fail(bmatch_message(context));
    return bm_now_ms() - start;
}

static double median_on_device(bmatch_context *context, const job *job, const bmatch_plane *host,
                               int runs)
{
    double times[MOST_RUNS];
    device_planes planes = copy_to_device(host, job->planes);
    for (int i = 0; i < runs; i++)
        times[i] = timed_match(context, job, planes.device);
    return_to_host(&planes);
    qsort(times, (size_t)runs, sizeof *times, bm_compare_doubles);
    return times[runs / 2];
}

int main(int argc, char **argv)
{
    long runs = argc >= FIRST_OPTION ? strtol(argv[1], NULL, 10) : 0;
    const job *job = argc >= FIRST_OPTION ? find_job(argv[2]) : NULL;
    if (runs < 1 || runs > MOST_RUNS || !job)
        fail("usage: gpu-times RUNS stereo|motion|flow|status FIRST SECOND [OPTION=VALUE]...");
    io_image images[2] = {0};
    io_error error;
    for (int i = 0; i < 2; i++)
        if (!io_read_image(argv[3 + i], IO_LUMA_ONLY, &images[i], &error))
            fail(error.text);
    bmatch_context *context = bmatch_create();
    if (!context)
        fail("out of memory");
    set_options(context, argc - FIRST_OPTION, argv + FIRST_OPTION);

    bmatch_plane on_cpu[PLANES], on_gpu[PLANES];
    make_planes(on_cpu, context, job, images);
    make_planes(on_gpu, context, job, images);
    set_text(context, "backend", "cpu");
    timed_match(context, job, on_cpu);
    set_text(context, "backend", "cuda");
    double ms = median_on_device(context, job, on_gpu, (int)runs);
    for (int i = RESULT; i < job->planes; i++) {
        size_t bytes = (size_t)(on_cpu[i].stride * on_cpu[i].height);
        CHECK(memcmp(on_cpu[i].data, on_gpu[i].data, bytes) == 0, "plane %d is not the CPU's", i);
        free(on_cpu[i].data);
        free(on_gpu[i].data);
    }
    printf("%dx%d: %.3f ms\n", on_cpu[FIRST].width, on_cpu[FIRST].height, ms);

    io_free_image(&images[FIRST]);
    io_free_image(&images[SECOND]);
    bmatch_destroy(context);
    return checks_done();
}
