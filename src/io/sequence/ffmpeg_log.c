#include "io/sequence/ffmpeg_log.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/arithmetic.h"

/* A lost frame doubles the step in time. Film on NTSC alternates steps of 2 and 3. */
#define LEAST_GAP 1.75

/* The words of FFmpeg 4.4 to 9. */
static const char *const bad_frame[] = {
    /* The decoder went on with a spoilt frame. */
    "corrupt decoded frame", "concealing ", "CRC mismatch", "mismatching checksum",
    "Could not find ref", "overread", "error count:", "not enough data",
    /* It gave up on one. */
    "Error while decoding stream", "Decoding error", "Error submitting packet to decoder"};
static const char *const cut_file[] = {"File ended prematurely", "partial file"};
/* Of metadata, and of references to the frames that a clean cut left out. */
static const char *const harmless[] = {"APP fields", "SEI", "mmco:", "co located POCs"};

/* "[SOURCE @ ADDRESS] [LEVEL] TEXT", with any number of sources. */
typedef struct log_line {
    const char *source; /* the last, up to the line's end */
    const char *text;
    bool error, warning;
} log_line;

static bool starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

static bool holds_any(const char *text, const char *const *phrases, int count)
{
    for (int i = 0; i < count; i++)
        if (strstr(text, phrases[i]))
            return true;
    return false;
}

/* What follows the label, or NULL. */
static const char *after(const char *text, const char *label)
{
    const char *found = strstr(text, label);
    return found ? found + strlen(label) : NULL;
}

static log_line split_line(const char *text)
{
    log_line line = {"", text, .error = true}; /* without a level: the loader's or a wrapper's */
    for (const char *rest; *line.text == '[' && (rest = after(line.text, "] "));) {
        const char *tag = line.text + 1;
        line.text = rest;
        if (memchr(tag, '@', (size_t)(rest - tag))) {
            line.source = starts_with(tag, "in#0/") ? tag + strlen("in#0/") : tag;
        } else {
            line.warning = starts_with(tag, "warning]");
            line.error = !line.warning && !starts_with(tag, "info]");
            break;
        }
    }
    return line;
}

static void note(const io_ffmpeg_log *log, io_ffmpeg_finding *finding, const char *text)
{
    if (*finding->text)
        return;
    snprintf(finding->text, sizeof finding->text, "%s", text);
    finding->frame = log->frames;
}

static uint64_t stream_bit(const char *number) { return 1ULL << (strtoul(number, NULL, 10) % 64); }

/* "HH:MM:SS.ss", or 0 for "N/A". */
static double parse_duration(const char *text)
{
    double seconds = 0;
    for (char *end;; text = end + 1) {
        seconds = 60 * seconds + strtod(text, &end);
        if (*end != ':')
            return seconds;
    }
}

static void read_description(io_ffmpeg_log *log, const char *text)
{
    if (starts_with(text, "  Duration: "))
        log->seconds = parse_duration(after(text, ": "));
    log->tiled |= starts_with(text, "  Stream group #") && strstr(text, "Tile Grid");
    if (strcmp(text, "Stream mapping:") == 0) {
        log->phase = IO_FFMPEG_DECODING;
        *log->first_error = '\0';
    }
}

/* "n: 7 pts: 21000 pts_time:0.23 ... s:160x120 i:P iskey:0 ..." */
static void read_frame(io_ffmpeg_log *log, const char *text)
{
    const char *time = after(text, " pts:"), *size = after(text, " s:");
    if (!time || !size)
        return;
    char this_size[sizeof log->first_size];
    snprintf(this_size, sizeof this_size, "%.*s", (int)strspn(size, "0123456789x"), size);
    if (log->frames == 0)
        memcpy(log->first_size, this_size, sizeof this_size);
    if (strcmp(this_size, log->first_size) != 0)
        note(log, &log->resizing, this_size);

    double now = strtod(time, NULL), step = log->frames ? now - log->time : 0;
    bool gap = log->step > 0 && step > LEAST_GAP * log->step;
    /* Transport streams that were joined also have a corrupt packet, and a gap before a key. */
    bool packets_lost = (log->corrupt_streams & log->video_stream) && !strstr(text, " iskey:1");
    if (gap && (packets_lost || log->container_failed))
        note(log, &log->damage, "data is lost, and the time stamps jump");
    log->time = now;
    log->step = step;
    log->frames++;
}

