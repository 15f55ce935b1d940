/* Which outputs a pair still has to make. */
#ifndef BM_CLI_RUN_TARGETS_H
#define BM_CLI_RUN_TARGETS_H

#include "cli/run/run.h"

/* Whether the output of this index is a reason to match a pair. */
bool cli_asks_for_work(const cli_run *run, int output);

/* Gives a pair that has just begun its targets, or a failure. Returns whether it needs work. */
bool cli_choose_targets(const cli_run *run, cli_pair *pair);

#endif
