#include "cli/run/inputs.h"

#include <inttypes.h>
#include <string.h>

#include "cli/run/photos.h"
#include "io/output.h"
#include "io/sequence/list.h"
#include "io/sequence/pairing.h"

/* A column such as "disparity" is left alone beside -o, and else never replaces a file. */
static cli_exit settle_doubtful_outputs(const cli_arguments *arguments, const char *list,
                                        const io_paths *outputs)
{
    for (const io_path *output = outputs->items; output < outputs->items + outputs->count;
         output++) {
        if (cli_value(arguments, "output"))
            output->name[0] = '\0';
        else if (io_output_exists(output->name) && !arguments->settings.skip_existing)
            return cli_misuse("%s: line %" PRId64 ": %s exists, and may be ground truth; head its "
                              "column 'output' to replace it, or give -o",
                              list, output->number, output->name);
    }
    return CLI_DONE;
}

static cli_exit open_list(const cli_arguments *arguments, const char *path, cli_inputs *inputs)
{
    int columns = arguments->settings.split ? 1 : 2;
    io_list list = {0};
    io_error error;
    bool read = io_read_list(path, columns, &list, &error);
    for (int i = 0; read && i < columns; i++)
        io_sequence_of_files(&inputs->sequences[i], path, &list.columns[i]);
    inputs->listed_outputs = list.columns[IO_LIST_OUTPUT];
    list.columns[IO_LIST_OUTPUT] = (io_paths){0};
    io_free_list(&list);
    if (!read)
        return cli_fail("%s", error.text);
    inputs->outputs_unconfirmed = list.output_heading == IO_UNCONFIRMED;
    return list.output_heading == IO_IN_DOUBT
               ? settle_doubtful_outputs(arguments, path, &inputs->listed_outputs)
               : CLI_DONE;
}

static cli_exit open_named_files(const char *const *names, int count, io_sequence *sequence)
{
    io_paths paths = {0};
    bool added = true;
    for (int i = 0; added && i < count; i++)
        added = io_add_path(&paths, strdup(names[i]), i);
    io_sequence_of_files(sequence, names[0], &paths);
    return added ? CLI_DONE : cli_out_of_memory();
}

static cli_exit open_sequence(const char *path, io_sequence_options options, io_sequence *sequence)
{
    io_error error;
    if (!io_open_sequence(sequence, path, options, &error))
        return cli_fail("%s", error.text);
    if (*sequence->warning.text)
        cli_note("warning: %s", sequence->warning.text);
    return CLI_DONE;
}

static bool is_sequence(const io_sequence *sequence)
{
    return sequence->kind && sequence->kind != IO_STILL;
}

static void warn_of_pages(const io_sequence *still, const char *way_out)
{
    if (io_has_more_pages(still))
        cli_note("warning: %s holds several images, and only the first is used; %s", still->name,
                 way_out);
}

/* A file of many images stands for its first, unless the command line asks for a sequence. */
static cli_exit settle_pages(cli_inputs *inputs, bool numbered)
{
    bool wanted = numbered || inputs->chained, beside_one_image = false;
    for (int track = CLI_FIRST; track <= CLI_SECOND; track++) {
        const io_sequence *sequence = &inputs->sequences[track];
        wanted |= is_sequence(sequence);
        beside_one_image |= sequence->kind == IO_STILL && !io_has_more_pages(sequence);
    }
    for (int track = CLI_FIRST; track <= CLI_SECOND; track++) {
        io_sequence *sequence = &inputs->sequences[track];
        io_error error;
        if (beside_one_image)
            warn_of_pages(sequence, "the other input has only one");
        else if (!wanted)
            warn_of_pages(sequence, "for all, put %04d in the output's name");
        else if (io_has_more_pages(sequence) && !io_open_pages(sequence, &error))
            return cli_fail("%s", error.text);
    }
    return CLI_DONE;
}

static cli_exit open_operands(const cli_arguments *arguments, int decoder_threads, bool numbered,
                              cli_inputs *inputs)
{
    int count = arguments->operand_count;
    inputs->chained = arguments->job == BMATCH_MOTION && count != 2;
    if (count > 2)
        return open_named_files(arguments->operands, count, &inputs->sequences[CLI_FIRST]);
    bool photos = arguments->job == BMATCH_STEREO && count == 1 && !arguments->settings.split;
    io_sequence_options options = {inputs->chained, decoder_threads, .with_3d = photos};
    cli_exit status = CLI_DONE;
    for (int i = 0; !status && i < count; i++)
        status = open_sequence(arguments->operands[i], options, &inputs->sequences[i]);
    if (status) /* a lone operand that is no 3D photo also lacks its second view */
        return photos && !io_has_3d_extension(arguments->operands[0]) ? CLI_BAD_USAGE : status;
    return photos ? cli_choose_photos(&inputs->sequences[CLI_FIRST])
                  : settle_pages(inputs, numbered);
}

/* One image for all pairs, or a directory or pattern with one for each. */
static cli_exit open_mask(const char *path, io_sequence *mask)
{
    if (!path)
        return CLI_DONE;
    if (io_is_stream(path)) { /* not even looked into: the mask's reader needs all of it */
        cli_exit status = open_named_files(&path, 1, mask);
        mask->kind = IO_STILL;
        return status;
    }
    cli_exit status = open_sequence(path, (io_sequence_options){0}, mask);
    if (!status && mask->kind == IO_VIDEO)
        return cli_misuse("%s is a video, whose black is not exactly 0; give masks as images",
                          path);
    warn_of_pages(mask, "for a mask per pair, give a directory");
    return status;
}

