#include "cli/run/gaps.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "io/path.h"

enum { MARK_SIZE = PATH_MAX + sizeof "..incomplete" };

/* Of a very long name it keeps what a file system allows. */
static const char *mark_of(const char *name, char mark[MARK_SIZE])
{
    int folder = (int)io_folder_length(name);
    snprintf(mark, MARK_SIZE, "%.*s.%.200s.incomplete", folder, name, name + folder);
    return mark;
}

bool cli_has_gaps(const char *name)
{
    char mark[MARK_SIZE];
    struct stat status;
    return lstat(mark_of(name, mark), &status) == 0 && S_ISREG(status.st_mode) && !status.st_size;
}

bool cli_mark_gaps(const char *name, bool gaps, io_error *error)
{
    char mark[MARK_SIZE];
    if (!gaps)
        return !cli_has_gaps(name) || unlink(mark_of(name, mark)) == 0 || errno == ENOENT ||
               io_fail_system(error, mark, "remove", errno);
    int descriptor = open(mark_of(name, mark), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    return (descriptor >= 0 ? close(descriptor) == 0 : errno == EEXIST) ||
           io_fail_system(error, mark, "write", errno);
}
