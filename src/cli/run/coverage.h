/* Whether an earlier run's CSV, Y4M or JSON file has the pairs that this run would put in it. */
#ifndef BM_CLI_RUN_COVERAGE_H
#define BM_CLI_RUN_COVERAGE_H

#include "cli/run/run.h"

/* Whether --skip-existing keeps the file as the output of these pairs. It may hold others too,
 * except for a shard. What is not in the output's format at all is someone else's, and is kept.
 * Y4M does not number its frames, so there only their count tells. */
bool cli_covers_pairs(const cli_run *run, const cli_output *output, const char *name,
                      cli_span pairs);

#endif
