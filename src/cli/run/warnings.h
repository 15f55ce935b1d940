/* The warnings of a match, and of its files. */
#ifndef BM_CLI_RUN_WARNINGS_H
#define BM_CLI_RUN_WARNINGS_H

#include "cli/run/pair.h"

/* Gives the pair those of the context's last match. */
void cli_note_warnings(const bmatch_context *context, cli_pair *pair);

/* Of the pixels that the target's PNG could not hold, if there are any. */
void cli_warn_of_strays(cli_pair *pair, const cli_target *target, int64_t strays);

#endif
