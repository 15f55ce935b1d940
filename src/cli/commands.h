/* The commands, each in a file of its own. */
#ifndef BM_CLI_COMMANDS_H
#define BM_CLI_COMMANDS_H

#include "cli/arguments.h"

cli_exit cli_stereo(const cli_arguments *arguments);
cli_exit cli_motion(const cli_arguments *arguments);
cli_exit cli_eval(const cli_arguments *arguments);
cli_exit cli_bench(const cli_arguments *arguments);
cli_exit cli_info(const cli_arguments *arguments);
cli_exit cli_help(const cli_arguments *arguments);

#endif
