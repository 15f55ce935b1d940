/* One core's limits for the instruction set that BM_SIMD_* names, as JSON: vector operations a
 * second, and the bytes a second that a large copy reads and writes. */
#include <stdio.h>
#include <stdlib.h>

#include "base/clock.h"
#include "simd/simd.h"

/* Enough independent chains to hide the latency, and few enough for sixteen registers. */
enum { CHAINS = 12, STEPS = 1 << 18, TRIALS = 9, COPY_BYTES = 128 << 20 };

/* Not static, so that the compiler can neither know the operands nor drop the results. */
uint8_t operands[CHAINS + 2][VEC_BYTES];
uint8_t *copy_buffer;

PRIMITIVE void run_chains(bool sad)
{
    vec chains[CHAINS];
    const vec a = load(operands[CHAINS]);
    const vec b = load(operands[CHAINS + 1]);
#pragma GCC unroll 12
    for (int i = 0; i < CHAINS; i++)
        chains[i] = load(operands[i]);
    for (int step = 0; step < STEPS; step++) {
#pragma GCC unroll 12
        for (int i = 0; i < CHAINS; i++)
            chains[i] = sad ? vabsdiff4_add_pairs(chains[i], a, b) : min_u8(add_8(chains[i], a), b);
    }
#pragma GCC unroll 12
    for (int i = 0; i < CHAINS; i++)
        store(operands[i], chains[i]);
}

/* Each returns how much it has done. An addition and a minimum are two simple operations; a SAD
 * with its accumulation is one. */
static double simple_operations(void)
{
    run_chains(false);
    return 2.0 * CHAINS * STEPS;
}

static double sad_operations(void)
{
    run_chains(true);
    return 1.0 * CHAINS * STEPS;
}

static double copied_bytes(void)
{
    memcpy(copy_buffer, copy_buffer + COPY_BYTES, COPY_BYTES);
    return 2.0 * COPY_BYTES;
}

static double best_rate(double (*work)(void))
{
    double best = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        double start = bm_now_ms();
        double done = work();
        double rate = 1e3 * done / (bm_now_ms() - start);
        best = rate > best ? rate : best;
    }
    return best;
}

int main(void)
{
    copy_buffer = malloc(2 * (size_t)COPY_BYTES);
    if (!copy_buffer) {
        perror("rates");
        return EXIT_FAILURE;
    }
    memset(copy_buffer, 1, 2 * (size_t)COPY_BYTES);
    printf("{\"vector_bytes\": %d, \"simple\": %.0f, \"sad\": %.0f, \"copy\": %.0f}\n", VEC_BYTES,
           best_rate(simple_operations), best_rate(sad_operations), best_rate(copied_bytes));
    free(copy_buffer);
    return EXIT_SUCCESS;
}
