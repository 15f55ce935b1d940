#include "cli/run/log.h"

#include <errno.h>
#include <fcntl.h>
#include <search.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli/run/lines.h"
#include "cli/run/record.h"
#include "io/output.h"

/* The bytes that are locked: one by the run whose turn it is, one by all that use the log. They lie
 * far out, as some file servers keep readers from locked bytes. */
enum { TURN_BYTE = INT32_MAX - 1, IN_USE_BYTE = INT32_MAX };

static int compare(const void *a, const void *b) { return strcmp(a, b); }

static bool remember(void **tree, const char *text, const char *end)
{
    char *key = strndup(text, (size_t)(end - text));
    char *const *node = key ? (char **)tsearch(key, tree, compare) : NULL;
    if (!node || *node != key)
        free(key);
    return node != NULL; /* NOLINT(clang-analyzer-unix.Malloc): the tree has the key */
}

static void forget_all(void **tree)
{
    while (*tree) {
        char *key = *(char **)*tree;
        tdelete(key, tree, compare);
        free(key);
    }
}

/* Leaves a record's number and outputs, which start at `outputs`. */
static const char *without_inputs(char *start, const char *outputs)
{
    memmove(start + strcspn(start, ","), outputs, strlen(outputs) + 1);
    return start;
}

static bool note_earlier(char *line, void *context)
{
    void **pairs = &((cli_log *)context)->earlier_pairs;
    char *outputs = strstr(line, CLI_AFTER_INPUTS);
    if (!outputs)
        return true;
    if (!remember(pairs, line, outputs))
        return false;
    const char *end = strstr(without_inputs(line, outputs), CLI_AFTER_OUTPUTS);
    return !end || remember(pairs, line, end);
}

static bool note_recent(char *line, void *context)
{
    cli_log *log = context;
    const char *end = strstr(line, CLI_AFTER_OUTPUTS);
    return !log->resumed || !end || remember(&log->recent_work, line, end);
}

/* Returns the kind of lock that F_GETLK finds. Where a file system has no locks, a run goes on as
 * if it were alone. */
static int lock(const cli_log *log, int command, short kind, off_t byte)
{
    struct flock range = {.l_type = kind, .l_whence = SEEK_SET, .l_start = byte, .l_len = 1};
    return fcntl(log->descriptor, command, &range) == 0 ? range.l_type : F_UNLCK;
}

static bool is_same_file(const struct stat *a, const struct stat *b)
{
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

/* Locks the file that has the log's name now: another run may have replaced it meanwhile. */
static bool take_turn(cli_log *log, struct stat *status)
{
    for (;;) {
        if (log->descriptor < 0) {
            log->descriptor = open(log->name, O_RDWR | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
            log->read_to = 0;
        }
        if (log->descriptor < 0)
            return false;
        lock(log, F_SETLKW, F_WRLCK, TURN_BYTE);
        struct stat named;
        if (fstat(log->descriptor, status) != 0)
            return false;
        /* A log that was moved away is still written to. */
        if (stat(log->name, &named) != 0 || is_same_file(status, &named))
            return true;
        close(log->descriptor);
        log->descriptor = -1;
    }
}

static void end_turn(const cli_log *log)
{
    lock(log, F_SETLK, F_RDLCK, IN_USE_BYTE);
    lock(log, F_SETLK, F_UNLCK, TURN_BYTE);
}

/* Reads what is new, and drops a last line that a kill or a full disk cut short. */
static bool catch_up(cli_log *log, off_t size, cli_line_visitor *visit)
{
    if (size < log->read_to)
        log->read_to = 0;
    return cli_read_lines(log->descriptor, &log->read_to, visit, log) &&
           (log->read_to >= size || ftruncate(log->descriptor, log->read_to) == 0);
}

bool cli_open_log(cli_log *log, const char *name, bool resumed, io_error *error)
{
    *log = (cli_log){.name = strdup(name), .descriptor = -1, .resumed = resumed};
    if (!log->name)
        return io_fail_memory(error, name);
    /* This makes the folder, and shows before any work whether the log can be written. */
    io_output *trial = io_open_output(name, error);
    if (!trial)
        return false;
    io_discard_output(trial);
    bool exists = stat(name, &log->old) == 0;
    log->replaces_old = exists && !resumed;
    if (!exists || !resumed)
        return true;
    struct stat status;
    if (!take_turn(log, &status) || !catch_up(log, status.st_size, note_earlier))
        return io_fail_system(error, name, "read", errno);
    end_turn(log);
    return true;
}

bool cli_log_has(const cli_log *log, char *start)
{
    char *outputs = strstr(start, CLI_AFTER_INPUTS);
    *outputs = '\0';
    bool found = tfind(start, &log->earlier_pairs, compare) != NULL;
    *outputs = CLI_AFTER_INPUTS[0];
    return found || tfind(without_inputs(start, outputs), &log->earlier_pairs, compare);
}

/* No other run has written to it since this one started, and none is at work on it. */
static bool is_left_over(const cli_log *log, const struct stat *status)
{
    return status->st_size > 0 && is_same_file(status, &log->old) &&
           status->st_size == log->old.st_size && status->st_mtime == log->old.st_mtime &&
           lock(log, F_GETLK, F_WRLCK, IN_USE_BYTE) == F_UNLCK;
}

/* By a new file, so that other links to the old one keep its lines. */
static bool clear_old_log(cli_log *log, io_error *error)
{
    struct stat status;
    log->replaces_old = false;
    if (!take_turn(log, &status))
        return io_fail_system(error, log->name, "write", errno);
    if (!is_left_over(log, &status))
        return true;
    io_output *empty = io_open_output(log->name, error);
    return empty && io_commit_outputs(&empty, 1, error);
}

static bool append(cli_log *log, const io_text *line)
{
    const char *bytes = io_string_of(line), *end = strstr(bytes, CLI_AFTER_OUTPUTS);
    char *work = strndup(bytes, end ? (size_t)(end - bytes) : 0);
    if (!work)
        return false;
    bool logged = tfind(work, &log->recent_work, compare) != NULL;
    free(work);
    for (size_t done = 0; !logged && done < line->size;) {
        ssize_t count = write(log->descriptor, bytes + done, line->size - done);
        if (count < 0)
            return false;
        done += (size_t)count;
    }
    log->read_to = lseek(log->descriptor, 0, SEEK_END);
    return log->read_to >= 0;
}

bool cli_add_to_log(cli_log *log, const io_text *line, io_error *error)
{
    struct stat status;
    bool added = (!log->replaces_old || clear_old_log(log, error)) &&
                 ((take_turn(log, &status) && catch_up(log, status.st_size, note_recent) &&
                   append(log, line)) ||
                  io_fail_system(error, log->name, "write", errno));
    end_turn(log);
    return added;
}

bool cli_close_log(cli_log *log, io_error *error)
{
    bool closed = !log->name || log->descriptor < 0 || close(log->descriptor) == 0 ||
                  io_fail_system(error, log->name, "write", errno);
    forget_all(&log->earlier_pairs);
    forget_all(&log->recent_work);
    free(log->name);
    *log = (cli_log){0};
    return closed;
}
