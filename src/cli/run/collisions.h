#ifndef BM_CLI_RUN_COLLISIONS_H
#define BM_CLI_RUN_COLLISIONS_H

#include "cli/run/outputs.h"
#include "cli/run/selection.h"

/* Refuses a run in which two results, of any shard, would go to one file, or one to an input. */
cli_exit cli_check_collisions(const cli_arguments *arguments, const cli_inputs *inputs,
                              const cli_outputs *outputs, cli_span pairs);

#endif
