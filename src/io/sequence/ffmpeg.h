/* An installed ffmpeg as a child process that turns a video file into Y4M. No shell is involved,
 * and a file's name cannot pass for an option or a URL. */
#ifndef BM_IO_SEQUENCE_FFMPEG_H
#define BM_IO_SEQUENCE_FFMPEG_H

#include <stdio.h>
#include <sys/types.h>

#include "io/error.h"

typedef struct io_ffmpeg {
    const char *path;
    pid_t process; /* 0 when none runs */
    FILE *output;
    FILE *log;
} io_ffmpeg;

/* On success, `output` is about to give a Y4M header. `threads` is 0 for ffmpeg's own choice. */
bool io_start_ffmpeg(io_ffmpeg *ffmpeg, const char *path, int threads, io_error *error);

/* For when the output has ended. Fails if ffmpeg did, or if it met damage on the way. */
bool io_finish_ffmpeg(io_ffmpeg *ffmpeg, io_error *error);

/* Ends the process, if one runs, and frees the rest. */
void io_stop_ffmpeg(io_ffmpeg *ffmpeg);

/* The length that the container states, or 0. */
double io_ffmpeg_seconds(const char *path);

#endif
