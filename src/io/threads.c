#include "io/threads.h"

#include <pthread.h>
#include <stdatomic.h>

#include "base/arithmetic.h"

static _Thread_local int allowed = 1;

void io_allow_threads(int count) { allowed = bm_clamp(count, 1, IO_MAX_THREADS); }

int io_allowed_threads(void) { return allowed; }

typedef struct loop {
    void (*work)(void *job, int item, int worker);
    void *job;
    int count;
    atomic_int next_item, next_worker;
} loop;

static void take_items(loop *items, int worker)
{
    for (int item; (item = atomic_fetch_add(&items->next_item, 1)) < items->count;)
        items->work(items->job, item, worker);
}

static void *help(void *argument)
{
    loop *items = argument;
    take_items(items, atomic_fetch_add(&items->next_worker, 1));
    return NULL;
}

void io_run_parallel(int count, void (*work)(void *job, int item, int worker), void *job)
{
    loop items = {work, job, count, 0, 1};
    pthread_t helpers[IO_MAX_THREADS];
    int started = 0;
    while (started + 1 < bm_min(allowed, count) &&
           pthread_create(&helpers[started], NULL, help, &items) == 0)
        started++;
    take_items(&items, 0);
    while (started > 0)
        pthread_join(helpers[--started], NULL);
}

typedef struct progress {
    const io_relay *relay;
    pthread_mutex_t lock;
    pthread_cond_t changed;
    int produced, consumed;
    bool failed;
} progress;

static void *consume_all(void *argument)
{
    progress *state = argument;
    pthread_mutex_lock(&state->lock);
    while (state->consumed < state->relay->count && !state->failed) {
        if (state->consumed == state->produced) {
            pthread_cond_wait(&state->changed, &state->lock);
            continue;
        }
        pthread_mutex_unlock(&state->lock);
        state->relay->consume(state->relay->job, state->consumed);
        pthread_mutex_lock(&state->lock);
        state->consumed++;
        pthread_cond_signal(&state->changed);
    }
    pthread_mutex_unlock(&state->lock);
    return NULL;
}

static void hand_over(progress *state, bool produced)
{
    pthread_mutex_lock(&state->lock);
    state->produced += produced;
    state->failed = !produced;
    pthread_cond_signal(&state->changed);
    while (produced && state->produced - state->consumed == IO_RELAY_DEPTH)
        pthread_cond_wait(&state->changed, &state->lock);
    pthread_mutex_unlock(&state->lock);
}

bool io_run_relay(const io_relay *relay, bool overlap)
{
    progress state = {
        .relay = relay, .lock = PTHREAD_MUTEX_INITIALIZER, .changed = PTHREAD_COND_INITIALIZER};
    pthread_t consumer;
    overlap = overlap && pthread_create(&consumer, NULL, consume_all, &state) == 0;
    bool produced = true;
    for (int item = 0; produced && item < relay->count; item++) {
        produced = relay->produce(relay->job, item);
        if (overlap)
            hand_over(&state, produced);
        else if (produced)
            relay->consume(relay->job, item);
    }
    if (overlap)
        pthread_join(consumer, NULL);
    pthread_cond_destroy(&state.changed);
    pthread_mutex_destroy(&state.lock);
    return produced;
}
