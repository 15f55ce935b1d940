/* Whatever may stand where an image goes: an image, a directory, a pattern or a video. */
#ifndef BM_IO_SEQUENCE_SEQUENCE_H
#define BM_IO_SEQUENCE_SEQUENCE_H

#include "io/sequence/paths.h"
#include "io/sequence/video.h"

typedef enum io_sequence_kind {
    IO_NO_SEQUENCE,
    IO_STILL,
    IO_FILES,
    IO_PATTERN,
    IO_VIDEO
} io_sequence_kind;

/* Start from {0}. Whatever the outcome of opening it, it must be closed. */
typedef struct io_sequence {
    io_sequence_kind kind;
    const char *name; /* for messages */
    int64_t count;    /* -1 for a video that has not been counted */
    io_paths paths;   /* a file per frame; for a video, its own */
    io_text piped;    /* a still that came through a pipe */
    io_video video;
} io_sequence;

typedef struct io_sequence_options {
    bool expect_video; /* so a GIF or MJPEG file is not taken for a still */
    int threads;       /* for ffmpeg; 0 leaves it the choice */
} io_sequence_options;

/* "-" is standard input. `path` must outlive the sequence. */
bool io_open_sequence(io_sequence *sequence, const char *path, io_sequence_options options,
                      io_error *error);

/* Takes the paths over. */
void io_sequence_of_files(io_sequence *sequence, const char *name, io_paths *paths);

/* The file that holds a frame. A still stands for every frame. */
const char *io_frame_path(const io_sequence *sequence, int64_t index);

/* The number in a pattern, else the index. */
int64_t io_frame_number(const io_sequence *sequence, int64_t index);

/* Not for a video. Any number of threads may call this at once. */
bool io_read_frame_file(const io_sequence *sequence, int64_t index, io_colour colour,
                        io_image *image, io_error *error);

void io_close_sequence(io_sequence *sequence);

#endif
