#include "cli/run/pipeline.h"

#include <stdlib.h>
#include <sys/resource.h>

#include "base/arithmetic.h"
#include "base/clock.h"
#include "base/limits.h"
#include "cli/progress.h"
#include "cli/run/feed.h"
#include "cli/run/sinks.h"
#include "cli/run/tally.h"
#include "cli/run/worker.h"

/* Spare slots let a worker go on while a slower pair holds up the delivery. */
enum { SLOTS_PER_WORKER = 3 };

/* The most that a worker and its context hold, with a margin. */
enum { BYTES_PER_PIXEL = 128 };

typedef struct slot {
    cli_pair pair;
    bool finished;
} slot;

typedef struct pipeline {
    cli_run *run;

    pthread_mutex_t intake; /* held while reading a video, which may block for long */
    cli_feed feed;
    int64_t taken;

    pthread_mutex_t lock;
    pthread_cond_t slot_freed;
    slot *slots; /* a ring: pair number `taken` goes to slot `taken % slot_count` */
    int slot_count;
    int64_t delivered;
    bool stopped, delivering;

    cli_sinks sinks; /* these belong to the thread that is `delivering` */
    cli_tally tally;
} pipeline;

typedef struct lane {
    pipeline *shared;
    cli_worker worker;
    pthread_t thread;
} lane;

static slot *take_slot(pipeline *shared)
{
    pthread_mutex_lock(&shared->intake);
    pthread_mutex_lock(&shared->lock);
    while (!shared->stopped && shared->taken - shared->delivered == shared->slot_count)
        pthread_cond_wait(&shared->slot_freed, &shared->lock);
    bool stopped = shared->stopped;
    pthread_mutex_unlock(&shared->lock);
    slot *next = &shared->slots[shared->taken % shared->slot_count];
    bool taken = !stopped && cli_take_pair(&shared->feed, &next->pair);
    shared->taken += taken;
    pthread_mutex_unlock(&shared->intake);
    return taken ? next : NULL;
}

static void deliver(pipeline *shared, cli_pair *pair)
{
    if (!shared->tally.fatal && (!pair->rehearsal || pair->fatal)) {
        if (!pair->failure)
            cli_commit_pair(&shared->sinks, shared->run, pair);
        cli_tally_pair(&shared->tally, shared->run, pair);
    }
    cli_discard_files(pair);
}

/* Whoever finishes the oldest pair delivers it, and all that are ready behind it. */
static void finish_slot(pipeline *shared, slot *own)
{
    pthread_mutex_lock(&shared->lock);
    own->finished = true;
    while (!shared->delivering) {
        slot *oldest = &shared->slots[shared->delivered % shared->slot_count];
        if (!oldest->finished)
            break;
        shared->delivering = true;
        pthread_mutex_unlock(&shared->lock);
        deliver(shared, &oldest->pair);
        pthread_mutex_lock(&shared->lock);
        shared->delivering = oldest->finished = false;
        shared->delivered++;
        shared->stopped = shared->tally.fatal != CLI_DONE;
        pthread_cond_signal(&shared->slot_freed);
    }
    pthread_mutex_unlock(&shared->lock);
}

/* Returns the pixels that it matched, 0 after a failure, or -1 when no pair is left. */
static int64_t work_once(lane *own)
{
    slot *next = take_slot(own->shared);
    if (!next)
        return -1;
    cli_pair *pair = &next->pair;
    cli_work_on(&own->worker, pair);
    cli_release_frames(&own->shared->feed, pair->frames);
    int64_t pixels = pair->matched ? (int64_t)pair->figures.width * pair->figures.height : 0;
    finish_slot(own->shared, next);
    return pixels;
}

static void *work_to_the_end(void *own)
{
    while (work_once(own) >= 0)
        continue;
    return NULL;
}

/* One per thread where there are pairs and memory for that. `pairs` is 0 where it is unknown. */
static int count_workers(int threads, int64_t pairs, int64_t pixels)
{
    uint64_t fitting = bm_memory_limit() / ((uint64_t)pixels * BYTES_PER_PIXEL);
    int workers = fitting < (uint64_t)threads ? bm_max((int)fitting, 1) : threads;
    return pairs > 0 && pairs < workers ? (int)pairs : workers;
}

