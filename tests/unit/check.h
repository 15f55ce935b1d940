/* What every unit test needs: checks that count, and a seeded generator. */
#ifndef BM_TESTS_CHECK_H
#define BM_TESTS_CHECK_H

#include <stdint.h>
#include <stdio.h>

enum { EXIT_SKIPPED = 77, MAX_FAILURES_SHOWN = 20 };

static long checks_passed;
static long checks_failed;

/* The arguments after the condition are a printf format and its values, shown on failure. */
#define CHECK(condition, ...)                                                                      \
    do {                                                                                           \
        if (condition) {                                                                           \
            checks_passed++;                                                                       \
        } else if (checks_failed++ < MAX_FAILURES_SHOWN) {                                         \
            printf("%s:%d: %s: ", __FILE__, __LINE__, #condition);                                 \
            printf(__VA_ARGS__);                                                                   \
            putchar('\n');                                                                         \
        }                                                                                          \
    } while (0)

/* The test's exit status. */
static inline int checks_done(void)
{
    printf("%ld checks held, %ld did not\n", checks_passed, checks_failed);
    return checks_failed > 0 || checks_passed == 0;
}

static inline uint32_t random_bits(uint64_t *state)
{
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)(*state >> 32);
}

/* Both ends are included. */
static inline int random_between(uint64_t *state, int low, int high)
{
    return low + (int)(((uint64_t)random_bits(state) * (uint64_t)(high - low + 1)) >> 32);
}

#endif
