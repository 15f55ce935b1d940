#include "cli/run/outputs.h"

#include <fcntl.h>
#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "io/output.h"
#include "io/path.h"
#include "io/sequence/template.h"

io_format cli_format_of(const char *name, const cli_settings *settings)
{
    io_format format = io_format_of_path(name);
    return format ? format : settings->format;
}

static io_content content_of(cli_output_kind kind, bmatch_job job)
{
    switch (kind) {
    case CLI_RESULT: return job == BMATCH_STEREO ? IO_DISPARITY : IO_FLOW;
    case CLI_BACKWARD: return IO_FLOW;
    case CLI_PREVIEW: return IO_PICTURE;
    case CLI_GREY: return IO_SHADES;
    case CLI_CONFIDENCE:
    case CLI_STATUS: return IO_MAP;
    case CLI_DEPTH: return IO_DEPTH;
    case CLI_CLOUD: return IO_CLOUD;
    default: return IO_GREY;
    }
}

/* The format in which one file holds a whole sequence of this output, if any. */
static io_format sequence_format(cli_output_kind kind, io_content content)
{
    if (content == IO_PICTURE || content == IO_SHADES || content == IO_MAP || content == IO_GREY)
        return IO_Y4M;
    return kind == CLI_RESULT && content == IO_FLOW ? IO_CSV : IO_NO_FORMAT;
}

static cli_exit check_format(const cli_arguments *arguments, const cli_output *output,
                             const char *name, io_format format)
{
    io_content content = content_of(output->kind, arguments->job);
    io_format for_sequences = sequence_format(output->kind, content);
    if (format && (format == for_sequences || io_format_holds(format, content)))
        return CLI_DONE;
    const char *more = for_sequences == IO_CSV ? ".csv, " : for_sequences ? ".y4m, " : "";
    bool picture = output->kind == CLI_RESULT && (format == IO_JPEG || format == IO_Y4M);
    bool grey = content == IO_DISPARITY && (picture || format == IO_PGM);
    bool motion = output->kind == CLI_RESULT && (format == IO_FLO || format == IO_CSV);
    bool blocks = output->kind == CLI_BACKWARD && format == IO_CSV;
    return cli_misuse("%s: --%s writes %s%s; %s", name, output->option, more,
                      io_extensions_for(content),
                      grey             ? "for a picture, use --preview or --grey"
                      : picture        ? "for a picture, use --preview"
                      : motion         ? "for motion, use 'bmatch motion'"
                      : blocks         ? "for blocks on B, use -o with --csv-style ffmpeg"
                      : output->stream ? "choose one with --format"
                                       : "end the name in one of these");
}

static bool is_standard_output(const char *name)
{
    return strcmp(name, "-") == 0 || strcmp(name, "/dev/stdout") == 0 ||
           strcmp(name, "/dev/fd/1") == 0;
}

static bool is_terminal(const char *name)
{
    struct stat status;
    if (is_standard_output(name))
        return isatty(STDOUT_FILENO);
    if (stat(name, &status) != 0 || !S_ISCHR(status.st_mode))
        return false;
    int descriptor = open(name, O_WRONLY | O_NOCTTY | O_NONBLOCK | O_CLOEXEC);
    bool terminal = descriptor >= 0 && isatty(descriptor);
    if (descriptor >= 0)
        close(descriptor);
    return terminal;
}

static size_t existing_folder_length(const char *name)
{
    char folder[PATH_MAX];
    size_t length = 0;
    for (size_t end = 1; name[end - 1] && end < sizeof folder; end++) {
        if (name[end - 1] != '/')
            continue;
        snprintf(folder, sizeof folder, "%.*s", (int)end, name);
        if (!io_exists(folder))
            break;
        length = end;
    }
    return length;
}

static int fields_of(const cli_output *output)
{
    return io_template_fields(output->template + output->literal);
}

static cli_exit check_destination(const cli_arguments *arguments, const cli_outputs *earlier,
                                  const cli_output *output)
{
    const char *name = output->template;
    for (int i = 0; is_standard_output(name) && i < earlier->count; i++)
        if (is_standard_output(earlier->items[i].template))
            return cli_misuse("--%s and --%s would both write to standard output; give one a "
                              "file, as in --%s=FILE",
                              earlier->items[i].option, output->option,
                              earlier->items[i].kind == CLI_JSON ? "json" : output->option);
    if (output->stream && output->kind != CLI_JSON && output->format != IO_CSV && is_terminal(name))
        return cli_misuse("--%s would write binary data to a terminal; redirect it, or name a file",
                          output->option);
    if (output->gathered && !output->stream && arguments->settings.shard.count > 1 &&
        !(fields_of(output) & IO_SHARD_FIELD))
        return cli_misuse("%s: every shard would write this file; put {shard} in its name", name);
    return CLI_DONE;
}

static cli_exit add_output(const cli_arguments *arguments, const cli_given *given,
                           cli_outputs *outputs)
{
    if (outputs->count == CLI_MAX_OUTPUTS - 1)
        return cli_misuse("a run takes at most %d outputs", CLI_MAX_OUTPUTS - 1);
    cli_output output = {given->option.output, given->option.name, given->value,
                         existing_folder_length(given->value),
                         .stream = io_is_stream(given->value)};
    bool json = output.kind == CLI_JSON;
    output.format = json ? IO_NO_FORMAT : cli_format_of(output.template, &arguments->settings);
    if (output.kind == CLI_CLOUD && !output.format && output.stream)
        output.format = IO_PLY;
    bool per_pair = fields_of(&output) & (IO_NUMBER_FIELD | IO_NAME_FIELD);
    output.gathered =
        !per_pair && (output.stream || json || output.format == IO_CSV || output.format == IO_Y4M);
    cli_exit status =
        json ? CLI_DONE : check_format(arguments, &output, output.template, output.format);
    if (!status)
        status = check_destination(arguments, outputs, &output);
    outputs->items[outputs->count++] = output;
    return status;
}

