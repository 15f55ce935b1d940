/* The rig that the options give. */
#ifndef BM_CLI_RUN_RIGS_H
#define BM_CLI_RUN_RIGS_H

#include "cli/arguments.h"

/* Leaves *rig NULL where they give none. `left_input` is that input's path, or NULL. */
cli_exit cli_load_rig(const cli_arguments *arguments, const char *left_input, bmatch_rig **rig);

#endif
