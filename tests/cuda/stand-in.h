/* A stand-in for libcuda.so.1, which runs the kernels' own sources on the host.
 *
 * Device memory starts out poisoned, ends at a guard page, and faults when the host touches it.
 * Misuse that a real GPU might let pass, such as a shuffle in half a warp, aborts.
 *
 * STAND_IN_FAIL="CALL RESULT [SKIPPED]" makes a call ("any" for all) fail, after letting some
 * through. STAND_IN_SHARED_BYTES is the shared memory that a block may have;
 * STAND_IN_ARCHITECTURE (such as 86) and STAND_IN_COMPUTE_MODE are what the GPUs report. */
#ifndef BM_TESTS_STAND_IN_H
#define BM_TESTS_STAND_IN_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { STAND_IN_LANES = 32, STAND_IN_MAX_THREADS = 1024, STAND_IN_POISON = 0xa5 };

/* Tests find these counts as the symbol "stand_in_counts". */
typedef struct stand_in_tally {
    long allocations, launches, copies, injected_failures;
    long live_objects; /* memory, streams, events and modules */
    long pushed_contexts;
} stand_in_tally;

extern stand_in_tally stand_in_counts;

/* A copy that a caller has queued, on a stream of its own or with NULL on the default stream. It is
 * made only once something must follow it, and `copy` then becomes NULL. Tests find it as the
 * symbol "stand_in_queued". */
typedef struct stand_in_copy {
    const void *stream;
    const struct cu_copy *copy;
} stand_in_copy;

extern stand_in_copy stand_in_queued;

typedef struct stand_in_kernel {
    void (*run)(const void *parameters);
    int max_threads;
    int shared_bytes; /* the dynamic shared memory that it may ask for */
} stand_in_kernel;

/* The running thread. */
typedef struct stand_in_place {
    int thread[2], threads[2], block[3], blocks[3];
    int lane;
    void *shared;
} stand_in_place;

extern stand_in_place stand_in_now;

/* Waits for the warp. Returns every lane's value: `absent` for one that has ended. */
const uint32_t *stand_in_gather(uint32_t value, uint32_t absent);
void stand_in_barrier(void);

/* Runs the grid that stand_in_now describes. */
void stand_in_run(const stand_in_kernel *kernel, const void *parameters, size_t shared_bytes);

/* Poisoned memory that ends at a guard page; NULL when there is none. */
void *stand_in_map(size_t bytes);
void stand_in_unmap(void *data, size_t bytes);

/* Device memory can be touched only while it is exposed. */
void *stand_in_allocate(size_t bytes);
bool stand_in_free(void *data);
bool stand_in_holds(const void *data, size_t bytes);
void stand_in_expose(bool exposed);

__attribute__((noreturn)) void stand_in_abort(const char *reason);

#ifdef __cplusplus
}
#endif

#endif
