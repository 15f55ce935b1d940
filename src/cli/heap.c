#include "cli/heap.h"

#if defined(HAVE_MALLOPT) && defined(HAVE_MADVISE)
#include <malloc.h>
#include <stdlib.h>
#include <sys/mman.h>
#endif

#if defined(M_ARENA_MAX) && defined(MADV_HUGEPAGE)

enum { KEPT_BYTES = 128 << 20, HUGE_PAGE = 2 << 20, ADVISED_BYTES = 96 << 20 };

void cli_tune_heap_for_one_pair(void)
{
    void *block;
    if (!mallopt(M_MMAP_MAX, 0) || !mallopt(M_TRIM_THRESHOLD, KEPT_BYTES) ||
        !mallopt(M_ARENA_MAX, 1) || posix_memalign(&block, HUGE_PAGE, ADVISED_BYTES) != 0)
        return;
    madvise(block, ADVISED_BYTES, MADV_HUGEPAGE);
    free(block); /* the advice stays with the heap */
}

#else

void cli_tune_heap_for_one_pair(void) {}

#endif
