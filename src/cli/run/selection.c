#include "cli/run/selection.h"

#include <inttypes.h>

#include "cli/progress.h"

/* How many pairs have a number of at most `last`. */
static int64_t pairs_up_to(const cli_inputs *inputs, int64_t last)
{
    if (inputs->count < 0)
        return last == INT64_MAX ? CLI_NO_END : last + 1;
    int64_t count = 0;
    while (count < inputs->count && io_frame_number(&inputs->sequences[CLI_FIRST], count) <= last)
        count++;
    return count;
}

/* The first shards take one pair more where they do not divide evenly. */
static int64_t start_of_shard(cli_span all, int64_t index, int64_t count)
{
    int64_t pairs = all.end - all.begin, spare = pairs % count;
    return all.begin + pairs / count * index + (index < spare ? index : spare);
}

cli_exit cli_fail_without_pairs(const cli_settings *settings, const cli_inputs *inputs)
{
    const io_sequence *first = &inputs->sequences[CLI_FIRST];
    if (inputs->count > 0)
        return cli_fail(
            "--frames leaves nothing of %s, whose pairs have the numbers %" PRId64 " to %" PRId64,
            first->name, io_frame_number(first, 0), io_frame_number(first, inputs->count - 1));
    int64_t frames = first->video.y4m.next;
    return cli_fail("%s ends after %" PRId64 " frame%s, %s", first->name, frames,
                    frames == 1 ? "" : "s",
                    settings->frames.first ? "before those of --frames" : "too few for a pair");
}

cli_exit cli_select_pairs(const cli_settings *settings, cli_inputs *inputs,
                          cli_selection *selection)
{
    cli_shard shard = settings->shard;
    if (shard.count > 1) {
        cli_set_activity("counting frames");
        cli_exit status = cli_count_pairs(inputs);
        if (status)
            return status;
    }
    cli_span all = {pairs_up_to(inputs, settings->frames.first - 1),
                    pairs_up_to(inputs, settings->frames.last)};
    if (all.begin >= all.end)
        return cli_fail_without_pairs(settings, inputs);
    if (shard.count > 1 && all.end == CLI_NO_END)
        return cli_misuse("--shard must know how many frames there are, and %s is a pipe; name a "
                          "file, or add --frames FIRST:LAST",
                          inputs->sequences[CLI_FIRST].name);
    selection->all_shards = all;
    selection->own = (cli_span){start_of_shard(all, shard.index, shard.count),
                                start_of_shard(all, shard.index + 1, shard.count)};
    return CLI_DONE;
}
