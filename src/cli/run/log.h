/* The JSON file beside a batch's other outputs. It grows in place, a line after each pair's files,
 * and runs that share it take turns by file locks. */
#ifndef BM_CLI_RUN_LOG_H
#define BM_CLI_RUN_LOG_H

#include <sys/stat.h>

#include "io/error.h"
#include "io/sequence/text.h"

/* Start from {0}. Whatever the outcome of opening it, it must be closed. */
typedef struct cli_log {
    char *name;
    int descriptor; /* -1 until the file is needed */
    bool resumed;
    bool replaces_old; /* a run that is not resumed has yet to clear away `old` */
    struct stat old;
    off_t read_to;
    /* Trees of tsearch(3), for a resumed run. */
    void *earlier_pairs; /* those that had a line at the start */
    void *recent_work;   /* pairs with their outputs, which other runs have added since */
} cli_log;

/* The file is made, or replaced, only with the first line. */
bool cli_open_log(cli_log *log, const char *name, bool resumed, io_error *error);

/* Whether a line had this number and these inputs or, as a path can be spelt in many ways, these
 * outputs when the log was opened. `start` is from cli_append_record_start, and is overwritten. For
 * any thread. */
bool cli_log_has(const cli_log *log, char *start);

/* A resumed run leaves out a line whose work another run has logged meanwhile. An empty text only
 * makes the file. */
bool cli_add_to_log(cli_log *log, const io_text *line, io_error *error);

bool cli_close_log(cli_log *log, io_error *error);

#endif
