#include "cli/report.h"

#include "io/output.h"

cli_exit cli_check_report(const cli_arguments *arguments)
{
    const char *path = cli_value(arguments, "json");
    for (int i = 0; path && i <= arguments->operand_count; i++) {
        const char *input =
            i < arguments->operand_count ? arguments->operands[i] : cli_value(arguments, "mask");
        if (input && !io_is_stream(path) && io_same_file(path, input))
            return cli_misuse("%s: this output is also the input %s; give it another name", path,
                              input);
    }
    return CLI_DONE;
}

static bool write_text(const char *path, const io_text *text, io_error *error)
{
    if (text->failed)
        return io_fail_memory(error, NULL);
    io_output *output = io_open_output(path, error);
    if (output && io_write(output, io_string_of(text), text->size, error))
        return io_commit_outputs(&output, 1, error);
    io_discard_output(output);
    return false;
}

cli_exit cli_deliver_report(const cli_arguments *arguments, io_text *text)
{
    const char *path = cli_value(arguments, "json");
    io_error error;
    bool written = write_text(path ? path : "-", text, &error);
    io_free_text(text);
    return written ? CLI_DONE : cli_fail("%s", error.text);
}
