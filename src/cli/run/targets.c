#include "cli/run/targets.h"

#include "cli/run/collisions.h"
#include "cli/run/record.h"

bool cli_asks_for_work(const cli_run *run, int output)
{
    const cli_output *item = &run->outputs.items[output];
    return !run->kept[output] &&
           !(run->settings->skip_existing && item->stream && cli_is_log(&run->outputs, item));
}

/* Whether the pair had a line when the run started. Its frames are not read yet. */
static bool is_logged(const cli_run *run, const cli_log *log, cli_pair *pair)
{
    const cli_inputs *inputs = &run->inputs;
    cli_frame first = {.sequence = &inputs->sequences[CLI_FIRST], .index = pair->index};
    cli_frame second = {.sequence = &inputs->sequences[inputs->chained ? CLI_FIRST : CLI_SECOND],
                        .index = pair->index + inputs->chained};
    if (second.sequence->kind != IO_STILL && second.sequence->count >= 0 &&
        second.index >= second.sequence->count)
        second = first; /* there is none */
    pair->number = io_frame_number(first.sequence, pair->index);
    pair->names[0] = cli_frame_name(&first);
    pair->names[1] = cli_frame_name(&second);
    io_text key = {0};
    cli_append_record_start(run, pair, &key);
    bool logged = !key.failed && cli_log_has(log, key.bytes);
    if (key.failed) {
        io_fail_memory(&pair->error, pair->names[0]);
        cli_fail_pair(pair);
    }
    io_free_text(&key);
    return logged;
}

/* Gives the pair every output that it has in an unbroken run. */
static void name_targets(const cli_run *run, cli_pair *pair)
{
    for (const cli_output *output = run->outputs.items;
         output < run->outputs.items + run->outputs.count; output++) {
        cli_target *target = &pair->targets[pair->target_count];
        if (!cli_name_output(output, run->settings, &run->inputs, pair->index, &target->name))
            continue;
        target->output = output;
        target->format = output->template
                             ? output->format
                             : cli_format_of(io_string_of(&target->name), run->settings);
        pair->target_count++;
    }
}

/* Marks the targets that an earlier run has seen to. A pair keeps its line in a log, unless a file
 * of its own is missing: the user has then removed it, or asks for more than before. */
static void find_done(const cli_run *run, cli_pair *pair, bool done[], bool *lacks_record)
{
    bool lacks_file = false;
    for (int i = 0; i < pair->target_count; i++) {
        const cli_output *output = pair->targets[i].output;
        const char *name = io_string_of(&pair->targets[i].name);
        ptrdiff_t index = output - run->outputs.items;
        done[i] = run->logs[index].name ? is_logged(run, &run->logs[index], pair)
                  : output->gathered    ? run->kept[index]
                                        : cli_is_kept(run->settings, name);
        *lacks_record |= !done[i] && output->kind == CLI_JSON && !output->stream;
        lacks_file |= !done[i] && !output->gathered && !io_output_exists(name);
    }
    for (int i = 0; lacks_file && i < pair->target_count; i++)
        done[i] &= !cli_is_log(&run->outputs, pair->targets[i].output);
}

/* Moves a target to the front. The two change places, as each owns memory. */
static cli_target *retain_target(cli_pair *pair, int index)
{
    cli_target *place = &pair->targets[pair->target_count++], other = *place;
    *place = pair->targets[index];
    pair->targets[index] = other;
    return place;
}

/* A record tells of all outputs and of their warnings, so where one is lacking, the files that
 * exist are encoded again but not written. */
bool cli_choose_targets(const cli_run *run, cli_pair *pair)
{
    bool done[CLI_MAX_OUTPUTS] = {0}, lacks_record = false;
    bool needed = run->outputs.count == 0 || !run->settings->skip_existing;
    name_targets(run, pair);
    if (run->settings->skip_existing)
        find_done(run, pair, done, &lacks_record);
    int count = pair->target_count;
    pair->target_count = 0;
    for (int i = 0; i < count; i++) {
        const cli_output *output = pair->targets[i].output;
        if (done[i] && (!lacks_record || output->kind == CLI_JSON))
            continue;
        cli_target *target = retain_target(pair, i);
        const char *name = io_string_of(&target->name);
        needed |= cli_asks_for_work(run, (int)(output - run->outputs.items));
        if (!output->gathered &&
            !(cli_spare_inputs(run, name, &pair->error) &&
              (!done[i] || (target->file = io_open_dry_output(name, &pair->error)))))
            cli_fail_pair(pair);
    }
    return needed || pair->failure;
}
