/* bmatch_stereo and bmatch_verify_stereo, as a caller sees them. */
#include <math.h>
#include <pthread.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/limits.h"
#include "stereo-jobs.h"

static bmatch_status try_verify(const stereo_job *job)
{
    return bmatch_verify_stereo(job->context, &job->views[0], &job->views[1], &job->disparity);
}

static void check_differences(const stereo_job *job, int expected)
{
    CHECK(try_verify(job) == BMATCH_OK, "%s", bmatch_message(job->context));
    double found = bmatch_get_figure(job->context, BMATCH_VERIFY_DIFFERENCES);
    CHECK(found == expected, "%g, not %d: %s", found, expected, describe_job(job));
}

static void test_verify_notices(const char *method)
{
    stereo_job job = shifted_pair(40, 16, NOISE, 3);
    set_option(&job, "method", "%s", method);
    set_option(&job, "range", "0:7");
    match_stereo(&job);
    check_differences(&job, 0);
    CHECK(bmatch_get_figure(job.context, BMATCH_VERIFY_COMPARED) == 40 * 16, "%s", method);
    float *last = BM_ROW(float, &job.disparity, 15) + 39;
    *last = nextafterf(*last, 0);
    check_differences(&job, 1);
    BM_ROW(float, &job.disparity, 0)[0] = NAN;
    check_differences(&job, 2);
    free_stereo_job(&job);
}

static void test_a_shift_is_found(const char *method, const char *view, int disparity)
{
    stereo_job job = shifted_pair(150, 70, NOISE, disparity);
    set_option(&job, "method", "%s", method);
    set_option(&job, "view", "%s", view);
    set_option(&job, "range", "-20:30");
    match_stereo(&job);
    int wrong = 0;
    for (int y = 0; y < 70; y++)
        for (int x = 25; x < 125; x++)
            wrong += !(fabsf(BM_ROW(float, &job.disparity, y)[x] - (float)disparity) < 0.5F);
    CHECK(wrong == 0, "%d for %d: %s", wrong, disparity, describe_job(&job));
    free_stereo_job(&job);
}

/* One context goes through other jobs, and still gives what a fresh one does. */
static void test_a_context_is_reusable(void)
{
    bmatch_context *used = bmatch_create();
    for (int seed = 0; seed < 24; seed++) {
        stereo_job job =
            random_stereo_job(seed, 30 + seed * 53 % 150, 9 + seed * 29 % 70, 3, seed % 3 * 24);
        match_stereo(&job);
        const uint64_t expected = hash_of_results(&job);
        used->options = job.context->options;
        memcpy(used->extras, job.context->extras, sizeof used->extras);
        stereo_job again = job;
        again.context = used;
        match_stereo(&again);
        CHECK(hash_of_results(&again) == expected, "job %d: %s", seed, describe_job(&job));

        bm_buffer before[BM_SCRATCH_COUNT];
        memcpy(before, used->scratch, sizeof before);
        match_stereo(&again);
        CHECK(memcmp(before, used->scratch, sizeof before) == 0, "job %d allocated again", seed);
        free_stereo_job(&job);
    }
    bmatch_destroy(used);
}

static void check_refusal(const stereo_job *job, bmatch_status status, const char *words)
{
    const char *message = bmatch_message(job->context);
    CHECK(status == BMATCH_ERROR_ARGUMENT && strstr(message, words), "'%s' lacks '%s'", message,
          words);
}

static void test_bad_planes_are_refused(void)
{
    stereo_job job = shifted_pair(40, 20, NOISE, 0);
    const bmatch_plane *views = job.views;
    check_refusal(&job, try_verify(&job), "first");
    check_refusal(&job, bmatch_stereo(job.context, views, NULL, &job.disparity), "right view");
    check_refusal(&job, bmatch_stereo(job.context, views, views, &job.states), "disparity map");
    check_refusal(&job, bmatch_stereo(job.context, views, &job.disparity, &job.disparity),
                  "must be U8 or U16");
    job.views[1].height--;
    check_refusal(&job, try_stereo(&job), "40x19");
    job.views[1].height++;
    for (bmatch_extra extra = BMATCH_LEFT_MASK; extra <= BMATCH_PIXEL_STATE; extra++) {
        bmatch_attach(job.context, extra, &job.disparity);
        check_refusal(&job, try_stereo(&job), "must be");
        bmatch_attach(job.context, extra, NULL);
    }
    match_stereo(&job);
    free_stereo_job(&job);
}

