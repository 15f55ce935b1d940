#include "io/output.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "io/temporary.h"

enum { BUFFER_SIZE = 128 << 10 };

struct io_output {
    char target[PATH_MAX]; /* with its links followed */
    bool in_place, dry, replacing;
    bool synced;       /* nothing was sent since the last fsync */
    io_temporary file; /* unless in place */
    int stream; /* in place; -1 until the first flush, as opening a pipe waits for a reader */
    bool owns_stream;
    uint8_t *buffer;
    size_t buffered, capacity;
    int failure; /* errno of the first failure */
    char name[];
};

/* The new file takes over from the old one. A file that may not be written is not replaced. */
static bool inherit(io_output *output)
{
    struct stat old;
    if (stat(output->target, &old) != 0)
        return errno == ENOENT;
    if (S_ISDIR(old.st_mode)) {
        errno = EISDIR;
        return false;
    }
    if (access(output->target, W_OK) != 0)
        return false;
    output->replacing = true;
    /* Only root may give a file away, and some file systems have neither owners nor modes. */
    bool same_group = fchown(output->file.descriptor, old.st_uid, old.st_gid) == 0 ||
                      fchown(output->file.descriptor, (uid_t)-1, old.st_gid) == 0;
    mode_t as_others = (old.st_mode & 0707) | (old.st_mode & 07) << 3;
    fchmod(output->file.descriptor, same_group ? old.st_mode & 0777 : as_others);
    return true;
}

static bool create_file(io_output *output)
{
    return io_create_unnamed(&output->file, output->target) ||
           io_create_hidden(&output->file, output->target);
}

static bool prepare(io_output *output, const char *path, io_error *error)
{
    if (!io_follow_links(path, output->target))
        return io_fail_system(error, path, "write", errno);
    output->in_place = io_is_stream(path);
    if (output->in_place) {
        output->stream = io_named_descriptor(output->target);
        return true;
    }
    if (!output->target[io_folder_length(output->target)])
        return io_fail(error, NULL, "'%s' is not a file's name; give one with an extension", path);
    bool created = create_file(output);
    if (!created && errno == ENOENT) {
        if (!io_make_folders(output->target))
            return io_fail_system(error, path, "create its folder", errno);
        created = create_file(output);
    }
    return (created && inherit(output)) || io_fail_system(error, path, "write", errno);
}

static io_output *new_output(const char *path, io_error *error)
{
    const char *name = strcmp(path, "-") == 0 ? "standard output" : path;
    size_t name_size = strlen(name) + 1;
    io_output *output = calloc(1, sizeof *output + name_size);
    if (!output) {
        io_fail_memory(error, name);
        return NULL;
    }
    memcpy(output->name, name, name_size);
    output->stream = output->file.descriptor = -1;
    return output;
}

io_output *io_open_output(const char *path, io_error *error)
{
    io_output *output = new_output(path, error);
    if (!output || prepare(output, path, error))
        return output;
    io_discard_output(output);
    return NULL;
}

io_output *io_open_dry_output(const char *path, io_error *error)
{
    io_output *output = new_output(path, error);
    if (output)
        output->in_place = output->dry = true;
    return output;
}

const char *io_output_name(const io_output *output) { return output->name; }

int io_output_descriptor(const io_output *output) { return output->file.descriptor; }

void io_discard_output(io_output *output)
{
    if (!output)
        return;
    io_remove_temporary(&output->file);
    if (output->owns_stream)
        close(output->stream);
    free(output->buffer);
    free(output);
}

static bool report(const io_output *output, io_error *error)
{
    return !output->failure || io_fail_system(error, output->name, "write", output->failure);
}

static void send_bytes(io_output *output, const uint8_t *bytes, size_t size)
{
    int descriptor = output->in_place ? output->stream : output->file.descriptor;
    while (size > 0 && !output->failure) {
        output->synced = false;
        ssize_t count = write(descriptor, bytes, size);
        if (count > 0) {
            bytes += count;
            size -= (size_t)count;
        } else if (count < 0 && errno == EAGAIN) { /* the parent left the pipe non-blocking */
            poll(&(struct pollfd){.fd = descriptor, .events = POLLOUT}, 1, -1);
        } else if (count == 0 || errno != EINTR) {
            output->failure = count == 0 ? ENOSPC : errno;
        }
    }
}

static void flush(io_output *output)
{
    if (output->dry)
        return;
    if (output->in_place && output->stream < 0 && !output->failure) {
        output->stream = open(output->name, O_WRONLY | O_NOCTTY | O_CLOEXEC);
        output->owns_stream = output->stream >= 0;
        output->failure = output->owns_stream ? 0 : errno;
    }
    send_bytes(output, output->buffer, output->buffered);
    output->buffered = 0;
}

static void keep_bytes(io_output *output, const void *bytes, size_t size)
{
    if (size > output->capacity - output->buffered) {
        size_t needed = output->buffered + size;
        size_t capacity = needed <= BUFFER_SIZE ? BUFFER_SIZE : needed + needed / 2;
        uint8_t *buffer = realloc(output->buffer, capacity);
        if (!buffer) {
            output->failure = ENOMEM;
            return;
        }
        output->buffer = buffer;
        output->capacity = capacity;
    }
    memcpy(output->buffer + output->buffered, bytes, size);
    output->buffered += size;
}

bool io_write(io_output *output, const void *bytes, size_t size, io_error *error)
{
    if (!output->in_place && output->buffered + size > BUFFER_SIZE)
        flush(output);
    if (!output->in_place && size >= BUFFER_SIZE)
        send_bytes(output, bytes, size);
    else if (size > 0 && !output->failure && !output->dry)
        keep_bytes(output, bytes, size);
    return report(output, error);
}

bool io_flush_output(io_output *output, io_error *error)
{
    flush(output);
    return report(output, error);
}

bool io_sync_output(io_output *output, io_error *error)
{
    if (output->replacing) {
        flush(output);
        /* EINVAL: the file system cannot do it. */
        if (!output->failure && !output->synced && fsync(output->file.descriptor) != 0 &&
            errno != EINVAL)
            output->failure = errno;
        output->synced = true;
    }
    return report(output, error);
}

/* A full disk or a lost server may show only when the file is closed. */
static bool finish(io_output *output, io_error *error)
{
    flush(output);
    if (!io_sync_output(output, error))
        return false;
    bool closed = output->in_place ? !output->owns_stream || close(output->stream) == 0
                                   : io_finish_temporary(&output->file);
    output->owns_stream = false;
    return closed || io_fail_system(error, output->name, "write", errno);
}

static bool finish_all(io_output **outputs, int count, bool in_place, io_error *error)
{
    for (int i = 0; i < count; i++)
        if (outputs[i] && outputs[i]->in_place == in_place && !finish(outputs[i], error))
            return false;
    return true;
}

bool io_commit_outputs(io_output **outputs, int count, io_error *error)
{
    /* Files first: what a pipe has been given cannot be taken back. */
    bool done = finish_all(outputs, count, false, error) && finish_all(outputs, count, true, error);
    for (int i = 0; i < count; i++) {
        io_output *output = outputs[i];
        if (done && output && !output->in_place &&
            !io_rename_temporary(&output->file, output->target))
            done = io_fail_system(error, output->name, "write", errno);
        io_discard_output(output);
        outputs[i] = NULL;
    }
    return done;
}