/* Each pair that waits for its delivery holds its files open. */
static void allow_many_files(void)
{
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit) == 0) {
        limit.rlim_cur = limit.rlim_max;
        setrlimit(RLIMIT_NOFILE, &limit);
    }
}

static cli_exit work_side_by_side(pipeline *shared, lane *lanes, int64_t pairs, int64_t pixels)
{
    int threads = shared->run->threads, workers = count_workers(threads, pairs, pixels);
    cli_exit status = CLI_DONE;
    for (int i = 0; !status && i < workers; i++) {
        lanes[i].shared = shared;
        status = cli_start_worker(&lanes[i].worker, shared->run,
                                  threads / workers + (i < threads % workers), pairs / workers);
    }
    if (status)
        return status;
    allow_many_files();
    shared->slot_count = SLOTS_PER_WORKER * workers;
    int started = 1; /* if the system refuses threads, fewer do the work */
    while (started < workers &&
           pthread_create(&lanes[started].thread, NULL, work_to_the_end, &lanes[started]) == 0)
        started++;
    work_to_the_end(&lanes[0]);
    while (--started > 0)
        pthread_join(lanes[started].thread, NULL);
    return CLI_DONE;
}

/* 0 where it is unknown. */
static int64_t expected_pairs(const cli_run *run)
{
    cli_span own = run->selection.own;
    if (run->inputs.count < 0) {
        int64_t stated = io_estimate_frames(&run->inputs.sequences[CLI_FIRST].video);
        if (stated - run->inputs.chained > own.begin && stated < own.end)
            own.end = stated - run->inputs.chained;
    }
    return own.end == CLI_NO_END ? 0 : own.end - own.begin;
}

static cli_exit work(pipeline *shared, lane *lanes)
{
    cli_run *run = shared->run;
    int64_t pairs = expected_pairs(run), pixels = 0;
    cli_count_progress(pairs);
    lanes[0].shared = shared;
    cli_exit status = cli_start_worker(&lanes[0].worker, run, run->threads, pairs);
    while (!status && (pixels == 0 || (pixels > 0 && run->scale.pending)))
        pixels = work_once(&lanes[0]);
    if (status || pixels < 0 || shared->feed.next >= shared->feed.end)
        return status;
    int64_t passed = shared->feed.next - run->selection.own.begin;
    if (passed > 0)
        pairs = pairs > passed ? pairs - passed : 0;
    return work_side_by_side(shared, lanes, pairs, pixels);
}

static cli_exit work_in_lanes(pipeline *shared)
{
    int threads = shared->run->inputs.batch ? shared->run->threads : 1;
    lane *lanes = calloc((size_t)threads, sizeof *lanes);
    shared->slots = calloc((size_t)threads * SLOTS_PER_WORKER, sizeof *shared->slots);
    shared->slot_count = 1;
    cli_open_feed(&shared->feed, shared->run);
    cli_exit status = lanes && shared->slots ? work(shared, lanes) : cli_out_of_memory();
    cli_close_feed(&shared->feed);
    for (int i = 0; lanes && i < threads; i++)
        cli_free_worker(&lanes[i].worker);
    for (int i = 0; shared->slots && i < shared->slot_count; i++)
        cli_free_pair(&shared->slots[i].pair);
    free(lanes);
    free(shared->slots);
    return status;
}

cli_exit cli_run_pipeline(cli_run *run)
{
    pipeline shared = {.run = run,
                       .intake = PTHREAD_MUTEX_INITIALIZER,
                       .lock = PTHREAD_MUTEX_INITIALIZER,
                       .slot_freed = PTHREAD_COND_INITIALIZER,
                       .tally = {.start_ms = bm_now_ms()}};
    cli_exit status = cli_open_sinks(&shared.sinks, run);
    if (!status)
        status = work_in_lanes(&shared);
    cli_stop_progress();
    const cli_tally *tally = &shared.tally;
    bool idle_shard = run->selection.own.begin == run->selection.own.end;
    bool ended = !status && !tally->fatal && (tally->done || idle_shard);
    cli_ending ending = !ended ? CLI_BROKEN_OFF : tally->failed ? CLI_WITH_GAPS : CLI_COMPLETE;
    cli_exit closed = cli_close_sinks(&shared.sinks, run, ending, tally->done + tally->failed);
    if (status || closed)
        return status ? status : closed;
    return cli_conclude(tally, run, shared.feed.skipped);
}
