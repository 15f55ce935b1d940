#include "cli/arguments.h"

#include <stdlib.h>
#include <string.h>

#include "base/arithmetic.h"
#include "cli/suggest.h"
#include "cli/words.h"

const char *cli_command_name(cli_command command)
{
    switch (command) {
    case CLI_MOTION: return "motion";
    case CLI_EVAL: return "eval";
    case CLI_BENCH: return "bench";
    case CLI_INFO: return "info";
    default: return "stereo";
    }
}

/* Takes the first operand away if it names one of these commands; else returns 0. */
static int take_command(cli_arguments *arguments, int *before_dashes, int commands)
{
    for (int command = 1; *before_dashes > 0 && command <= commands; command <<= 1) {
        if (strcmp(arguments->operands[0], cli_command_name((cli_command)command)) != 0)
            continue;
        --*before_dashes;
        memmove(arguments->operands, arguments->operands + 1,
                (size_t)--arguments->operand_count * sizeof *arguments->operands);
        return command;
    }
    return 0;
}

static cli_exit refuse_misspelt_command(const char *word)
{
    if (strpbrk(word, "./%") || io_exists(word))
        return CLI_DONE;
    if (strcmp(word, "help") == 0)
        return cli_misuse("'help' is neither a command nor a file; did you mean --help?");
    cli_suggestion suggestion = {.typed = {word, strlen(word)}};
    for (int command = 1; command <= CLI_INFO; command <<= 1)
        cli_consider(&suggestion, cli_command_name((cli_command)command));
    if (!suggestion.best)
        return CLI_DONE;
    return cli_misuse("'%s' is neither a command nor a file; did you mean '%s'?", word,
                      suggestion.best);
}

static cli_exit find_command(cli_arguments *arguments, int before_dashes)
{
    int command = take_command(arguments, &before_dashes, CLI_INFO);
    int job = command == CLI_BENCH ? take_command(arguments, &before_dashes, CLI_MOTION) : command;
    arguments->command_named = command != 0;
    arguments->command = command ? (cli_command)command : CLI_STEREO;
    arguments->job = job == CLI_MOTION ? BMATCH_MOTION : BMATCH_STEREO;
    return !command && before_dashes ? refuse_misspelt_command(arguments->operands[0]) : CLI_DONE;
}

/* The benchmark times the plain exhaustive search, so only these options bear on it. */
static bool shapes_benchmark(const cli_option *option)
{
    static const char *const names[] = {"window",  "range",  "block", "radius", "cost",
                                        "backend", "device", "isa",   "threads"};
    for (int i = 0; i < BM_COUNT(names); i++)
        if (strcmp(option->name, names[i]) == 0)
            return true;
    return false;
}

bool cli_takes_option(const cli_arguments *arguments, const cli_option *option)
{
    if (arguments->command == CLI_BENCH && shapes_benchmark(option))
        return option->commands & (arguments->job == BMATCH_MOTION ? CLI_MOTION : CLI_STEREO);
    return option->commands & (int)arguments->command;
}

/* Replaces the option by this command's version of it. */
static cli_exit resolve(const cli_arguments *arguments, cli_option *option)
{
    cli_option other;
    for (int i = 0; cli_get_option(i, &other); i++) {
        if (strcmp(other.name, option->name) == 0 && cli_takes_option(arguments, &other)) {
            *option = other;
            return CLI_DONE;
        }
    }
    const char *command = cli_command_name(arguments->command);
    int first_owner = option->commands & -option->commands;
    return cli_misuse("--%s is an option of 'bmatch %s', not of '%s'; see 'bmatch %s --help'",
                      option->name, cli_command_name((cli_command)first_owner), command, command);
}

static cli_exit apply(cli_arguments *arguments, cli_given *given)
{
    const cli_option *option = &given->option;
    cli_exit status = resolve(arguments, &given->option);
    if (status)
        return status;
    const char *wanted = cli_parse_value(option->kind, option->values, given->value,
                                         (char *)&arguments->settings + option->field);
    if (wanted)
        return cli_misuse("--%s takes %s, not '%s'", option->name, wanted, given->value);
    return CLI_DONE;
}

cli_exit cli_parse_arguments(int argc, char **argv, cli_arguments *arguments)
{
    *arguments = (cli_arguments){.settings = CLI_DEFAULT_SETTINGS};
    int before_dashes = 0;
    cli_exit status = cli_read_words(argc, argv, arguments, &before_dashes);
    if (!status)
        status = find_command(arguments, before_dashes);
    if (status || cli_value(arguments, "help") || cli_value(arguments, "version"))
        return status;
    for (int i = 0; !status && i < arguments->given_count; i++)
        status = apply(arguments, &arguments->given[i]);
    return status;
}

void cli_free_arguments(cli_arguments *arguments)
{
    free(arguments->operands);
    free(arguments->given);
}

const char *cli_value(const cli_arguments *arguments, const char *name)
{
    for (int i = arguments->given_count - 1; i >= 0; i--)
        if (strcmp(arguments->given[i].option.name, name) == 0)
            return arguments->given[i].value;
    return NULL;
}

bool cli_value_is(const cli_arguments *arguments, const char *name, const char *value)
{
    const char *given = cli_value(arguments, name);
    return given && strcmp(given, value) == 0;
}

cli_exit cli_create_context(const cli_arguments *arguments, bmatch_context **context)
{
    *context = bmatch_create();
    if (!*context)
        return cli_out_of_memory();
    for (int i = 0; i < arguments->given_count; i++) {
        const cli_given *given = &arguments->given[i];
        if (given->option.of_library &&
            bmatch_set_option(*context, given->option.name, given->value) != BMATCH_OK)
            return cli_misuse("%s", bmatch_message(*context));
    }
    return CLI_DONE;
}
