/* Runs a grid a block at a time, with a fiber for each thread. A warp runs as far as it can before
 * the next starts, and every other block takes its warps in reverse, so that a missing barrier
 * shows as a wrong result. */
#include <dlfcn.h>
#include <setjmp.h>
#include <string.h>
#include <ucontext.h>

#include "stand-in.h"

enum { STACK_BYTES = 64 << 10, LANES = STAND_IN_LANES };
enum state { READY, AT_WARP, AT_BARRIER, ENDED, STATE_COUNT };

typedef struct fiber {
    jmp_buf resume;
    bool started;
    enum state state;
} fiber;

stand_in_place stand_in_now;

static fiber fibers[STAND_IN_MAX_THREADS];
static fiber *running;
static jmp_buf scheduler;
static const stand_in_kernel *current_kernel;
static const void *current_parameters;

/* What the lanes offer, and what they read while the first of them are offering again. */
static uint32_t offered[LANES], gathered[LANES], absent_value;

/* The C library's own _longjmp. swapcontext would make a system call at each switch, and the
 * wrappers of _FORTIFY_SOURCE and AddressSanitizer refuse jumps between stacks. */
static void (*jump)(jmp_buf target, int value);

static void wait_as(enum state state)
{
    running->state = state;
    if (!_setjmp(running->resume))
        jump(scheduler, 1);
}

const uint32_t *stand_in_gather(uint32_t value, uint32_t absent)
{
    offered[stand_in_now.lane] = value;
    absent_value = absent;
    wait_as(AT_WARP);
    return gathered;
}

void stand_in_barrier(void) { wait_as(AT_BARRIER); }

static void fiber_main(void)
{
    for (;;) {
        current_kernel->run(current_parameters);
        wait_as(ENDED);
    }
}

static void start_running(void)
{
    static ucontext_t start;
    char *stack = stand_in_map(STACK_BYTES);
    if (!stack || getcontext(&start) != 0)
        stand_in_abort("no stack for a thread");
    start.uc_stack = (stack_t){.ss_sp = stack, .ss_size = STACK_BYTES};
    makecontext(&start, fiber_main, 0);
    running->started = true;
    setcontext(&start);
}

static void resume(int thread)
{
    running = &fibers[thread];
    stand_in_now.thread[0] = thread % stand_in_now.threads[0];
    stand_in_now.thread[1] = thread / stand_in_now.threads[0];
    stand_in_now.lane = thread % LANES;
    if (_setjmp(scheduler))
        return;
    if (running->started)
        jump(running->resume, 1);
    else
        start_running();
}

/* Runs a warp's threads to the next barrier. False if all have ended instead. */
static bool run_warp(int first, int count)
{
    for (;;) {
        int lanes[STATE_COUNT] = {0};
        for (int thread = first; thread < first + count; thread++) {
            if (fibers[thread].state != ENDED)
                resume(thread);
            lanes[fibers[thread].state]++;
        }
        if (!lanes[AT_WARP])
            return lanes[AT_BARRIER] > 0;
        if (lanes[AT_BARRIER])
            stand_in_abort("only part of a warp reached a shuffle, vote or reduction");
        for (int lane = 0; lane < LANES; lane++) {
            bool present = lane < count && fibers[first + lane].state == AT_WARP;
            gathered[lane] = present ? offered[lane] : absent_value;
        }
    }
}

static void run_block(bool reversed)
{
    int threads = stand_in_now.threads[0] * stand_in_now.threads[1];
    int warps = (threads + LANES - 1) / LANES;
    for (int thread = 0; thread < threads; thread++)
        fibers[thread].state = READY;
    for (bool unfinished = true; unfinished;) {
        unfinished = false;
        for (int i = 0; i < warps; i++) {
            int first = (reversed ? warps - 1 - i : i) * LANES;
            unfinished |= run_warp(first, threads - first < LANES ? threads - first : LANES);
        }
    }
}

static void find_jump(void)
{
    void *glibc = dlopen("libc.so.6", RTLD_NOW | RTLD_NOLOAD);
    void *symbol = dlsym(glibc ? glibc : RTLD_NEXT, "_longjmp");
    memcpy(&jump, &symbol, sizeof symbol);
}

void stand_in_run(const stand_in_kernel *kernel, const void *parameters, size_t shared_bytes)
{
    if (!jump)
        find_jump();
    stand_in_now.shared = stand_in_map(shared_bytes);
    if (!jump || !stand_in_now.shared)
        stand_in_abort("cannot set up a launch");
    current_kernel = kernel;
    current_parameters = parameters;
    const int *blocks = stand_in_now.blocks;
    /* Last block first: the order is the GPU's to choose. */
    for (long i = (long)blocks[0] * blocks[1] * blocks[2] - 1; i >= 0; i--) {
        stand_in_now.block[0] = (int)(i % blocks[0]);
        stand_in_now.block[1] = (int)(i / blocks[0] % blocks[1]);
        stand_in_now.block[2] = (int)(i / blocks[0] / blocks[1]);
        memset(stand_in_now.shared, STAND_IN_POISON, shared_bytes);
        run_block(i % 2);
    }
    stand_in_unmap(stand_in_now.shared, shared_bytes);
}