/* Each thread would hold a tile's costs at every disparity. */
static void test_an_oversized_job_is_refused(void)
{
    const uint64_t least_megabytes = 128 << 10;
    if (bm_memory_limit() >> 20 >= least_megabytes)
        return;
    stereo_job job = shifted_pair(64, 64, NOISE, 0);
    set_option(&job, "raw", "on");
    set_option(&job, "range", "0:%d", BM_MAX_RANGE_LENGTH - 1);
    set_option(&job, "threads", "1024");
    CHECK(try_stereo(&job) == BMATCH_ERROR_MEMORY, "%s", describe_job(&job));
    const char *message = bmatch_message(job.context);
    CHECK(strtoull(message + strcspn(message, "123456789"), NULL, 10) >= least_megabytes &&
              strstr(message, " MB"),
          "%s", message);
    set_option(&job, "range", "0:3");
    set_option(&job, "threads", "1");
    match_stereo(&job);
    free_stereo_job(&job);
}

typedef struct worker {
    stereo_job job;
    uint64_t expected;
    pthread_t thread;
    bool agreed;
} worker;

/* Without CHECK, whose counts belong to the main thread. */
static void *repeat_match(void *argument)
{
    worker *w = argument;
    w->agreed = true;
    for (int i = 0; i < 3; i++)
        w->agreed &= try_stereo(&w->job) == BMATCH_OK && hash_of_results(&w->job) == w->expected;
    return NULL;
}

static worker new_worker(int seed)
{
    worker w = {.job = random_stereo_job(seed, 130, 90, 3, 0)};
    set_option(&w.job, "threads", "2");
    match_stereo(&w.job);
    w.expected = hash_of_results(&w.job);
    return w;
}

static void test_contexts_in_several_threads(void)
{
    worker workers[4];
    for (int i = 0; i < BM_COUNT(workers); i++)
        workers[i] = new_worker(i);
    for (int i = 0; i < BM_COUNT(workers); i++)
        if (pthread_create(&workers[i].thread, NULL, repeat_match, &workers[i]) != 0)
            abort();
    for (int i = 0; i < BM_COUNT(workers); i++) {
        pthread_join(workers[i].thread, NULL);
        CHECK(workers[i].agreed, "thread %d", i);
        free_stereo_job(&workers[i].job);
    }
}

/* The parent's OpenMP threads are gone in the child, which must not wait for them. */
static void *match_in_a_child(void *argument)
{
    worker *w = argument;
    pid_t child = fork();
    if (child == 0) {
        alarm(120);
        repeat_match(w);
        _exit(!w->agreed);
    }
    int status = -1;
    w->agreed = child > 0 && waitpid(child, &status, 0) == child && status == 0;
    return NULL;
}

static void test_a_context_survives_fork(void)
{
    worker w = new_worker(7);
    /* qemu-user 7.2 aborts a child that starts a thread, unless the newest thread has forked it. */
    if (!getenv("TEST_EMULATED"))
        match_in_a_child(&w);
    else if (pthread_create(&w.thread, NULL, match_in_a_child, &w) == 0)
        pthread_join(w.thread, NULL);
    CHECK(w.agreed, "the child did not repeat the match");
    free_stereo_job(&w.job);
}

int main(void)
{
    for (int i = 0; i < 2; i++) {
        const char *method = i ? "block" : "sgm";
        test_verify_notices(method);
        test_a_shift_is_found(method, "left", 17);
        test_a_shift_is_found(method, "left", -9);
        test_a_shift_is_found(method, "right", 17);
    }
    test_a_context_is_reusable();
    test_bad_planes_are_refused();
    test_an_oversized_job_is_refused();
    test_a_context_survives_fork();
    test_contexts_in_several_threads();
    return checks_done();
}
