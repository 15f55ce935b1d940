/* Where an output's name leads. Functions that fail leave errno. */
#ifndef BM_IO_PATH_H
#define BM_IO_PATH_H

#include <limits.h>
#include <stdbool.h>
#include <stddef.h>

#ifndef PATH_MAX
#define PATH_MAX 4096
#endif

/* The length of the path up to and including its last slash. */
size_t io_folder_length(const char *path);

/* The descriptor that "-", /dev/stdout, /dev/fd/N and the like stand for, else -1. */
int io_named_descriptor(const char *path);

/* Follows the links of the last part, as far as a name that is no link, does not exist, or stands
 * for a descriptor. */
bool io_follow_links(const char *path, char target[PATH_MAX]);

/* As realpath, for a file whose folders may not exist yet either. */
bool io_future_path(const char *path, char absolute[PATH_MAX]);

/* Makes the folders that a file of this name needs. */
bool io_make_folders(const char *path);

#endif
