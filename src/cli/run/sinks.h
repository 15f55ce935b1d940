/* The outputs that gather all pairs: one CSV, Y4M or JSON file, or any stream. */
#ifndef BM_CLI_RUN_SINKS_H
#define BM_CLI_RUN_SINKS_H

#include "cli/run/run.h"

typedef struct cli_sink {
    io_output *file; /* NULL for an output that gathers nothing or is kept, and for a log file */
    io_text name;
    io_text header; /* as written */
} cli_sink;

/* Start from {0}. Whatever the outcome of opening them, they must be closed. */
typedef struct cli_sinks {
    cli_sink items[CLI_MAX_OUTPUTS]; /* by output */
    bool on_terminal;
} cli_sinks;

/* Also opens the run's logs, and marks in it the sinks that --skip-existing keeps. */
cli_exit cli_open_sinks(cli_sinks *sinks, cli_run *run);

/* Gives the pair's own files their names, then adds its share to the sinks. A failure is left in
 * the pair. */
void cli_commit_pair(cli_sinks *sinks, cli_run *run, cli_pair *pair);

typedef enum cli_ending { CLI_COMPLETE, CLI_WITH_GAPS, CLI_BROKEN_OFF } cli_ending;

/* After a run that broke off, the targets stay as they were, but for a log. `pairs` is how
 * many were delivered. */
cli_exit cli_close_sinks(cli_sinks *sinks, cli_run *run, cli_ending ending, int64_t pairs);

#endif
