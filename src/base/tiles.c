/* OpenMP's pool of threads belongs to the thread that opens a parallel region. So each context has
 * a thread of its own, the foreman, that opens its region, and the caller works beside it. The pool
 * of the host program is never touched: its threadprivate data stays, and a forked child does not
 * wait for its parent's threads. */
#include "base/tiles.h"

typedef struct loop {
    int count;
    bm_tile_function *run;
    void *job;
} loop;

static void run_alone(const loop *tiles)
{
    for (int tile = 0; tile < tiles->count; tile++)
        tiles->run(tiles->job, tile, 0);
}

#ifdef _OPENMP
#include <omp.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/context.h"
#include "base/limits.h"

enum { POLLS_BEFORE_YIELD = 2000 };

typedef enum shift { ASLEEP, STANDING_BY, DISMISSED } shift;

/* A member reads `tiles` only after it has taken one, which keeps the caller in that loop. */
typedef struct bm_team {
    _Alignas(BM_ALIGNMENT) atomic_int untaken; /* negative once a loop's tiles are all taken */
    _Atomic shift shift;
    _Alignas(BM_ALIGNMENT) atomic_int unfinished;
    _Alignas(BM_ALIGNMENT) const loop *tiles;
    int threads; /* the caller and at most threads - 1 members */
    pid_t process;
    pthread_t foreman;
    pthread_mutex_t lock;
    pthread_cond_t woken;
} bm_team;

static _Thread_local bmatch_context *context_led;

static void take_tiles(bm_team *team, int worker)
{
    int left;
    while ((left = atomic_fetch_sub(&team->untaken, 1)) > 0) {
        const loop *tiles = team->tiles;
        tiles->run(tiles->job, tiles->count - left, worker);
        atomic_fetch_sub(&team->unfinished, 1);
    }
}

static void poll_politely(int *polls)
{
    if (*polls < POLLS_BEFORE_YIELD)
        ++*polls;
    else
        sched_yield();
}

static void stand_by(bm_team *team, int worker)
{
    for (int polls = 0; team->shift == STANDING_BY; poll_politely(&polls)) {
        if (atomic_load(&team->untaken) > 0) {
            take_tiles(team, worker);
            polls = 0;
        }
    }
}

static void serve(bm_team *team, int worker)
{
    bm_unbind_thread();
    while (team->shift != DISMISSED) {
        stand_by(team, worker);
        pthread_mutex_lock(&team->lock);
        while (team->shift == ASLEEP)
            pthread_cond_wait(&team->woken, &team->lock);
        pthread_mutex_unlock(&team->lock);
    }
}

static void *open_region(void *argument)
{
    bm_team *team = argument;
    bm_unbind_thread();
    /* OpenMP would end the process over a thread that the system refuses. */
#pragma omp parallel num_threads(bm_startable_threads(team->threads - 1))
    serve(team, 1 + omp_get_thread_num());
    return NULL;
}

static void wake(bm_team *team, shift next)
{
    pthread_mutex_lock(&team->lock);
    team->shift = next;
    pthread_mutex_unlock(&team->lock);
    pthread_cond_broadcast(&team->woken);
}

/* NULL where the system refuses it. */
static bm_team *start_team(int threads)
{
    bm_team *team = aligned_alloc(_Alignof(bm_team), sizeof *team);
    if (!team)
        return NULL;
    *team = (bm_team){.threads = threads,
                      .process = getpid(),
                      .lock = PTHREAD_MUTEX_INITIALIZER,
                      .woken = PTHREAD_COND_INITIALIZER};
    if (pthread_create(&team->foreman, NULL, open_region, team) == 0)
        return team;
    free(team);
    return NULL;
}

void bm_dismiss_team(bmatch_context *context)
{
    bm_team *team = context->team;
    if (team && team->process == getpid()) { /* a forked child has none of its threads */
        wake(team, DISMISSED);
        pthread_join(team->foreman, NULL);
        pthread_cond_destroy(&team->woken);
        pthread_mutex_destroy(&team->lock);
    }
    free(team);
    context->team = NULL;
}

bmatch_status bm_lead_team(bmatch_context *context,
                           bmatch_status (*lead)(bmatch_context *context, void *job), void *job)
{
    int threads = context->resolved.threads;
    if (context->team && (context->team->threads != threads || context->team->process != getpid()))
        bm_dismiss_team(context);
    /* Inside the host's own region, its limit on nesting holds. */
    bool alone = threads < 2 || omp_get_active_level() >= omp_get_max_active_levels();
    bmatch_context *outer = context_led;
    context_led = alone ? NULL : context;
    bmatch_status status = lead(context, job);
    context_led = outer;
    if (context->team)
        context->team->shift = ASLEEP;
    return status;
}

static bm_team *call_team(int most_threads)
{
    bmatch_context *context = context_led;
    if (!context || context->resolved.threads > most_threads)
        return NULL;
    if (!context->team)
        context->team = start_team(context->resolved.threads);
    if (!context->team)
        context_led = NULL; /* for the rest of this job */
    else if (context->team->shift == ASLEEP)
        wake(context->team, STANDING_BY);
    return context->team;
}

void bm_run_tiles(int threads, int count, bm_tile_function *run, void *job)
{
    loop tiles = {count, run, job};
    bm_team *team = count > 1 ? call_team(threads) : NULL;
    if (!team) {
        run_alone(&tiles);
        return;
    }
    team->tiles = &tiles;
    atomic_store(&team->unfinished, count);
    atomic_store(&team->untaken, count);
    take_tiles(team, 0);
    for (int polls = 0; atomic_load(&team->unfinished) > 0;)
        poll_politely(&polls);
    team->tiles = NULL;
}

#else

bmatch_status bm_lead_team(bmatch_context *context,
                           bmatch_status (*lead)(bmatch_context *context, void *job), void *job)
{
    return lead(context, job);
}

void bm_dismiss_team(bmatch_context *context) { (void)context; }

void bm_run_tiles(int threads, int count, bm_tile_function *run, void *job)
{
    (void)threads;
    run_alone(&(loop){count, run, job});
}

#endif
