/* Threads for the encoders and decoders. Where the system refuses one, the caller does its work. */
#ifndef BM_IO_THREADS_H
#define BM_IO_THREADS_H

#include <stdbool.h>

enum { IO_MAX_THREADS = 32, IO_RELAY_DEPTH = 4 };

/* How many threads a file may take that the calling thread reads or writes; at first 1. */
void io_allow_threads(int count);
int io_allowed_threads(void);

/* Calls `work` for items 0 to count - 1 in any order. `worker` is under IO_MAX_THREADS, and differs
 * between calls that run at once. */
void io_run_parallel(int count, void (*work)(void *job, int item, int worker), void *job);

/* Two steps for each item, in order. */
typedef struct io_relay {
    bool (*produce)(void *job, int item);
    void (*consume)(void *job, int item);
    void *job;
    int count;
} io_relay;

/* With `overlap`, the second step has a thread of its own, and an item is produced only once the
 * one IO_RELAY_DEPTH before it is consumed. False as soon as the first step fails. */
bool io_run_relay(const io_relay *relay, bool overlap);

#endif
