#include "io/path.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/arithmetic.h"
#include "io/output.h"

enum { MAX_LINKS = 40 };

/* Replaces what follows the first `at` bytes of the path. */
static bool put_text(char path[PATH_MAX], size_t at, const char *text, size_t length)
{
    if (at + length >= PATH_MAX) {
        errno = ENAMETOOLONG;
        return false;
    }
    memmove(path + at, text, length);
    path[at + length] = '\0';
    return true;
}

size_t io_folder_length(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? (size_t)(slash - path) + 1 : 0;
}

int io_named_descriptor(const char *path)
{
    static const char *const folders[] = {"/dev/fd/", "/proc/self/fd/"};
    if (strcmp(path, "-") == 0 || strcmp(path, "/dev/stdout") == 0)
        return STDOUT_FILENO;
    if (strcmp(path, "/dev/stderr") == 0)
        return STDERR_FILENO;
    for (int i = 0; i < BM_COUNT(folders); i++) {
        size_t length = strlen(folders[i]);
        if (strncmp(path, folders[i], length) != 0)
            continue;
        char *end;
        long number = strtol(path + length, &end, 10);
        return end > path + length && !*end && number >= 0 && number < INT_MAX ? (int)number : -1;
    }
    return -1;
}

bool io_follow_links(const char *path, char target[PATH_MAX])
{
    if (!put_text(target, 0, path, strlen(path)))
        return false;
    for (int links = 0; links < MAX_LINKS; links++) {
        char link[PATH_MAX];
        ssize_t length = io_named_descriptor(target) < 0 ? readlink(target, link, sizeof link) : 0;
        if (length <= 0)
            return true;
        if (!put_text(target, link[0] == '/' ? 0 : io_folder_length(target), link, (size_t)length))
            return false;
    }
    errno = ELOOP;
    return false;
}

bool io_make_folders(const char *path)
{
    char folder[PATH_MAX];
    for (size_t end = 1; end < io_folder_length(path); end++) {
        if (path[end] != '/')
            continue;
        if (!put_text(folder, 0, path, end))
            return false;
        /* Another process may make it at the same moment. */
        if (access(folder, F_OK) != 0 && mkdir(folder, 0777) != 0 && errno != EEXIST)
            return false;
    }
    return true;
}

/* Moves an absolute path, without links or a final slash, on by one part. */
static bool descend(char absolute[PATH_MAX], const char *part, size_t length)
{
    if (length == 0 || (length == 1 && part[0] == '.'))
        return true;
    if (length == 2 && part[0] == '.' && part[1] == '.') {
        size_t folder = io_folder_length(absolute);
        absolute[folder > 1 ? folder - 1 : 1] = '\0';
        return true;
    }
    size_t at = strlen(absolute);
    if (at > 1)
        absolute[at++] = '/';
    if (!put_text(absolute, at, part, length))
        return false;
    char real[PATH_MAX];
    return !realpath(absolute, real) || put_text(absolute, 0, real, strlen(real));
}

bool io_future_path(const char *path, char absolute[PATH_MAX])
{
    char target[PATH_MAX];
    if (!io_follow_links(path, target) || !realpath(target[0] == '/' ? "/" : ".", absolute))
        return false;
    for (const char *part = target; *part;) {
        size_t length = strcspn(part, "/");
        if (!descend(absolute, part, length))
            return false;
        part += length + (part[length] == '/');
    }
    return true;
}

bool io_is_stream(const char *path)
{
    char target[PATH_MAX];
    struct stat status;
    if (io_follow_links(path, target) && io_named_descriptor(target) >= 0)
        return true;
    return stat(path, &status) == 0 && !S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode);
}

static bool find_output(const char *path, struct stat *status)
{
    char future[PATH_MAX];
    return stat(path, status) == 0 ||
           (*path && io_future_path(path, future) && stat(future, status) == 0);
}

bool io_output_exists(const char *path)
{
    struct stat status;
    return find_output(path, &status);
}

bool io_output_is_made(const char *path)
{
    struct stat status;
    return find_output(path, &status) && S_ISREG(status.st_mode) && status.st_size > 0;
}

bool io_same_file(const char *output, const char *input)
{
    if (strcmp(output, "-") == 0)
        return false;
    if (strcmp(input, "-") == 0)
        input = "/dev/stdin";
    struct stat first, second;
    if (find_output(output, &first) && stat(input, &second) == 0)
        return S_ISREG(first.st_mode) && first.st_dev == second.st_dev &&
               first.st_ino == second.st_ino;
    char future_output[PATH_MAX], future_input[PATH_MAX];
    return io_future_path(output, future_output) && io_future_path(input, future_input) &&
           strcmp(future_output, future_input) == 0;
}
