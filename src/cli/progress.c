#include "cli/progress.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <pthread.h>
#include <stdio.h>

#include "base/clock.h"
#include "cli/message.h"
#include "io/sequence/text.h"

enum { TICK_NS = 250000000, SECOND_NS = 1000000000 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t stopped = PTHREAD_COND_INITIALIZER;
static pthread_t ticker;

static struct {
    bool running;
    const char *activity;
    double start_ms;
    int64_t total, passed, worked;
} state;

const char *cli_duration_text(double ms, char text[CLI_DURATION_SIZE])
{
    int seconds = (int)fmin(ms / 1000 + 0.5, 1e9);
    if (ms < 999.5)
        snprintf(text, CLI_DURATION_SIZE, "%.*f ms", ms < 9.95, ms);
    else if (seconds < 60)
        snprintf(text, CLI_DURATION_SIZE, "%.1f s", ms / 1000);
    else if (seconds < 3600)
        snprintf(text, CLI_DURATION_SIZE, "%d:%02d", seconds / 60, seconds % 60);
    else
        snprintf(text, CLI_DURATION_SIZE, "%d:%02d:%02d", seconds / 3600, seconds / 60 % 60,
                 seconds % 60);
    return text;
}

static void describe(io_text *line)
{
    char time[CLI_DURATION_SIZE];
    double elapsed = bm_now_ms() - state.start_ms;
    if (state.worked == 0) {
        io_append_format(line, "%s, %s", state.activity, cli_duration_text(elapsed, time));
        return;
    }
    double pair_ms = elapsed / (double)state.worked;
    if (state.total < state.passed)
        io_append_format(line, "%" PRId64 " pairs, %.1f/s, %s so far", state.passed, 1000 / pair_ms,
                         cli_duration_text(elapsed, time));
    else
        io_append_format(line, "%" PRId64 " of %" PRId64 " pairs (%.0f%%), %.1f/s, %s left",
                         state.passed, state.total,
                         floor(100 * (double)state.passed / (double)state.total), 1000 / pair_ms,
                         cli_duration_text(pair_ms * (double)(state.total - state.passed), time));
}

/* Returns false once progress has been stopped. */
static bool wait_for_tick(void)
{
    struct timespec until;
    clock_gettime(CLOCK_REALTIME, &until);
    until.tv_sec += (until.tv_nsec + TICK_NS) / SECOND_NS;
    until.tv_nsec = (until.tv_nsec + TICK_NS) % SECOND_NS;
    while (state.running)
        if (pthread_cond_timedwait(&stopped, &lock, &until) == ETIMEDOUT)
            break;
    return state.running;
}

static void *tick(void *unused)
{
    io_text line = {0};
    pthread_mutex_lock(&lock);
    while (wait_for_tick()) {
        io_clear_text(&line);
        describe(&line);
        cli_show_status(io_string_of(&line));
    }
    pthread_mutex_unlock(&lock);
    io_free_text(&line);
    return unused;
}

void cli_start_progress(void)
{
    pthread_mutex_lock(&lock);
    state.activity = "reading";
    state.start_ms = bm_now_ms();
    state.running = cli_is_watched() && pthread_create(&ticker, NULL, tick, NULL) == 0;
    pthread_mutex_unlock(&lock);
}

void cli_set_activity(const char *activity)
{
    pthread_mutex_lock(&lock);
    state.activity = activity;
    pthread_mutex_unlock(&lock);
}

void cli_count_progress(int64_t total)
{
    pthread_mutex_lock(&lock);
    state.total = total;
    state.start_ms = bm_now_ms();
    pthread_mutex_unlock(&lock);
}

void cli_advance_progress(int64_t passed, int64_t worked)
{
    pthread_mutex_lock(&lock);
    state.passed = passed;
    state.worked = worked;
    pthread_mutex_unlock(&lock);
}

void cli_stop_progress(void)
{
    pthread_mutex_lock(&lock);
    bool was_running = state.running;
    state.running = false;
    pthread_cond_signal(&stopped);
    pthread_mutex_unlock(&lock);
    if (was_running)
        pthread_join(ticker, NULL);
    cli_show_status(NULL);
}
