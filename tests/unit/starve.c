#include "starve.h"

#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

static atomic_long allocations_left = -1;
static bool announcing;

void starve_after(long allocations) { allocations_left = allocations; }

bool stop_starving(void) { return atomic_exchange(&allocations_left, -1) < 0; }

__attribute__((constructor)) static void starve_as_asked(void)
{
    const char *setting = getenv("STARVE_AFTER");
    announcing = setting != NULL;
    if (setting)
        starve_after(strtol(setting, NULL, 10));
}

static bool starves(void)
{
    if (atomic_fetch_sub(&allocations_left, 1) != 0)
        return false;
    if (announcing)
        puts("starved");
    errno = ENOMEM;
    return true;
}

/* The linker's --wrap gives these their names. */
#define WRAP(type, name, failure, parameters, arguments)                                           \
    type __real_##name parameters;                                                                 \
    type __wrap_##name parameters { return starves() ? (failure) : __real_##name arguments; }

WRAP(void *, malloc, NULL, (size_t size), (size))
WRAP(void *, calloc, NULL, (size_t count, size_t size), (count, size))
WRAP(void *, realloc, NULL, (void *old, size_t size), (old, size))
WRAP(char *, strdup, NULL, (const char *text), (text))
WRAP(char *, strndup, NULL, (const char *text, size_t size), (text, size))
WRAP(int, posix_memalign, ENOMEM, (void **to, size_t alignment, size_t size), (to, alignment, size))
WRAP(int, pthread_create, EAGAIN,
     (pthread_t * thread, const pthread_attr_t *kind, void *(*run)(void *), void *argument),
     (thread, kind, run, argument))
