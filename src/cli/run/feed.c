#include "cli/run/feed.h"

#include <inttypes.h>
#include <string.h>

#include "base/clock.h"
#include "cli/run/targets.h"

static bool needs_colours(const cli_run *run)
{
    const cli_outputs *outputs = &run->outputs;
    if (run->arguments->job == BMATCH_MOTION)
        return cli_wants_output(outputs, CLI_PREVIEW) && run->settings->preview_style != CLI_WHEEL;
    return cli_wants_output(outputs, CLI_CLOUD) || cli_wants_output(outputs, CLI_RECTIFIED_LEFT) ||
           cli_wants_output(outputs, CLI_RECTIFIED_RIGHT);
}

void cli_open_feed(cli_feed *feed, cli_run *run)
{
    cli_span own = run->selection.own;
    *feed = (cli_feed){.run = run, .end = own.end, .pool = CLI_EMPTY_POOL};
    feed->colour = needs_colours(run) ? IO_WITH_RGB : IO_LUMA_ONLY;
    /* One step further shows whether a video outlasts its partner. */
    feed->end += run->inputs.open_ended && own.end == run->inputs.count;
    bool any_work = run->outputs.count == 0;
    for (int i = 0; i < run->outputs.count; i++)
        any_work |= cli_asks_for_work(run, i);
    if (!any_work || own.begin == own.end) {
        feed->skipped = own.end == CLI_NO_END ? 0 : own.end - own.begin;
        feed->end = 0;
    }
}

/* Moves on to a pair that needs work or, while the preview has no scale, to the very next. */
static bool choose_pair(cli_feed *feed, cli_pair *pair)
{
    const cli_run *run = feed->run;
    int64_t begin = run->selection.own.begin;
    if (!run->scale.pending && feed->next < begin)
        feed->next = begin;
    while (feed->next < feed->end) {
        cli_begin_pair(pair, feed->next++);
        bool selected = pair->index >= begin;
        if (pair->index == run->inputs.count || (selected && cli_choose_targets(run, pair)))
            return true;
        feed->skipped += selected;
        pair->target_count = 0;
        pair->rehearsal = run->scale.pending && run->inputs.batch;
        if (pair->rehearsal)
            return true;
    }
    return false;
}

static cli_frame *find_previous(const cli_feed *feed, const io_sequence *sequence, int64_t index,
                                bool mask)
{
    for (int track = 0; track < CLI_TRACK_COUNT; track++) {
        cli_frame *frame = feed->previous[track];
        if (!frame || frame->mask != mask)
            continue;
        bool same = io_frames_share_file(sequence)
                        ? frame->sequence == sequence && frame->index == index
                        : strcmp(io_frame_path(frame->sequence, frame->index),
                                 io_frame_path(sequence, index)) == 0;
        if (same)
            return frame;
    }
    return NULL;
}

static io_sequence *sequence_of(cli_inputs *inputs, int track)
{
    return &inputs->sequences[inputs->chained && track == CLI_SECOND ? CLI_FIRST : track];
}

static io_frame_outcome fetch_frame(cli_feed *feed, cli_pair *pair, int track)
{
    cli_inputs *inputs = &feed->run->inputs;
    io_sequence *sequence = sequence_of(inputs, track);
    int64_t index = pair->index + (inputs->chained && track == CLI_SECOND);
    bool mask = track >= CLI_LEFT_MASK;
    if (sequence->kind != IO_STILL && sequence->count >= 0 && index >= sequence->count)
        return IO_NO_MORE_FRAMES;
    pair->frames[track] = cli_share_frame(&feed->pool, find_previous(feed, sequence, index, mask));
    if (pair->frames[track])
        return IO_GOT_FRAME;
    cli_frame *frame = pair->frames[track] = cli_new_frame(&feed->pool, sequence, index);
    if (!frame) {
        io_fail_memory(&pair->error, sequence->name);
        return IO_BAD_FRAME;
    }
    frame->mask = mask;
    frame->colour = feed->colour;
    frame->loaded = sequence->kind == IO_VIDEO;
    return frame->loaded ? io_read_video_frame(&sequence->video, index, feed->colour, &frame->image,
                                               &pair->error)
                         : IO_GOT_FRAME;
}

static io_frame_outcome fetch_frames(cli_feed *feed, cli_pair *pair)
{
    cli_inputs *inputs = &feed->run->inputs;
    const char *ended = NULL, *going = NULL;
    for (int track = 0; track < CLI_TRACK_COUNT; track++) {
        const io_sequence *sequence = sequence_of(inputs, track);
        if (!sequence->kind)
            continue;
        io_frame_outcome outcome = fetch_frame(feed, pair, track);
        if (outcome == IO_BAD_FRAME || (outcome == IO_NO_MORE_FRAMES && inputs->chained))
            return outcome;
        if (outcome == IO_NO_MORE_FRAMES)
            ended = sequence->name;
        else if (sequence->kind != IO_STILL)
            going = sequence->name;
    }
    if (!ended || !going)
        return ended ? IO_NO_MORE_FRAMES : IO_GOT_FRAME;
    io_set_error(&pair->error, ended,
                 "has no frame %" PRId64 ", but %s goes on; cut both to the same length",
                 pair->index, going);
    return IO_BAD_FRAME;
}

static void note_frames(cli_feed *feed, cli_pair *pair)
{
    const io_sequence *first = &feed->run->inputs.sequences[CLI_FIRST];
    pair->number = io_frame_number(first, pair->index);
    pair->from_video = io_frames_share_file(first);
    for (int i = 0; i < 2; i++)
        pair->names[i] = cli_frame_name(pair->frames[pair->frames[i] ? i : CLI_FIRST]);
    cli_release_frames(feed, feed->previous);
    for (int track = 0; track < CLI_TRACK_COUNT; track++)
        feed->previous[track] = cli_share_frame(&feed->pool, pair->frames[track]);
}

bool cli_take_pair(cli_feed *feed, cli_pair *pair)
{
    if (!choose_pair(feed, pair))
        return false;
    double start = bm_now_ms();
    io_frame_outcome outcome = fetch_frames(feed, pair);
    pair->read_ms = bm_now_ms() - start;
    if (outcome == IO_GOT_FRAME) {
        note_frames(feed, pair);
        return true;
    }
    /* A video cannot be picked up again after damage. */
    cli_release_frames(feed, pair->frames);
    feed->end = 0;
    pair->rehearsal = false;
    if (outcome == IO_BAD_FRAME)
        cli_fail_pair(pair);
    return outcome == IO_BAD_FRAME;
}

void cli_release_frames(cli_feed *feed, cli_frame *frames[CLI_TRACK_COUNT])
{
    for (int track = 0; track < CLI_TRACK_COUNT; track++) {
        cli_release_frame(&feed->pool, frames[track]);
        frames[track] = NULL;
    }
}

void cli_close_feed(cli_feed *feed)
{
    cli_release_frames(feed, feed->previous);
    cli_free_frames(&feed->pool);
}