static void read_error(io_ffmpeg_log *log, log_line line)
{
    if (!*log->first_error)
        snprintf(log->first_error, sizeof log->first_error, "%s", line.text);
    /* Probing may read all of a short file. Matroska alone then skips frames with just an error. */
    bool decoding = log->phase == IO_FFMPEG_DECODING;
    bool of_container = starts_with(line.source, decoding ? log->container : "matroska");
    /* The muxer, and no source at all, object to time stamps, which Y4M does not keep. */
    bool of_decoder = decoding && *line.source && !strstr(line.source, "yuv4mpegpipe");
    if (!(of_container || of_decoder) || holds_any(line.text, harmless, BM_COUNT(harmless)))
        return;
    log->container_failed |= of_container;
    log->decoder_failed |= !of_container;
    note(log, &log->doubt, line.text);
}

static void read_complaint(io_ffmpeg_log *log, log_line line)
{
    /* Some warnings start with the file's name, which may hold any words. */
    const char *text = line.text;
    if (starts_with(text, "file:") && strrchr(text, ':')[1] == ' ')
        text = strrchr(text, ':') + 2;
    const char *stream = after(text, "Packet corrupt (stream = ");
    if (stream)
        log->corrupt_streams |= stream_bit(stream);
    if (holds_any(text, cut_file, BM_COUNT(cut_file)))
        note(log, &log->cut, text);
    if (log->phase == IO_FFMPEG_DECODING && holds_any(text, bad_frame, BM_COUNT(bad_frame)) &&
        !holds_any(text, harmless, BM_COUNT(harmless)))
        note(log, &log->damage, text);
    if (line.error)
        read_error(log, line);
}

/* In a transport stream, a packet is corrupt where a counter jumps, as it also does at a join.
 * In other containers it is one that the end of the file cut short. */
static void judge_corrupt_packets(io_ffmpeg_log *log)
{
    if (log->corrupt_streams && strcmp(log->container, "mpegts") != 0)
        note(log, &log->cut, "a packet is cut short");
    if (log->corrupt_streams & log->video_stream)
        note(log, log->decoder_failed ? &log->damage : &log->doubt,
             "packets are lost, or recordings were joined");
}

static void read_line(io_ffmpeg_log *log, const char *text)
{
    log_line line = split_line(text);
    if (log->phase == IO_FFMPEG_PROBING && starts_with(line.text, "Input #0, ")) {
        const char *name = after(line.text, ", ");
        snprintf(log->container, sizeof log->container, "%.*s", (int)strcspn(name, ","), name);
        log->phase = IO_FFMPEG_DESCRIBING;
    } else if (log->phase == IO_FFMPEG_DESCRIBING && !(line.error && line.text != text)) {
        read_description(log, line.text);
    } else if (!log->video_stream && starts_with(line.text, "  Stream #0:")) {
        log->video_stream = stream_bit(after(line.text, ":"));
    } else if (*line.source || line.error || line.warning) {
        /* Threads print in pieces, so one line may hold both. */
        read_complaint(log, line);
        if (log->phase == IO_FFMPEG_DECODING && strstr(text, " pts_time:"))
            read_frame(log, text);
    }
    if (log->video_stream)
        judge_corrupt_packets(log);
}

/* Without colours, which AV_LOG_FORCE_COLOR turns on, and without the end of a long line. */
static void copy_line(const char *text, const char *end, char line[IO_FFMPEG_LINE_SIZE])
{
    int length = 0;
    for (bool in_colour = false; text < end && length < IO_FFMPEG_LINE_SIZE - 1; text++) {
        in_colour |= *text == '\033';
        if (!in_colour)
            line[length++] = *text;
        in_colour &= *text != 'm';
    }
    line[length] = '\0';
}

size_t io_read_ffmpeg_log(io_ffmpeg_log *log, const char *text, size_t size)
{
    size_t used = 0;
    for (const char *end; (end = memchr(text + used, '\n', size - used));) {
        char line[IO_FFMPEG_LINE_SIZE] = "";
        copy_line(text + used, end, line);
        read_line(log, line);
        used = (size_t)(end - text) + 1;
    }
    return used;
}
