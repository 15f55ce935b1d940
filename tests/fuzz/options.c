/* A command line, a word to a line, as far as it goes without opening a file: the program's
 * options, the library's, and the fields in names. */
#include <stdlib.h>
#include <string.h>

#include "cli/conflicts.h"
#include "cli/run/outputs.h"
#include "io/sequence/template.h"
#include "target.h"

enum { MOST_WORDS = 64 };

static void expand_fields(const char *word)
{
    io_text name = {0};
    io_expand_template(word, &(io_field_values){7, {"name", 4}, 1}, &name);
    if (!io_template_fields(word) && name.size > strlen(word))
        abort();
    io_pattern_prefix(word, &name);
    io_expand_pattern(word, 7, &name);
    io_free_text(&name);
}

static void check_job(const cli_arguments *arguments)
{
    bmatch_context *context;
    cli_outputs outputs = {0};
    if (!cli_create_context(arguments, &context) && !cli_check_conflicts(arguments))
        cli_plan_outputs(arguments, &outputs);
    bmatch_destroy(context);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    char *line = strndup((const char *)bytes, size), *rest = line;
    char *words[MOST_WORDS + 1] = {"bmatch"};
    int count = 1;
    while (rest && count < MOST_WORDS) {
        words[count] = strsep(&rest, "\n");
        expand_fields(words[count++]);
    }
    cli_arguments arguments;
    if (!cli_parse_arguments(count, words, &arguments) && !cli_value(&arguments, "help") &&
        !cli_value(&arguments, "version") && arguments.command & (CLI_STEREO | CLI_MOTION))
        check_job(&arguments);
    cli_free_arguments(&arguments);
    free(line);
    return 0;
}
