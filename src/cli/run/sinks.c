#include "cli/run/sinks.h"

#include <string.h>
#include <unistd.h>

#include "cli/csv.h"
#include "cli/run/gaps.h"
#include "cli/run/listed_outputs.h"
#include "io/input.h"

/* Such a file must keep up with the pairs' own files. */
static bool is_log_file(const cli_run *run, const cli_output *output)
{
    return cli_is_log(&run->outputs, output) && !output->stream;
}

/* A resumed run adds to its log, whose last line a full disk may have cut short. */
static bool copy_old_lines(const char *name, io_output *file, io_error *error)
{
    io_input old;
    if (!io_load_input(name, INT32_MAX, &old, error))
        return false;
    while (old.size > 0 && old.bytes[old.size - 1] != '\n')
        old.size--;
    bool copied = io_write(file, old.bytes, old.size, error);
    io_free_input(&old);
    return copied;
}

static bool open_sink(cli_sink *sink, cli_run *run, int index, const char *name, io_error *error)
{
    const cli_output *output = &run->outputs.items[index];
    bool resumed = run->settings->skip_existing && !output->stream && io_output_exists(name);
    run->kept[index] = resumed && !is_log_file(run, output) && !cli_has_gaps(name);
    if (run->kept[index])
        return true;
    sink->file = io_open_output(name, error);
    return sink->file &&
           (!resumed || !is_log_file(run, output) || copy_old_lines(name, sink->file, error));
}

cli_exit cli_open_sinks(cli_sinks *sinks, cli_run *run)
{
    io_text name = {0};
    io_error error;
    bool opened = true;
    for (int i = 0; opened && i < run->outputs.count; i++) {
        const cli_output *output = &run->outputs.items[i];
        if (!output->gathered)
            continue;
        cli_name_output(output, run->settings, &run->inputs, 0, &name);
        opened = name.failed ? io_fail_memory(&error, NULL)
                             : open_sink(&sinks->items[i], run, i, name.bytes, &error);
        sinks->on_terminal |= output->stream && isatty(STDOUT_FILENO);
    }
    io_free_text(&name);
    return opened ? CLI_DONE : cli_fail("%s", error.text);
}

static cli_sink *sink_of(cli_sinks *sinks, const cli_run *run, const cli_target *target)
{
    return &sinks->items[target->output - run->outputs.items];
}

/* A named pipe's reader sees its end when the last writer leaves, so the sink opens it first. */
static bool prepare_sink(cli_sink *sink, const cli_target *target, cli_pair *pair)
{
    if (sink->header.size && strcmp(sink->header.bytes, io_string_of(&target->header)) != 0)
        return io_fail(&pair->error, pair->names[0],
                       "its size or depth differs from the frames already in %s; write a file "
                       "per pair instead",
                       io_output_name(sink->file));
    return !target->output->stream || io_flush_output(sink->file, &pair->error);
}

static bool append_to_sink(cli_sink *sink, const cli_target *target, io_error *error)
{
    const io_text *header = &target->header, *body = &target->body;
    size_t header_size = sink->header.size ? 0 : header->size;
    io_append(&sink->header, io_string_of(header), header_size);
    if (sink->header.failed)
        return io_fail_memory(error, NULL);
    return io_write(sink->file, io_string_of(header), header_size, error) &&
           io_write(sink->file, io_string_of(body), body->size, error) &&
           (!target->output->stream || io_flush_output(sink->file, error));
}

/* With its first line a log takes its name; from then on it grows in place. */
static bool keep_log_current(cli_sink *sink, const cli_target *target, io_error *error)
{
    if (sink->published)
        return io_flush_output(sink->file, error);
    sink->published = io_commit_outputs(&sink->file, 1, error);
    sink->file = sink->published ? io_continue_output(target->name.bytes, error) : NULL;
    return sink->file != NULL;
}

static bool commit_files(cli_pair *pair)
{
    io_output *files[CLI_MAX_OUTPUTS] = {0};
    for (int i = 0; i < pair->target_count; i++) {
        files[i] = pair->targets[i].file;
        pair->targets[i].file = NULL;
    }
    return io_commit_outputs(files, pair->target_count, &pair->error);
}

void cli_commit_pair(cli_sinks *sinks, const cli_run *run, cli_pair *pair)
{
    const cli_target *const end = pair->targets + pair->target_count;
    if (sinks->on_terminal)
        cli_hold_status(true);
    bool done = true;
    for (const cli_target *target = pair->targets; done && target < end; target++)
        done = !target->output->gathered || prepare_sink(sink_of(sinks, run, target), target, pair);
    done = done && cli_back_up_listed_output(&run->inputs, pair) && commit_files(pair);
    for (const cli_target *target = pair->targets; done && target < end; target++) {
        if (!target->output->gathered)
            continue;
        cli_sink *sink = sink_of(sinks, run, target);
        done = append_to_sink(sink, target, &pair->error) &&
               (!is_log_file(run, target->output) || keep_log_current(sink, target, &pair->error));
        pair->fatal = !done;
    }
    if (!done)
        cli_fail_pair(pair);
    if (sinks->on_terminal)
        cli_hold_status(false);
}

/* Marks the files that are about to be committed, or takes their marks away once they are. */
static bool mark_sinks(const cli_run *run, const bool chosen[], bool gaps, io_error *error)
{
    io_text name = {0};
    bool done = true;
    for (int i = 0; done && i < run->outputs.count; i++) {
        const cli_output *output = &run->outputs.items[i];
        if (!chosen[i] || output->stream || is_log_file(run, output))
            continue;
        cli_name_output(output, run->settings, &run->inputs, 0, &name);
        done = name.failed ? io_fail_memory(error, NULL) : cli_mark_gaps(name.bytes, gaps, error);
    }
    io_free_text(&name);
    return done;
}

cli_exit cli_close_sinks(cli_sinks *sinks, const cli_run *run, cli_ending ending)
{
    io_output *files[CLI_MAX_OUTPUTS] = {0};
    bool chosen[CLI_MAX_OUTPUTS] = {0};
    io_error error;
    for (int i = 0; i < run->outputs.count; i++) {
        cli_sink *sink = &sinks->items[i];
        /* A shard may have no pairs. Its CSV is then a header, and it has no video. */
        io_format empty = sink->file && !sink->header.size ? run->outputs.items[i].format : 0;
        const char *header = cli_csv_header(run->settings->csv_style);
        chosen[i] = sink->file && ending != CLI_BROKEN_OFF && empty != IO_Y4M;
        if (chosen[i] && empty == IO_CSV)
            io_write(sink->file, header, strlen(header), &error); /* the commit reports a failure */
        if (chosen[i])
            files[i] = sink->file;
        else
            io_discard_output(sink->file);
        io_free_text(&sink->header);
    }
    bool done = (ending != CLI_WITH_GAPS || mark_sinks(run, chosen, true, &error)) &&
                io_commit_outputs(files, run->outputs.count, &error) &&
                (ending != CLI_COMPLETE || mark_sinks(run, chosen, false, &error));
    for (int i = 0; i < run->outputs.count; i++)
        io_discard_output(files[i]);
    return done ? CLI_DONE : cli_fail("%s", error.text);
}
