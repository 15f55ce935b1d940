/* Every option, the program's and the library's: for the parser and for --help. */
#ifndef BM_CLI_OPTIONS_H
#define BM_CLI_OPTIONS_H

#include <stddef.h>

#include "cli/settings.h"

/* As bits, they say where an option belongs. */
typedef enum cli_command {
    CLI_STEREO = 1,
    CLI_MOTION = 2,
    CLI_EVAL = 4,
    CLI_BENCH = 8,
    CLI_INFO = 16
} cli_command;

typedef enum cli_output_kind {
    CLI_NO_OUTPUT,
    CLI_RESULT,
    CLI_PREVIEW,
    CLI_GREY,
    CLI_CONFIDENCE,
    CLI_STATUS,
    CLI_DEPTH,
    CLI_CLOUD,
    CLI_RECTIFIED_LEFT,
    CLI_RECTIFIED_RIGHT,
    CLI_PREDICTED,
    CLI_BACKWARD,
    CLI_JSON
} cli_output_kind;

typedef enum cli_topic {
    CLI_ON_OUTPUTS,
    CLI_ON_INPUTS,
    CLI_ON_MATCHING,
    CLI_ON_RIG,
    CLI_ON_BATCHES,
    CLI_ON_PROGRAM,
    CLI_TOPIC_COUNT
} cli_topic;

typedef struct cli_option {
    const char *name;
    const char *values; /* "" for a switch; "[=FILE]" where the value may be left out */
    int commands;
    cli_topic topic;
    const char *help;
    char letter;
    bool of_library;        /* its value goes to a context */
    cli_output_kind output; /* for an option that names one */
    cli_value_kind kind;    /* for one that has a field in cli_settings */
    size_t field;
} cli_option;

/* Counts from 0, and returns false past the last. An option may come once for each command. */
bool cli_get_option(int index, cli_option *option);

#endif
