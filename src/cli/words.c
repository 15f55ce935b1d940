#include "cli/words.h"

#include <stdlib.h>
#include <string.h>

#include "cli/suggest.h"

typedef struct word_reader {
    char **next, **end;
    cli_arguments *arguments;
} word_reader;

static bool find_name(io_slice name, cli_option *option)
{
    for (int i = 0; cli_get_option(i, option); i++)
        if (strlen(option->name) == name.length &&
            strncmp(option->name, name.start, name.length) == 0)
            return true;
    return false;
}

static bool find_letter(char letter, cli_option *option)
{
    for (int i = 0; cli_get_option(i, option); i++)
        if (option->letter == letter)
            return true;
    return false;
}

static io_slice name_in(const char *word)
{
    word += strspn(word, "-");
    return (io_slice){word, strcspn(word, "=")};
}

static cli_exit refuse_unknown(const char *word)
{
    cli_suggestion suggestion = {.typed = name_in(word)};
    cli_option option;
    for (int i = 0; cli_get_option(i, &option); i++)
        cli_consider(&suggestion, option.name);
    int length = (int)strcspn(word, "=");
    if (suggestion.best)
        return cli_misuse("unknown option '%.*s'; did you mean --%s?", length, word,
                          suggestion.best);
    return cli_misuse("unknown option '%.*s'; see 'bmatch --help'", length, word);
}

static bool looks_like_json_file(const char *word)
{
    return word[0] != '-' && strncmp(io_extension_of(word), ".json", strlen(".json")) == 0;
}

/* `value` is what the option's own word carries, or NULL. */
static cli_exit add_option(word_reader *reader, const cli_option *option, const char *value)
{
    bool more_words = reader->next < reader->end;
    if (!*option->values) {
        if (value)
            return cli_misuse("--%s takes no value", option->name);
        value = "on";
    } else if (!value && *option->values == '[') {
        if (more_words && looks_like_json_file(*reader->next))
            return cli_misuse("--%s takes its file after an equals sign: --%s=%s", option->name,
                              option->name, *reader->next);
        value = "-";
    } else if (!value) {
        value = more_words ? *reader->next++ : "";
    }
    if (!*value)
        return cli_misuse("--%s needs a value: %s", option->name, option->values);
    cli_arguments *arguments = reader->arguments;
    cli_given *given =
        realloc(arguments->given, ((size_t)arguments->given_count + 1) * sizeof *given);
    if (!given)
        return cli_out_of_memory();
    arguments->given = given;
    given[arguments->given_count++] = (cli_given){*option, value};
    return CLI_DONE;
}

static cli_exit read_long_option(word_reader *reader, const char *word)
{
    cli_option option;
    if (word[2] == '-' || !find_name(name_in(word), &option))
        return refuse_unknown(word);
    const char *equals = strchr(word, '=');
    return add_option(reader, &option, equals ? equals + 1 : NULL);
}

static cli_exit read_letters(word_reader *reader, const char *word)
{
    cli_option option;
    if (find_name(name_in(word), &option)) /* -output is not -o utput */
        return refuse_unknown(word);
    cli_exit status = CLI_DONE;
    for (const char *letter = word + 1; *letter && !status; letter++) {
        if (!find_letter(*letter, &option))
            return refuse_unknown(word);
        if (*option.values)
            return add_option(reader, &option, letter[1] ? letter + 1 : NULL);
        status = add_option(reader, &option, NULL);
    }
    return status;
}

cli_exit cli_read_words(int argc, char **argv, cli_arguments *arguments, int *before_dashes)
{
    arguments->operands = calloc((size_t)argc + 1, sizeof *arguments->operands);
    if (!arguments->operands)
        return cli_out_of_memory();
    word_reader reader = {argv + (argc > 0), argv + argc, arguments};
    bool dashes = false;
    cli_exit status = CLI_DONE;
    while (!status && reader.next < reader.end) {
        const char *word = *reader.next++;
        if (dashes || word[0] != '-' || !word[1]) {
            arguments->operands[arguments->operand_count++] = word;
            *before_dashes += !dashes;
        } else if (strcmp(word, "--") == 0) {
            dashes = true;
        } else {
            status = word[1] == '-' ? read_long_option(&reader, word) : read_letters(&reader, word);
        }
    }
    return status;
}
