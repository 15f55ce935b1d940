/* Scratch memory. A pipeline lays its arrays out twice with the same function: once from address
 * 0, to learn the size, and once in the buffer. So a job is refused before any work, and the
 * same layout serves host and device memory. */
#ifndef BM_BASE_MEMORY_H
#define BM_BASE_MEMORY_H

#include <stddef.h>
#include <stdint.h>

#include "bmatch.h"

/* The widest vector, and a cache line. */
enum { BM_ALIGNMENT = 64 };

typedef struct bm_buffer {
    void *data;
    size_t size;
    size_t faulted_in; /* bytes from the start on; see bm_fault_in */
} bm_buffer;

typedef struct bm_layout {
    uintptr_t base;
    uint64_t used;
} bm_layout;

/* The next `bytes` of the layout, aligned. */
static inline void *bm_take(bm_layout *layout, uint64_t bytes)
{
    uintptr_t address = layout->base + (uintptr_t)layout->used;
    layout->used += (bytes + BM_ALIGNMENT - 1) / BM_ALIGNMENT * BM_ALIGNMENT;
    return (void *)address; /* NOLINT(performance-no-int-to-ptr): may be a device address */
}

/* Makes the buffer hold at least `bytes`; its contents are then undefined. */
bmatch_status bm_reserve(bmatch_context *context, bm_buffer *buffer, uint64_t bytes);
void bm_release(bm_buffer *buffer);

/* Has the system supply a new buffer's huge pages up to `end`, which the job is sure to write, a
 * page to a thread. Left to the stages, all threads would wait for each page in turn. The contents
 * are then undefined. */
void bm_fault_in(bm_buffer *buffer, const void *end, int threads);

typedef void bm_layout_function(void *job, bm_layout *layout);

/* Measures, reserves and lays out. */
bmatch_status bm_lay_out(bmatch_context *context, bm_buffer *buffer, bm_layout_function *lay_out,
                         void *job);

#endif
