/* Checks each stage of both jobs alone, on every instruction set, against plain C; or times it. */
#include <stdio.h>

#include "../unit/scenes.h"
#include "checker.h"
#ifdef HAVE_IMAGE_FILES
#include "io/image.h"
#endif

enum { JOBS = 160, EXIT_USAGE = 2, BENCH_WIDTH = 1280, BENCH_HEIGHT = 384 };

static int usage(void)
{
    puts("Usage: checkasm [SEED [JOBS]]\n"
         "       checkasm --bench stereo|motion [FIRST SECOND] [OPTION=VALUE...]\n"
         "The first checks every stage on seeded jobs. The second checks and times the stages of\n"
         "one job on one thread, on two images or a synthetic pair.");
    return EXIT_USAGE;
}

bool set_workload_options(bmatch_context *context, const workload *work)
{
    for (int i = 0; i < work->option_count; i++) {
        const char *option = work->options[i];
        const int length = (int)strcspn(option, "=");
        char name[32];
        snprintf(name, sizeof name, "%.*s", length, option);
        if (bmatch_set_option(context, name, option[length] ? option + length + 1 : "on") !=
            BMATCH_OK) {
            puts(bmatch_message(context));
            return false;
        }
    }
    return true;
}

/* Bands that each move by a few pixels more. */
static void paint_workload(workload *work)
{
    for (int i = 0; i < 2; i++) {
        work->images[i] = new_plane(BMATCH_U8, BENCH_WIDTH, BENCH_HEIGHT);
        for (int y = 0; y < BENCH_HEIGHT; y++)
            for (int x = 0; x < BENCH_WIDTH; x++)
                put_sample(&work->images[i], x, y, scene_at(BLOTCHES, x + i * (2 + y / 16), y));
    }
}

static bool time_job(const char *job, const workload *work)
{
    return strcmp(job, "stereo") == 0 ? time_stereo(work) : time_motion(work);
}

static bool time_on_files(const char *job, char **paths, workload *work)
{
#ifdef HAVE_IMAGE_FILES
    io_image images[2] = {0};
    io_error error;
    bool read = true;
    for (int i = 0; i < 2 && read; i++) {
        read = io_read_image(paths[i], IO_LUMA_ONLY, &images[i], &error);
        work->images[i] = images[i].luma;
    }
    if (!read)
        puts(error.text);
    bool ran = read && time_job(job, work);
    io_free_image(&images[0]);
    io_free_image(&images[1]);
    return ran;
#else
    (void)job;
    (void)work;
    printf("%s: a build without the program reads no images\n", paths[0]);
    return false;
#endif
}

static bool bench(const char *job, int count, char **words)
{
    const int files = count >= 2 && !strchr(words[0], '=') ? 2 : 0;
    workload work = {.options = words + files, .option_count = count - files};
    if (files)
        return time_on_files(job, words, &work);
    paint_workload(&work);
    bool ran = time_job(job, &work);
    free(work.images[0].data);
    free(work.images[1].data);
    return ran;
}

int main(int argc, char **argv)
{
    if (argc > 2 && strcmp(argv[1], "--bench") == 0) {
        if (strcmp(argv[2], "stereo") != 0 && strcmp(argv[2], "motion") != 0)
            return usage();
        return !(bench(argv[2], argc - 3, argv + 3) && report_stages());
    }
    int numbers[2] = {0, JOBS};
    for (int i = 1; i < argc; i++) {
        if (i > 2 || !*argv[i] || argv[i][strspn(argv[i], "0123456789")] || strlen(argv[i]) > 8)
            return usage();
        numbers[i - 1] = (int)strtol(argv[i], NULL, 10);
    }
    bool ran = check_facets(numbers[0], numbers[1]);
    ran &= check_stereo(numbers[0], numbers[1]);
    ran &= check_motion(numbers[0], numbers[1]);
    ran &= check_flow(numbers[0], numbers[1]);
    return !(report_stages() && ran);
}
