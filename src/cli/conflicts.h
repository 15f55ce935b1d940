#ifndef BM_CLI_CONFLICTS_H
#define BM_CLI_CONFLICTS_H

#include "cli/arguments.h"

/* Refuses options of stereo or motion that make no sense together, or alone. */
cli_exit cli_check_conflicts(const cli_arguments *arguments);

#endif
