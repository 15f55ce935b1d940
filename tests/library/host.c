/* A program that uses OpenMP itself and loads the library late, as Python does:
 * `host LIBRARY SCENARIO` plays one scenario and prints what it sees. */
#include <bmatch.h>
#include <dlfcn.h>
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { WIDTH = 320, HEIGHT = 200, SHIFT = 12, STRIDE = WIDTH + SHIFT, TEAM = 3 };

static void *library;

#define CALL(function) ((__typeof__(function) *)dlsym(library, #function))

static int kept;
#pragma omp threadprivate(kept)

static void run_own_team(void)
{
#pragma omp parallel num_threads(TEAM)
    kept = 1 + omp_get_thread_num();
}

static bmatch_context *load(const char *path)
{
    library = dlopen(path, RTLD_NOW);
    if (!library)
        exit(1);
    bmatch_context *context = CALL(bmatch_create)();
    CALL(bmatch_set_option)(context, "threads", "4");
    CALL(bmatch_set_option)(context, "backend", "cpu");
    CALL(bmatch_expect_pairs)(context, 1);
    return context;
}

static void match(bmatch_context *context)
{
    static unsigned char scene[HEIGHT * STRIDE];
    static float map[HEIGHT][WIDTH];
    uint32_t state = 1;
    for (int i = 0; i < HEIGHT * STRIDE; i++) {
        state = state * 1664525 + 1013904223;
        scene[i] = (unsigned char)(state >> 24);
    }
    memset(map, 0, sizeof map);
    bmatch_plane left = {scene, STRIDE, WIDTH, HEIGHT, BMATCH_U8, BMATCH_HOST}, right = left;
    bmatch_plane disparity = {map, sizeof *map, WIDTH, HEIGHT, BMATCH_F32, BMATCH_HOST};
    right.data = scene + SHIFT;
    CALL(bmatch_stereo)(context, &left, &right, &disparity);
    printf("disparity %.0f\n", map[HEIGHT / 2][WIDTH / 2]);
    fflush(stdout);
}

/* The child loads the library, unless it inherits a context. */
static void match_in_child(const char *path, bmatch_context *context)
{
    if (fork() == 0) {
        alarm(120);
        context = context ? context : load(path);
        match(context);
        CALL(bmatch_destroy)(context);
        _exit(0);
    }
    int status = -1;
    wait(&status);
    printf("child %d\n", status);
}

static void count_kept_data(void)
{
    int intact = 0;
#pragma omp parallel num_threads(TEAM) reduction(+ : intact)
    intact = kept == 1 + omp_get_thread_num();
    printf("intact %d\n", intact);
}

/* Lets the test look at this process's threads. */
static void pause_at(const char *moment)
{
    puts(moment);
    fflush(stdout);
    getchar();
}

static void play(const char *path, const char *scenario)
{
    if (strcmp(scenario, "load-after-fork") == 0) {
        match_in_child(path, NULL);
        return;
    }
    bmatch_context *context = load(path);
    if (strcmp(scenario, "threads") == 0) {
        printf("%d\n", CALL(bmatch_default_threads)());
        pause_at("loaded");
    }
#pragma omp parallel num_threads(TEAM) if (strcmp(scenario, "nested") == 0)
#pragma omp single
    match(context);
    if (strcmp(scenario, "fork") == 0)
        match_in_child(path, context);
    pause_at("matched");
    CALL(bmatch_destroy)(context);
    count_kept_data();
    pause_at("destroyed");
}

int main(int argc, char **argv)
{
    if (argc != 3)
        return 2;
    run_own_team();
    play(argv[1], argv[2]);
    return 0;
}