/* An option about a format that nothing is written in is a mistake somewhere. */
static cli_exit check_format_options(const cli_arguments *arguments, const cli_outputs *outputs)
{
    const cli_settings *settings = &arguments->settings;
    bool npy = false, disparity_png = false, csv = false, chosen = false;
    for (const cli_output *output = outputs->items; output < outputs->items + outputs->count;
         output++) {
        npy |= output->format == IO_NPY;
        disparity_png |= output->format == IO_PNG && output->kind == CLI_RESULT;
        csv |= output->format == IO_CSV;
        chosen |= output->format == settings->format;
    }
    if (settings->half && !npy)
        return cli_misuse("--half is for .npy outputs, and there is none");
    if (settings->png_scale.scale > 0 && !disparity_png)
        return cli_misuse("--png-scale is for -o FILE.png, and there is none");
    if (settings->csv_style && !csv)
        return cli_misuse("--csv-style is for -o FILE.csv, and there is none");
    if (settings->format && !chosen)
        return cli_misuse("--format is for an output without an extension, such as -o -, and there "
                          "is none");
    return CLI_DONE;
}

cli_exit cli_plan_outputs(const cli_arguments *arguments, cli_outputs *outputs)
{
    cli_exit status = CLI_DONE;
    for (int i = 0; !status && i < arguments->given_count; i++)
        if (arguments->given[i].option.output)
            status = add_output(arguments, &arguments->given[i], outputs);
    if (status || cli_value(arguments, "list"))
        return status;
    if (outputs->count == 0 && !arguments->settings.verify)
        return cli_misuse("nothing to write; give -o FILE, --preview FILE or --json");
    return check_format_options(arguments, outputs);
}

cli_exit cli_plan_listed_outputs(const cli_arguments *arguments, const cli_inputs *inputs,
                                 cli_outputs *outputs)
{
    cli_output listed = {.kind = CLI_RESULT, .option = "output"};
    bool any = false;
    for (int64_t i = 0; i < inputs->listed_outputs.count; i++) {
        const io_path *path = &inputs->listed_outputs.items[i];
        if (!*path->name && outputs->count == 0 && !arguments->settings.verify)
            return cli_misuse(
                "%s: line %" PRId64
                " names no output; add a field (headed 'output' if there is a header), or give "
                "-o 'FOLDER/{name}.EXT'",
                cli_value(arguments, "list"), path->number);
        if (*path->name && check_format(arguments, &listed, path->name,
                                        cli_format_of(path->name, &arguments->settings)))
            return CLI_BAD_USAGE;
        any |= *path->name != '\0';
    }
    if (!any)
        return inputs->listed_outputs.count ? check_format_options(arguments, outputs) : CLI_DONE;
    cli_output *own = outputs->items, *end = own + outputs->count++;
    while (own < end && (own->kind != CLI_RESULT || own->gathered))
        own++;
    own->yields_to_list = true;
    *end = listed;
    return CLI_DONE;
}

bool cli_wants_output(const cli_outputs *outputs, cli_output_kind kind)
{
    for (int i = 0; i < outputs->count; i++)
        if (outputs->items[i].kind == kind)
            return true;
    return false;
}

static bool gathers_json(const cli_output *output)
{
    return output->kind == CLI_JSON && output->gathered;
}

bool cli_any_name_takes_number(const cli_outputs *outputs)
{
    for (int i = 0; i < outputs->count; i++)
        if (fields_of(&outputs->items[i]) & IO_NUMBER_FIELD)
            return true;
    return false;
}

bool cli_is_log(const cli_outputs *outputs, const cli_output *output)
{
    for (int i = 0; gathers_json(output) && i < outputs->count; i++)
        if (!gathers_json(&outputs->items[i]))
            return true;
    return false;
}

bool cli_is_kept(const cli_settings *settings, const char *name)
{
    return settings->skip_existing && !io_is_stream(name) && io_output_is_made(name);
}

/* The stem of "...png" would lead out of the output's folder, so that keeps its extension. */
static io_slice name_field_of(const char *path)
{
    io_slice stem = io_stem_of(strcmp(path, "-") == 0 ? "stdin" : path);
    if (stem.length == 2 && strncmp(stem.start, "..", 2) == 0)
        stem.length = strlen(stem.start);
    return stem;
}

bool cli_name_output(const cli_output *output, const cli_settings *settings,
                     const cli_inputs *inputs, int64_t index, io_text *name)
{
    const io_sequence *first = &inputs->sequences[CLI_FIRST];
    const char *listed =
        index < inputs->listed_outputs.count ? inputs->listed_outputs.items[index].name : "";
    io_clear_text(name);
    if (!output->template) {
        io_append_string(name, listed);
        return *listed;
    }
    io_field_values values = {io_frame_number(first, index),
                              name_field_of(io_frame_path(first, index)), settings->shard.index};
    io_append(name, output->template, output->literal);
    io_expand_template(output->template + output->literal, &values, name);
    return !(output->yields_to_list && *listed);
}
