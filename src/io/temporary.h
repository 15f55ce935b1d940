/* A file that is being written beside its target. Functions that fail leave errno. */
#ifndef BM_IO_TEMPORARY_H
#define BM_IO_TEMPORARY_H

#include <stdbool.h>

#include "io/path.h"

/* It must stay at one address from its creation until it is removed. */
typedef struct io_temporary {
    int descriptor;      /* -1 when closed */
    char path[PATH_MAX]; /* hidden; empty while the file has no name */
    struct io_temporary *next;
} io_temporary;

/* A file without a name, which not even SIGKILL leaves behind. Few systems have them. */
bool io_create_unnamed(io_temporary *file, const char *target);

bool io_create_hidden(io_temporary *file, const char *target);

/* Closes a file that has a hidden name. One without a name lives only while it is open. */
bool io_finish_temporary(io_temporary *file);

/* For a finished file. One without a name gets a hidden one first only if the target exists. */
bool io_rename_temporary(io_temporary *file, const char *target);

/* Closes and removes whatever is left. */
void io_remove_temporary(io_temporary *file);

#endif
