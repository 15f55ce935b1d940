#include "cli/run/gaps.h"

#include <errno.h>
#include <stdio.h>
#include <unistd.h>

#include "io/output.h"
#include "io/path.h"
#include "io/sequence/paths.h"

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
    return io_exists(mark_of(name, mark));
}

bool cli_mark_gaps(const char *name, bool gaps, io_error *error)
{
    char mark[MARK_SIZE];
    if (!gaps)
        return !cli_has_gaps(name) || unlink(mark_of(name, mark)) == 0 ||
               io_fail_system(error, mark, "remove", errno);
    io_output *file = io_open_output(mark_of(name, mark), error);
    return file && io_commit_outputs(&file, 1, error);
}
