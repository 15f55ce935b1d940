#include "base/memory.h"

#include <stdlib.h>
#include <sys/mman.h>

#include "base/context.h"
#include "base/limits.h"
#include "base/tiles.h"

enum { MEGABYTE = 1 << 20, HUGE_PAGE = 2 << 20, WORTH_ASKING = 64 << 20 };

static void *allocate(size_t bytes)
{
    void *data;
    if (posix_memalign(&data, bytes >= HUGE_PAGE ? HUGE_PAGE : BM_ALIGNMENT, bytes) != 0)
        return NULL;
#if defined(HAVE_MADVISE) && defined(MADV_HUGEPAGE)
    /* A fault per small page would cost a short run as much as the match. */
    if (bytes >= HUGE_PAGE)
        madvise(data, bytes, MADV_HUGEPAGE);
#endif
    return data;
}

bmatch_status bm_reserve(bmatch_context *context, bm_buffer *buffer, uint64_t bytes)
{
    if (buffer->data && bytes <= buffer->size)
        return BMATCH_OK;
    bm_release(buffer);
    /* The kernel overcommits: it would grant the memory and kill the process half-way. */
    if (bytes < WORTH_ASKING || (bytes <= SIZE_MAX && bytes <= bm_memory_limit()))
        buffer->data = allocate(bytes ? (size_t)bytes : 1);
    if (!buffer->data)
        return bm_fail(context, BMATCH_ERROR_MEMORY,
                       "the job needs %llu MB of memory, more than there is; use smaller images, "
                       "a shorter range or radius, or fewer threads",
                       (unsigned long long)((bytes + MEGABYTE - 1) / MEGABYTE));
    buffer->size = (size_t)bytes;
    return BMATCH_OK;
}

static void touch_page(void *first, int page, int worker)
{
    (void)worker;
    ((char *)first)[(size_t)page * HUGE_PAGE] = 0;
}

void bm_fault_in(bm_buffer *buffer, const void *end, int threads)
{
    char *first = (char *)buffer->data + buffer->faulted_in;
    if ((const char *)end - first < HUGE_PAGE)
        return;
    int pages = (int)(((const char *)end - first) / HUGE_PAGE);
    bm_run_tiles(threads, pages, touch_page, first);
    buffer->faulted_in += (size_t)pages * HUGE_PAGE;
}

void bm_release(bm_buffer *buffer)
{
    free(buffer->data);
    *buffer = (bm_buffer){0};
}

bmatch_status bm_lay_out(bmatch_context *context, bm_buffer *buffer, bm_layout_function *lay_out,
                         void *job)
{
    bm_layout measured = {0};
    lay_out(job, &measured);
    BM_TRY(bm_reserve(context, buffer, measured.used));
    bm_layout placed = {(uintptr_t)buffer->data, 0};
    lay_out(job, &placed);
    return BMATCH_OK;
}