static cli_exit check_kinds(const cli_arguments *arguments, const cli_inputs *inputs)
{
    const io_sequence *first = &inputs->sequences[CLI_FIRST];
    const io_sequence *second = &inputs->sequences[CLI_SECOND];
    if (inputs->chained && first->kind == IO_STILL)
        return cli_misuse("%s is one image, and motion needs two, or a sequence", first->name);
    if (arguments->job == BMATCH_MOTION && first->kind == IO_VIDEO && second->kind == IO_VIDEO)
        return cli_misuse("%s and %s are two videos, and motion runs from each frame of one to its "
                          "next; run it once for each",
                          first->name, second->name);
    bool first_still = first->kind == IO_STILL;
    if (second->kind && first_still != (second->kind == IO_STILL))
        return cli_misuse("%s is one image, but %s is a sequence; give two of a kind",
                          (first_still ? first : second)->name,
                          (first_still ? second : first)->name);
    return CLI_DONE;
}

static cli_exit check_pairing(const cli_inputs *inputs)
{
    const io_sequence *first = &inputs->sequences[CLI_FIRST];
    bool listed = inputs->listed_outputs.count > 0;
    for (int track = listed ? CLI_LEFT_MASK : CLI_SECOND; track < CLI_TRACK_COUNT; track++) {
        const io_sequence *other = &inputs->sequences[track];
        if (!is_sequence(other))
            continue;
        io_error error;
        io_pairing pairing = io_check_pairing(first, other, &error);
        if (pairing == IO_UNPAIRED)
            return cli_fail("%s", error.text);
        if (pairing == IO_PAIRED_BY_ORDER)
            cli_note("warning: %s", error.text);
    }
    return CLI_DONE;
}

/* Even steps are a choice; an uneven one is a lost frame, across which the motion is larger. */
static void warn_of_gap(const io_paths *frames)
{
    const io_path *at = frames->items;
    for (int64_t i = 2; i < frames->count; i++) {
        int64_t before = at[i - 1].number - at[i - 2].number,
                step = at[i].number - at[i - 1].number;
        if (step == before)
            continue;
        int64_t after_gap = step > before ? i : i - 1;
        cli_note("warning: frames are missing between %s and %s, so the motion spans the gap",
                 at[after_gap - 1].name, at[after_gap].name);
        return;
    }
}

static cli_exit take_stock(cli_inputs *inputs)
{
    inputs->batch = is_sequence(&inputs->sequences[CLI_FIRST]);
    inputs->count = inputs->batch ? -1 : 1;
    inputs->open_ended = false;
    for (int track = 0; inputs->batch && track < CLI_TRACK_COUNT; track++) {
        const io_sequence *sequence = &inputs->sequences[track];
        if (is_sequence(sequence) && sequence->count >= 0)
            inputs->count = sequence->count - inputs->chained;
        inputs->open_ended |= sequence->count < 0;
    }
    const io_sequence *first = &inputs->sequences[CLI_FIRST];
    if (first->count >= 0 && first->count < 1 + inputs->chained)
        return cli_fail("%s has %s", first->name,
                        first->count ? "only one frame, and motion needs two" : "no frames");
    return CLI_DONE;
}

cli_exit cli_open_inputs(const cli_arguments *arguments, int decoder_threads, bool numbered,
                         cli_inputs *inputs)
{
    const char *list = cli_value(arguments, "list");
    cli_exit status = list ? open_list(arguments, list, inputs)
                           : open_operands(arguments, decoder_threads, numbered, inputs);
    if (!status)
        status = check_kinds(arguments, inputs);
    if (!status)
        status = open_mask(cli_value(arguments, "mask"), &inputs->sequences[CLI_LEFT_MASK]);
    if (!status)
        status = open_mask(cli_value(arguments, "right-mask"), &inputs->sequences[CLI_RIGHT_MASK]);
    if (!status)
        status = check_pairing(inputs);
    if (!status && inputs->chained)
        warn_of_gap(&inputs->sequences[CLI_FIRST].paths);
    return status ? status : take_stock(inputs);
}

cli_exit cli_count_pairs(cli_inputs *inputs)
{
    for (int track = 0; inputs->count < 0 && track < CLI_TRACK_COUNT; track++) {
        io_sequence *sequence = &inputs->sequences[track];
        if (sequence->count >= 0 || !io_can_count_frames(&sequence->video))
            continue;
        io_error error;
        if (!io_count_frames(&sequence->video, &sequence->count, &error))
            return cli_fail("%s", error.text);
        return take_stock(inputs);
    }
    return CLI_DONE;
}

io_video_style cli_video_style(const cli_inputs *inputs)
{
    const io_sequence *first = &inputs->sequences[CLI_FIRST];
    return first->kind == IO_VIDEO ? first->video.y4m.header.style : IO_STILLS_STYLE;
}

static void warn_of_video(const io_video *video)
{
    io_error warning;
    if (io_video_was_resized(video, &warning))
        cli_note("warning: %s", warning.text);
    if (io_video_is_in_doubt(video, &warning))
        cli_note("warning: %s", warning.text);
}

void cli_close_inputs(cli_inputs *inputs)
{
    for (int track = 0; track < CLI_TRACK_COUNT; track++) {
        warn_of_video(&inputs->sequences[track].video);
        io_close_sequence(&inputs->sequences[track]);
    }
    io_free_paths(&inputs->listed_outputs);
}
