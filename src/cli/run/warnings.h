/* The warnings of a match, and of its files. */
#ifndef BM_CLI_RUN_WARNINGS_H
#define BM_CLI_RUN_WARNINGS_H

#include "cli/run/worker.h"

/* Gives the pair those of the worker's last match, but keeps one about the GPU with the worker. */
void cli_note_warnings(cli_worker *worker, cli_pair *pair);

/* Every worker's context warns of an unusable GPU, but only one pair of the run tells of it. */
void cli_warn_of_gpu(const cli_worker *worker, cli_pair *pair);

/* Of the pixels that the target's PNG could not hold, if there are any. */
void cli_warn_of_strays(cli_pair *pair, const cli_target *target, int64_t strays);

#endif
