#ifndef BM_CLI_RUN_COLLISIONS_H
#define BM_CLI_RUN_COLLISIONS_H

#include "cli/run/run.h"

/* Refuses a run in which two results, of any shard, would go to one file, or one to an input. A
 * video's length may be unknown, so only its first frames are tried here, and the run's `guarded`
 * gets the inputs' identities for the rest. */
cli_exit cli_check_collisions(cli_run *run);

/* Fails if the name, which a video's frame gives an output, leads to an input. */
bool cli_spare_inputs(const cli_run *run, const char *name, io_error *error);

#endif
