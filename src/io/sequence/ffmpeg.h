/* An installed ffmpeg as a child process, whose output comes through a pipe and whose log goes to
 * a file without a name. No shell is involved. Several threads may each run their own. */
#ifndef BM_IO_SEQUENCE_FFMPEG_H
#define BM_IO_SEQUENCE_FFMPEG_H

#include <stdio.h>
#include <sys/types.h>

#include "io/input.h"
#include "io/sequence/ffmpeg_log.h"

/* Start from {0}. Whatever the outcome of starting it, it must be stopped. */
typedef struct io_ffmpeg {
    pid_t process; /* 0 when none runs */
    FILE *output;
    FILE *log_file;
    off_t log_offset;  /* of the first line that `log` has not seen */
    io_ffmpeg_log log; /* outlasts the process */
} io_ffmpeg;

/* How the arguments start: a log that io_ffmpeg_log can read, and no input but files. */
#define IO_FFMPEG_COMMAND                                                                          \
    "ffmpeg", "-nostdin", "-hide_banner", "-nostats", "-v", "repeat+level+info",                   \
        "-protocol_whitelist", "file"

/* `arguments` end with NULL. `input`, unless NULL, becomes a seekable standard input. Waits for
 * the first output or, where none comes, for the end. Returns 0 or an errno, which is ENOENT
 * where there is no ffmpeg. */
int io_start_ffmpeg(io_ffmpeg *ffmpeg, const char *const *arguments, const io_input *input);

bool io_ffmpeg_has_output(const io_ffmpeg *ffmpeg);

/* Brings `log` up to date. A frame's line is there before the frame is in the output. */
void io_follow_ffmpeg(io_ffmpeg *ffmpeg);

/* For when the output has ended. Returns the exit status, or -1 after a signal. */
int io_finish_ffmpeg(io_ffmpeg *ffmpeg);

/* Ends the process, if one runs, and frees the rest. */
void io_stop_ffmpeg(io_ffmpeg *ffmpeg);

#endif
