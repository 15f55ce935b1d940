/* Output files that appear whole or not at all.
 *
 * A file is written unseen beside its target and renamed by the commit; missing folders are made,
 * a symbolic link is followed, and a file that is replaced keeps its permissions. Standard output
 * ("-"), pipes and devices are written in place, but get nothing before a flush or the commit: so
 * threads may encode at once and commit in order. */
#ifndef BM_IO_OUTPUT_H
#define BM_IO_OUTPUT_H

#include <stdbool.h>
#include <stddef.h>

#include "io/error.h"

typedef struct io_output io_output;

/* NULL on failure. Every output must end in a commit or a discard. */
io_output *io_open_output(const char *path, io_error *error);

/* Takes bytes as an output of that name would, and writes them nowhere. */
io_output *io_open_dry_output(const char *path, io_error *error);

/* For messages: the path, or "standard output". */
const char *io_output_name(const io_output *output);

/* To read back what has been flushed to a file; -1 for an output that is written in place. */
int io_output_descriptor(const io_output *output);

/* Buffered. After one failure every later write, and the commit, fails too. A closed pipe leaves
 * EPIPE in error->number, unless SIGPIPE ends the process first. */
bool io_write(io_output *output, const void *bytes, size_t size, io_error *error);

/* Hands what was written to the pipe or device now. Call it after each frame of a long stream. */
bool io_flush_output(io_output *output, io_error *error);

/* Puts a file that will replace another on the disk, so that a power cut leaves one of them whole.
 * The commit does so too; calling it earlier lets several threads wait for the disk at once. */
bool io_sync_output(io_output *output, io_error *error);

/* Finishes all the outputs, and only if that succeeds gives them their names, first to last.
 * Either way it frees them and leaves NULL in their places. NULL entries are skipped. */
bool io_commit_outputs(io_output **outputs, int count, io_error *error);

/* Frees the output and leaves its target as it was. NULL is allowed. */
void io_discard_output(io_output *output);

/* For the handler of a fatal signal: async-signal-safe. No output can be used afterwards. */
void io_remove_temporary_files(void);

/* Whether the path is "-", a pipe or a device, so that it is written in place. */
bool io_is_stream(const char *path);

/* Whether writing to the path would meet a file, also by way of folders that are yet to be made. */
bool io_output_exists(const char *path);

/* The same for a regular file that is not empty, as a power cut may leave a new one. */
bool io_output_is_made(const char *path);

/* Whether both paths lead to one regular file, by any links, or would once it is written. */
bool io_same_file(const char *output, const char *input);

#endif
