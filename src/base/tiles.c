#include "base/tiles.h"

typedef struct loop {
    int threads, count;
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
#include <sched.h>
#include <stdatomic.h>
#include <unistd.h>

#include "base/limits.h"
#include "base/memory.h"

enum { POLLS_BEFORE_YIELD = 2000 };

/* A thread reads `tiles` only after it has taken one, which keeps the leader in that loop. */
typedef struct team {
    _Alignas(BM_ALIGNMENT) atomic_int untaken; /* negative once a loop's tiles are all taken */
    atomic_bool ended;
    _Alignas(BM_ALIGNMENT) atomic_int unfinished;
    _Alignas(BM_ALIGNMENT) const loop *tiles;
    int threads;
} team;

static _Thread_local team *team_led;
static pid_t loading_process;

__attribute__((constructor)) static void note_loading_process(void) { loading_process = getpid(); }

static void take_tiles(team *crew, int worker)
{
    int left;
    while ((left = atomic_fetch_sub(&crew->untaken, 1)) > 0) {
        const loop *tiles = crew->tiles;
        tiles->run(tiles->job, tiles->count - left, worker);
        atomic_fetch_sub(&crew->unfinished, 1);
    }
}

static void poll_politely(int *polls)
{
    if (*polls < POLLS_BEFORE_YIELD)
        ++*polls;
    else
        sched_yield();
}

static void stand_by(team *crew, int worker)
{
    for (int polls = 0; !atomic_load(&crew->ended); poll_politely(&polls)) {
        if (atomic_load(&crew->untaken) > 0) {
            take_tiles(crew, worker);
            polls = 0;
        }
    }
}

static void run_loop(void *argument)
{
    const loop *tiles = argument;
    team *crew = team_led;
    if (!crew || crew->threads > tiles->threads) {
        run_alone(tiles);
        return;
    }
    crew->tiles = tiles;
    atomic_store(&crew->unfinished, tiles->count);
    atomic_store(&crew->untaken, tiles->count);
    take_tiles(crew, 0);
    for (int polls = 0; atomic_load(&crew->unfinished) > 0;)
        poll_politely(&polls);
}

void bm_lead_team(int threads, bool dismiss, void (*lead)(void *job), void *job)
{
    /* A forked child stays on one thread: libgomp would wait for the parent's team for ever.
     * It would also end the process over a thread that the system refuses. */
    threads =
        threads < 2 || team_led || getpid() != loading_process ? 1 : bm_startable_threads(threads);
    if (threads < 2) {
        lead(job);
        return;
    }
    team crew = {.threads = threads};
#pragma omp parallel num_threads(threads)
    if (omp_get_thread_num() == 0) {
        team_led = &crew;
        lead(job);
        team_led = NULL;
        atomic_store(&crew.ended, true);
    } else {
        stand_by(&crew, omp_get_thread_num());
    }
#ifdef HAVE_OMP_PAUSE_RESOURCE_ALL
    if (dismiss && omp_get_level() == 0)
        omp_pause_resource_all(omp_pause_soft);
#endif
    (void)dismiss;
}

void bm_run_tiles(int threads, int count, bm_tile_function *run, void *job)
{
    loop tiles = {threads, count, run, job};
    if (count > 1)
        bm_lead_team(threads, false, run_loop, &tiles);
    else
        run_alone(&tiles);
}

#else

void bm_lead_team(int threads, bool dismiss, void (*lead)(void *job), void *job)
{
    (void)threads;
    (void)dismiss;
    lead(job);
}

void bm_run_tiles(int threads, int count, bm_tile_function *run, void *job)
{
    run_alone(&(loop){threads, count, run, job});
}

#endif
