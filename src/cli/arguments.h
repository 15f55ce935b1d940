/* The command line, taken apart. Its strings stay argv's. */
#ifndef BM_CLI_ARGUMENTS_H
#define BM_CLI_ARGUMENTS_H

#include "bmatch.h"
#include "cli/message.h"
#include "cli/options.h"

typedef struct cli_given {
    cli_option option;
    const char *value; /* "on" for a switch; "-" where a file was left out */
} cli_given;

typedef struct cli_arguments {
    cli_command command;
    bool command_named; /* else it is stereo by default */
    bmatch_job job;     /* of stereo, motion and bench */
    const char **operands;
    int operand_count;
    cli_given *given; /* in order */
    int given_count;
    cli_settings settings;
} cli_arguments;

/* Reports what is wrong. With --help or --version, values are not checked. Whatever the outcome,
 * the arguments must be freed. */
cli_exit cli_parse_arguments(int argc, char **argv, cli_arguments *arguments);

void cli_free_arguments(cli_arguments *arguments);

const char *cli_command_name(cli_command command);

/* Whether the command takes this option. */
bool cli_takes_option(const cli_arguments *arguments, const cli_option *option);

/* The last value given, or NULL. */
const char *cli_value(const cli_arguments *arguments, const char *name);

bool cli_value_is(const cli_arguments *arguments, const char *name, const char *value);

/* A context with the library's options set. Whatever the outcome, it must be destroyed. */
cli_exit cli_create_context(const cli_arguments *arguments, bmatch_context **context);

/* For a call that failed. */
static inline cli_exit cli_exit_for(bmatch_status status)
{
    return status == BMATCH_ERROR_OPTION ? CLI_BAD_USAGE : CLI_FAILED;
}

#endif
