#include "cli/heap.h"

#ifdef HAVE_MALLOPT
#include <malloc.h>
#endif

#if defined(M_ARENA_MAX) && defined(M_MMAP_THRESHOLD) && defined(M_TRIM_THRESHOLD)
#include <stdlib.h>

#include "base/memory.h"

/* The first is the most that glibc takes; with less in the second it would give up the block. */
enum { LARGEST_HEAP_BLOCK = 32 << 20, KEPT_BYTES = 64 << 20, PREPARED_BYTES = 24 << 20 };

void cli_tune_heap_for_one_pair(void)
{
    if (mallopt(M_MMAP_THRESHOLD, LARGEST_HEAP_BLOCK) && mallopt(M_TRIM_THRESHOLD, KEPT_BYTES) &&
        mallopt(M_ARENA_MAX, 1))
        free(bm_allocate(PREPARED_BYTES)); /* its advice stays with the heap */
}

#else

void cli_tune_heap_for_one_pair(void) {}

#endif
