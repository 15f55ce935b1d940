/* The stand-in's device memory. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "stand-in.h"

enum { MAX_ALLOCATIONS = 256, GUARD_BYTES = 1 << 20, WIDEST_ACCESS = 16 };
static const size_t LARGEST_ALLOCATION = (size_t)1 << 31;

static struct allocation {
    char *data;
    size_t bytes;
} allocations[MAX_ALLOCATIONS];

void stand_in_abort(const char *reason)
{
    fprintf(stderr, "stand-in driver: %s\n", reason);
    abort();
}

static size_t round_up(size_t value, size_t unit) { return (value + unit - 1) / unit * unit; }
static size_t whole_pages(size_t bytes) { return round_up(bytes, (size_t)sysconf(_SC_PAGESIZE)); }

static char *first_page(void *data, size_t bytes)
{
    return (char *)data + round_up(bytes, WIDEST_ACCESS) - whole_pages(bytes);
}

static void protect(char *pages, size_t bytes, bool exposed)
{
    if (mprotect(pages, whole_pages(bytes), exposed ? PROT_READ | PROT_WRITE : PROT_NONE) != 0)
        stand_in_abort("mprotect failed");
}

void *stand_in_map(size_t bytes)
{
    size_t size = whole_pages(bytes);
    char *map = mmap(NULL, size + 2 * GUARD_BYTES, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (map == MAP_FAILED)
        return NULL;
    protect(map + GUARD_BYTES, size, true);
    memset(map + GUARD_BYTES, STAND_IN_POISON, size);
    return map + GUARD_BYTES + size - round_up(bytes, WIDEST_ACCESS);
}

void stand_in_unmap(void *data, size_t bytes)
{
    munmap(first_page(data, bytes) - GUARD_BYTES, whole_pages(bytes) + 2 * GUARD_BYTES);
}

static struct allocation *find(const void *data)
{
    for (int i = 0; i < MAX_ALLOCATIONS; i++)
        if (allocations[i].data == data)
            return &allocations[i];
    return NULL;
}

void *stand_in_allocate(size_t bytes)
{
    struct allocation *unused = find(NULL);
    char *data = unused && bytes <= LARGEST_ALLOCATION ? stand_in_map(bytes) : NULL;
    if (data) {
        *unused = (struct allocation){data, bytes};
        protect(first_page(data, bytes), bytes, false);
    }
    return data;
}

bool stand_in_free(void *data)
{
    struct allocation *allocation = data ? find(data) : NULL;
    if (allocation) {
        stand_in_unmap(data, allocation->bytes);
        *allocation = (struct allocation){0};
    }
    return allocation != NULL;
}

bool stand_in_holds(const void *data, size_t bytes)
{
    for (int i = 0; i < MAX_ALLOCATIONS; i++) {
        uintptr_t offset = (uintptr_t)data - (uintptr_t)allocations[i].data;
        if (offset < allocations[i].bytes && bytes <= allocations[i].bytes - offset)
            return true;
    }
    return false;
}

void stand_in_expose(bool exposed)
{
    for (const struct allocation *a = allocations; a < allocations + MAX_ALLOCATIONS; a++)
        if (a->data)
            protect(first_page(a->data, a->bytes), a->bytes, exposed);
}
