/* The outputs that the command line asks for, and the name that each pair gives them. */
#ifndef BM_CLI_RUN_OUTPUTS_H
#define BM_CLI_RUN_OUTPUTS_H

#include "cli/run/inputs.h"

enum { CLI_MAX_OUTPUTS = 32 };

typedef struct cli_output {
    cli_output_kind kind;
    const char *option;   /* its long name */
    const char *template; /* NULL for the third field of a list */
    size_t literal;       /* its first bytes, which name a folder that exists and hold no field */
    io_format format;     /* none for JSON and for a list's */
    bool stream;          /* standard output, a pipe or a device */
    bool gathered;        /* it takes all pairs, one after another */
    bool yields_to_list;  /* a list's third field takes its place */
} cli_output;

typedef struct cli_outputs {
    cli_output items[CLI_MAX_OUTPUTS];
    int count;
} cli_outputs;

/* Checks what can be checked before any input is opened. */
cli_exit cli_plan_outputs(const cli_arguments *arguments, cli_outputs *outputs);

/* Adds the outputs that a list names, and checks that every pair has some. */
cli_exit cli_plan_listed_outputs(const cli_arguments *arguments, const cli_inputs *inputs,
                                 cli_outputs *outputs);

bool cli_wants_output(const cli_outputs *outputs, cli_output_kind kind);

/* Before a list's outputs are added. */
bool cli_any_name_takes_number(const cli_outputs *outputs);

/* Beside other outputs, a batch's JSON is a log: a file grows pair by pair, and a stream tells
 * only of the work that they ask for. */
bool cli_is_log(const cli_outputs *outputs, const cli_output *output);

/* Whether --skip-existing leaves this file of a single pair alone. */
bool cli_is_kept(const cli_settings *settings, const char *name);

/* Puts the output's name for pair `index` in `name`. Returns false if that pair lacks it. */
bool cli_name_output(const cli_output *output, const cli_settings *settings,
                     const cli_inputs *inputs, int64_t index, io_text *name);

/* By the extension, else by --format. */
io_format cli_format_of(const char *name, const cli_settings *settings);

#endif
