#include "cli/run/pair.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>

void cli_begin_pair(cli_pair *pair, int64_t index)
{
    pair->index = pair->number = index;
    pair->names[0] = pair->names[1] = "";
    pair->from_video = pair->rehearsal = pair->matched = pair->fatal = false;
    pair->target_count = 0;
    pair->figures = (cli_figures){0};
    pair->verdict = (cli_verdict){.cost_ratio = NAN};
    pair->read_ms = pair->match_ms = pair->write_ms = 0;
    pair->failure = CLI_DONE;
    io_clear_text(&pair->warnings);
}

bool cli_pair_wants(const cli_pair *pair, cli_output_kind kind)
{
    for (int i = 0; i < pair->target_count; i++)
        if (pair->targets[i].output->kind == kind)
            return true;
    return false;
}

void cli_describe_pair(const cli_pair *pair, io_text *text)
{
    io_append_string(text, pair->names[0]);
    if (pair->names[1] != pair->names[0])
        io_append_format(text, " and %s", pair->names[1]);
    if (pair->from_video)
        io_append_format(text, ", frame %" PRId64, pair->number);
}

void cli_warn(cli_pair *pair, const char *code, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    io_append(&pair->warnings, code, strlen(code) + 1);
    io_append_values(&pair->warnings, format, values);
    io_append(&pair->warnings, "", 1);
    va_end(values);
}

bool cli_next_warning(const cli_pair *pair, cli_warning *warning)
{
    const char *start = io_string_of(&pair->warnings);
    warning->code = warning->text ? warning->text + strlen(warning->text) + 1 : start;
    if (pair->warnings.failed || warning->code == start + pair->warnings.size)
        return false;
    warning->text = warning->code + strlen(warning->code) + 1;
    return true;
}

bool cli_fail_pair(cli_pair *pair)
{
    int number = pair->error.number;
    pair->fatal |= number == ENOSPC || number == EDQUOT || number == EFBIG || number == EROFS ||
                   number == EPIPE;
    if (!pair->failure)
        pair->failure = CLI_FAILED;
    return false;
}

void cli_discard_files(cli_pair *pair)
{
    for (int i = 0; i < pair->target_count; i++) {
        io_discard_output(pair->targets[i].file);
        pair->targets[i].file = NULL;
    }
}

void cli_free_pair(cli_pair *pair)
{
    cli_discard_files(pair);
    for (int i = 0; i < CLI_MAX_OUTPUTS; i++) {
        io_free_text(&pair->targets[i].name);
        io_free_text(&pair->targets[i].header);
        io_free_text(&pair->targets[i].body);
    }
    io_free_text(&pair->warnings);
}
