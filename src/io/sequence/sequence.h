/* Whatever may stand where an image goes: an image, a directory, a pattern, pages or a video. */
#ifndef BM_IO_SEQUENCE_SEQUENCE_H
#define BM_IO_SEQUENCE_SEQUENCE_H

#include "io/pages.h"
#include "io/photo.h"
#include "io/sequence/paths.h"
#include "io/sequence/video.h"

typedef enum io_sequence_kind {
    IO_NO_SEQUENCE,
    IO_STILL,
    IO_FILES,
    IO_PATTERN,
    IO_PAGES, /* see pages.h */
    IO_VIDEO
} io_sequence_kind;

/* Start from {0}. Whatever the outcome of opening it, it must be closed. */
typedef struct io_sequence {
    io_sequence_kind kind;
    const char *name; /* for messages */
    int64_t count;    /* -1 for a video that has not been counted */
    io_paths paths;   /* a file per frame; for pages or a video, their own */
    io_text piped;    /* a still that came through a pipe */
    io_input mapped;  /* a still's file that may have pages */
    io_pages pages;   /* of either; for IO_STILL, the first two */
    bool of_photos;   /* each file is to be read as a 3D photo */
    io_video video;
    io_error warning; /* from opening it; empty if there is none */
} io_sequence;

typedef struct io_sequence_options {
    bool expect_video; /* so a GIF or MJPEG file is not taken for a still */
    int threads;       /* for ffmpeg; 0 leaves it the choice */
    bool with_3d;      /* a directory's .mpo and .jps files count beside its JPEGs */
} io_sequence_options;

/* "-" is standard input. `path` must outlive the sequence. */
bool io_open_sequence(io_sequence *sequence, const char *path, io_sequence_options options,
                      io_error *error);

/* Whether this is a still that is only the first of its file's pages. */
static inline bool io_has_more_pages(const io_sequence *sequence)
{
    return sequence->kind == IO_STILL && sequence->pages.count > 1;
}

/* Makes such a still the sequence of all its pages. */
bool io_open_pages(io_sequence *sequence, io_error *error);

/* Whether one file holds all the frames, so that only their numbers tell them apart. */
static inline bool io_frames_share_file(const io_sequence *sequence)
{
    return sequence->kind == IO_PAGES || sequence->kind == IO_VIDEO;
}

/* Takes the paths over. */
void io_sequence_of_files(io_sequence *sequence, const char *name, io_paths *paths);

/* The file that holds a frame. A still stands for every frame. */
const char *io_frame_path(const io_sequence *sequence, int64_t index);

/* The number in a pattern, else the index. */
int64_t io_frame_number(const io_sequence *sequence, int64_t index);

/* Not for a video. Any number of threads may call this at once. */
bool io_read_frame_file(const io_sequence *sequence, int64_t index, io_colour colour,
                        io_image *image, io_error *error);

/* The same for a 3D photo. */
bool io_read_frame_photo(const io_sequence *sequence, int64_t index, io_colour colour,
                         io_image *first, io_photo *photo, io_error *error);

/* Not for a video. A file that cannot be read may be one, so that reading it reports why. */
bool io_may_be_photo(const io_sequence *sequence, int64_t index);

void io_close_sequence(io_sequence *sequence);

#endif
