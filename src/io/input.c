#include "io/input.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

enum { FIRST_PIPE_CAPACITY = 1 << 16 };

typedef struct loading {
    const char *name;
    int descriptor;
    uint64_t max_size;
    uint8_t *bytes;
    size_t size, capacity;
    io_error *error;
} loading;

static bool fail_too_large(const loading *job)
{
    return io_fail(job->error, job->name,
                   "larger than the limit of %llu bytes; is it the right file?",
                   (unsigned long long)job->max_size);
}

static bool grow(loading *job, uint64_t capacity)
{
    uint8_t *bytes = capacity <= PTRDIFF_MAX ? realloc(job->bytes, (size_t)capacity) : NULL;
    if (!bytes)
        return io_fail_memory(job->error, job->name);
    job->bytes = bytes;
    job->capacity = (size_t)capacity;
    return true;
}

/* Leaves at least one byte of the capacity free. */
static bool read_to_end(loading *job)
{
    for (;;) {
        if (job->size > job->max_size)
            return fail_too_large(job);
        uint64_t doubled = 2 * (uint64_t)job->capacity;
        if (job->size == job->capacity &&
            !grow(job, doubled > job->max_size ? job->max_size + 1 : doubled))
            return false;
        ssize_t count = read(job->descriptor, job->bytes + job->size, job->capacity - job->size);
        if (count == 0)
            return true;
        if (count > 0)
            job->size += (size_t)count;
        else if (errno != EINTR)
            return io_fail_system(job->error, job->name, "read", errno);
    }
}

static bool load(loading *job)
{
    struct stat status;
    if (fstat(job->descriptor, &status) != 0)
        return io_fail_system(job->error, job->name, "read", errno);
    if (S_ISDIR(status.st_mode))
        return io_fail_system(job->error, job->name, "read", EISDIR);
    uint64_t size = S_ISREG(status.st_mode) ? (uint64_t)status.st_size : 0;
    if (size > job->max_size)
        return fail_too_large(job);
    return grow(job, size > 0 ? size + 1 : FIRST_PIPE_CAPACITY) && read_to_end(job);
}

bool io_load_input(const char *path, uint64_t max_size, io_input *input, io_error *error)
{
    bool is_standard = strcmp(path, "-") == 0;
    loading job = {.name = is_standard ? "standard input" : path,
                   .descriptor = is_standard ? STDIN_FILENO : open(path, O_RDONLY | O_CLOEXEC),
                   .max_size = max_size,
                   .error = error};
    *input = (io_input){.name = job.name};
    if (job.descriptor < 0)
        return io_fail_system(error, path, "open", errno);
    bool loaded = load(&job);
    if (!is_standard)
        close(job.descriptor);
    if (!loaded) {
        free(job.bytes);
        return false;
    }
    job.bytes[job.size] = 0;
    input->bytes = job.bytes;
    input->size = job.size;
    return true;
}

void io_free_input(io_input *input)
{
    free((void *)input->bytes);
    *input = (io_input){0};
}

/* Returns 0 or an errno. An empty file cannot be mapped, and needs no bytes. */
static int map(int descriptor, io_input *input)
{
    struct stat status;
    if (fstat(descriptor, &status) != 0)
        return errno;
    if ((uint64_t)status.st_size > PTRDIFF_MAX)
        return EOVERFLOW;
    size_t size = (size_t)status.st_size;
    void *bytes = size ? mmap(NULL, size, PROT_READ, MAP_PRIVATE, descriptor, 0) : NULL;
    if (bytes == MAP_FAILED)
        return errno;
    input->bytes = bytes;
    input->size = size;
    return 0;
}

bool io_map_input(const char *path, io_input *input, io_error *error)
{
    *input = (io_input){.name = path};
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return io_fail_system(error, path, "open", errno);
    int failure = map(descriptor, input);
    close(descriptor);
    return !failure || io_fail_system(error, path, "read", failure);
}

void io_unmap_input(io_input *input)
{
    if (input->bytes)
        munmap((void *)input->bytes, input->size);
    *input = (io_input){0};
}
