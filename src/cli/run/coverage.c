#include "cli/run/coverage.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli/csv.h"
#include "cli/run/gaps.h"
#include "cli/run/lines.h"
#include "cli/run/record.h"

typedef struct coverage {
    const cli_run *run;
    bool csv;
    cli_span missing; /* a file has its pairs in order, so they are ticked off from the front */
    int64_t number;   /* on the last line */
    bool has_others;
} coverage;

static int64_t number_in_file(const coverage *found, int64_t index)
{
    return found->csv && found->run->settings->csv_style == CLI_FFMPEG_CSV
               ? index + 2 /* the later frame, counted from 1 */
               : io_frame_number(&found->run->inputs.sequences[CLI_FIRST], index);
}

static bool tick_off(char *line, void *context)
{
    coverage *found = context;
    const char *start = found->csv ? "" : CLI_RECORD_START;
    if (strncmp(line, start, strlen(start)) != 0)
        return true;
    char *digits = line + strlen(start), *end;
    int64_t number = strtoll(digits, &end, 10);
    if (end == digits || number == found->number)
        return true;
    found->number = number;
    cli_span *missing = &found->missing;
    if (missing->begin < missing->end && number == number_in_file(found, missing->begin))
        missing->begin++;
    else
        found->has_others = true;
    return true;
}

static bool read_text(int descriptor, coverage *found)
{
    off_t end = 0;
    return cli_read_lines(descriptor, &end, tick_off, found) &&
           end == lseek(descriptor, 0, SEEK_END);
}

static bool read_video(const char *name, coverage *found)
{
    io_sequence video = {0};
    io_error error;
    bool read = io_open_sequence(&video, name, (io_sequence_options){0}, &error);
    int64_t wanted = found->missing.end - found->missing.begin;
    found->has_others = video.count > wanted;
    /* The count includes a frame that is cut short. */
    if (read && wanted > 0 && video.count >= wanted &&
        io_read_video_frame(&video.video, wanted - 1, IO_LUMA_ONLY, NULL, &error) == IO_GOT_FRAME)
        found->missing.begin = found->missing.end;
    io_close_sequence(&video);
    return read;
}

/* A file that was cut short within these bytes counts too. */
static bool starts_like(int descriptor, const char *start)
{
    char bytes[CLI_WORD_SIZE];
    ssize_t size = pread(descriptor, bytes, strnlen(start, sizeof bytes), 0);
    return size >= 0 && memcmp(bytes, start, (size_t)size) == 0;
}

bool cli_covers_pairs(const cli_run *run, const cli_output *output, const char *name,
                      cli_span pairs)
{
    if (!io_output_is_made(name) || cli_has_gaps(name))
        return false;
    int descriptor = open(name, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return true;
    bool video = output->format == IO_Y4M;
    coverage found = {run, output->format == IO_CSV, pairs, .number = -1};
    bool ours = starts_like(descriptor, video       ? IO_Y4M_MAGIC
                                        : found.csv ? cli_csv_header(run->settings->csv_style)
                                                    : CLI_RECORD_START);
    bool whole = ours && (video ? read_video(name, &found) : read_text(descriptor, &found));
    close(descriptor);
    return !ours || (whole && found.missing.begin >= found.missing.end &&
                     !(found.has_others && run->settings->shard.count > 1));
}
