#include "cli/run/sinks.h"

#include <string.h>
#include <unistd.h>

#include "cli/csv.h"
#include "cli/progress.h"
#include "cli/run/coverage.h"
#include "cli/run/gaps.h"
#include "cli/run/listed_outputs.h"

/* A file that seems short may have all that there is: only the video's length tells. */
static cli_exit judge_old_file(cli_run *run, int index, const char *name)
{
    const cli_output *output = &run->outputs.items[index];
    run->kept[index] = cli_covers_pairs(run, output, name, run->selection.own);
    if (run->kept[index] || run->inputs.count >= 0 || cli_has_gaps(name))
        return CLI_DONE;
    cli_set_activity("counting frames");
    cli_exit status = cli_count_pairs(&run->inputs);
    if (status || run->inputs.count < 0)
        return status;
    status = cli_select_pairs(run->settings, &run->inputs, &run->selection);
    run->kept[index] = !status && cli_covers_pairs(run, output, name, run->selection.own);
    return status;
}

static cli_exit open_sink(cli_sink *sink, cli_run *run, int index, const char *name)
{
    const cli_output *output = &run->outputs.items[index];
    io_error error;
    if (cli_is_log(&run->outputs, output) && !output->stream)
        return cli_open_log(&run->logs[index], name, run->settings->skip_existing, &error)
                   ? CLI_DONE
                   : cli_fail("%s", error.text);
    cli_exit status =
        cli_is_kept(run->settings, name) ? judge_old_file(run, index, name) : CLI_DONE;
    if (status || run->kept[index])
        return status;
    sink->file = io_open_output(name, &error);
    return sink->file ? CLI_DONE : cli_fail("%s", error.text);
}

cli_exit cli_open_sinks(cli_sinks *sinks, cli_run *run)
{
    cli_exit status = CLI_DONE;
    for (int i = 0; !status && i < run->outputs.count; i++) {
        const cli_output *output = &run->outputs.items[i];
        cli_sink *sink = &sinks->items[i];
        if (!output->gathered)
            continue;
        cli_name_output(output, run->settings, &run->inputs, 0, &sink->name);
        status = sink->name.failed ? cli_out_of_memory()
                                   : open_sink(sink, run, i, io_string_of(&sink->name));
        sinks->on_terminal |= output->stream && isatty(STDOUT_FILENO);
    }
    return status;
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

static bool commit_files(cli_pair *pair)
{
    io_output *files[CLI_MAX_OUTPUTS] = {0};
    for (int i = 0; i < pair->target_count; i++) {
        files[i] = pair->targets[i].file;
        pair->targets[i].file = NULL;
    }
    return io_commit_outputs(files, pair->target_count, &pair->error);
}

void cli_commit_pair(cli_sinks *sinks, cli_run *run, cli_pair *pair)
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
        cli_log *log = &run->logs[target->output - run->outputs.items];
        done = log->name ? cli_add_to_log(log, &target->body, &pair->error)
                         : !sink->file || append_to_sink(sink, target, &pair->error);
        pair->fatal = !done;
    }
    if (!done)
        cli_fail_pair(pair);
    if (sinks->on_terminal)
        cli_hold_status(false);
}

/* Marks the files that are about to be committed, or takes their marks away once they are. */
static bool mark_sinks(const cli_sinks *sinks, const cli_run *run, const bool chosen[], bool gaps,
                       io_error *error)
{
    for (int i = 0; i < run->outputs.count; i++)
        if (chosen[i] && !run->outputs.items[i].stream &&
            !cli_mark_gaps(sinks->items[i].name.bytes, gaps, error))
            return false;
    return true;
}

/* Returns whether the sink's file is to be committed. */
static bool finish_sink(cli_sink *sink, const cli_run *run, const cli_output *output, int64_t pairs)
{
    /* Only now is it known how many pairs a pipe had. */
    cli_span seen = {run->selection.own.begin, run->selection.own.begin + pairs};
    if (run->inputs.count < 0 && cli_is_kept(run->settings, sink->name.bytes) &&
        cli_covers_pairs(run, output, sink->name.bytes, seen))
        return false;
    /* A shard may have no pairs. Its CSV is then a header, and it has no video. */
    const char *header = cli_csv_header(run->settings->csv_style);
    io_error error;
    if (!sink->header.size && output->format == IO_CSV)
        io_write(sink->file, header, strlen(header), &error); /* the commit reports a failure */
    return sink->header.size || output->format != IO_Y4M;
}

/* A shard without pairs has an empty log. */
static cli_exit close_logs(cli_run *run, bool idle)
{
    cli_exit status = CLI_DONE;
    io_error error;
    for (cli_log *log = run->logs; log < run->logs + run->outputs.count; log++) {
        bool made = !log->name || !idle || cli_add_to_log(log, &(io_text){0}, &error);
        if (!cli_close_log(log, &error) || !made)
            status = cli_fail("%s", error.text);
    }
    return status;
}

cli_exit cli_close_sinks(cli_sinks *sinks, cli_run *run, cli_ending ending, int64_t pairs)
{
    io_output *files[CLI_MAX_OUTPUTS] = {0};
    bool chosen[CLI_MAX_OUTPUTS] = {0};
    io_error error;
    for (int i = 0; i < run->outputs.count; i++) {
        cli_sink *sink = &sinks->items[i];
        chosen[i] = sink->file && ending != CLI_BROKEN_OFF &&
                    finish_sink(sink, run, &run->outputs.items[i], pairs);
        if (chosen[i])
            files[i] = sink->file;
        else
            io_discard_output(sink->file);
    }
    bool done = (ending != CLI_WITH_GAPS || mark_sinks(sinks, run, chosen, true, &error)) &&
                io_commit_outputs(files, run->outputs.count, &error) &&
                (ending != CLI_COMPLETE || mark_sinks(sinks, run, chosen, false, &error));
    for (int i = 0; i < run->outputs.count; i++) {
        io_discard_output(files[i]);
        io_free_text(&sinks->items[i].name);
        io_free_text(&sinks->items[i].header);
    }
    cli_exit status = close_logs(run, ending == CLI_COMPLETE && pairs == 0);
    return done ? status : cli_fail("%s", error.text);
}
