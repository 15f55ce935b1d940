#include "cli/run/record.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "cli/json.h"

void cli_append_record_start(const cli_run *run, const cli_pair *pair, io_text *json)
{
    cli_json_open(json, NULL, '{');
    cli_json_integer(json, "frame", pair->number);
    for (int i = 0; i < 2; i++)
        cli_json_string(json, run->job->input_keys[i], pair->names[i ^ run->settings->swap]);
    cli_json_open(json, "outputs", '[');
    for (int i = 0; i < pair->target_count; i++)
        if (pair->targets[i].output->kind != CLI_JSON)
            cli_json_string(json, NULL, pair->targets[i].name.bytes);
    cli_json_close(json, ']');
}

/* Under the option's name with underscores: a switch as a boolean, a number as a number. */
static void append_setting(const char *name, const char *values, const char *value, io_text *json)
{
    char key[2 * CLI_WORD_SIZE], *end;
    snprintf(key, sizeof key, "%s", name);
    for (char *dash = key; (dash = strchr(dash, '-'));)
        *dash = '_';
    double number = strtod(value, &end);
    if (!*values)
        cli_json_bool(json, key, strcmp(value, "on") == 0);
    else if (!*end)
        cli_json_number(json, key, number, 3);
    else
        cli_json_string(json, key, value);
}

/* The record has these as the run used them, or in a shape of their own. */
static bool is_recorded_apart(const char *name)
{
    return strcmp(name, "range") == 0 || strcmp(name, "threads") == 0 ||
           strcmp(name, "depth-range") == 0;
}

static void append_settings(const cli_worker *worker, const cli_pair *pair, io_text *json)
{
    bmatch_job job = worker->run->arguments->job;
    const char *name;
    for (int i = 0; (name = bmatch_describe_option(job, i, BMATCH_OPTION_NAME)); i++)
        if (!is_recorded_apart(name))
            append_setting(name, bmatch_describe_option(job, i, BMATCH_OPTION_VALUES),
                           bmatch_get_option(worker->context, name), json);
    cli_json_integer(json, "threads", worker->run->threads);
    cli_json_two(json, "range", pair->figures.range_min, pair->figures.range_max, 0);
}

static void append_verdict(const cli_pair *pair, io_text *json)
{
    const cli_verdict *verdict = &pair->verdict;
    cli_json_open(json, "verify", '{');
    cli_json_integer(json, "compared", verdict->compared);
    if (verdict->dense_pixels)
        cli_json_integer(json, "dense_pixels", verdict->dense_pixels);
    cli_json_integer(json, "differences", verdict->differences);
    cli_json_number(json, "packed_ms", pair->match_ms, 3);
    cli_json_number(json, "float_ms", verdict->float_ms, 3);
    if (!isnan(verdict->cost_ratio))
        cli_json_number(json, "cost_ratio", verdict->cost_ratio, 4);
    cli_json_close(json, '}');
}

static void append_warnings(const cli_pair *pair, const char *key, bool codes, io_text *json)
{
    cli_json_open(json, key, '[');
    for (cli_warning warning = {0}; cli_next_warning(pair, &warning);)
        cli_json_string(json, NULL, codes ? warning.code : warning.text);
    cli_json_close(json, ']');
}

void cli_append_record(const cli_worker *worker, const cli_pair *pair, io_text *json)
{
    cli_append_record_start(worker->run, pair, json);
    cli_json_integer(json, "width", pair->figures.width);
    cli_json_integer(json, "height", pair->figures.height);
    append_settings(worker, pair, json);
    worker->run->job->describe(worker, pair, json);
    if (worker->run->settings->verify)
        append_verdict(pair, json);
    append_warnings(pair, "warnings", false, json);
    append_warnings(pair, "warning_codes", true, json);
    cli_json_open(json, "ms", '{');
    cli_json_number(json, "read", pair->read_ms, 3);
    cli_json_number(json, "match", pair->match_ms, 3);
    cli_json_number(json, "write", pair->write_ms, 3);
    io_append_string(json, "}}\n");
}
