/* What ffmpeg's log tells of the frames. Sound files make ffmpeg print errors too, of their audio,
 * their metadata or the way they were cut. So damage is a frame that the decoder patched up or
 * gave up on, a file that ends too soon, or a gap in time where the container lost data. A gap
 * alone is a variable frame rate. Any other error in decoding is only a doubt. */
#ifndef BM_IO_SEQUENCE_FFMPEG_LOG_H
#define BM_IO_SEQUENCE_FFMPEG_LOG_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Filters that log one short line for each frame. */
#define IO_FFMPEG_LOG_FRAMES "sidedata=delete,showinfo=checksum=0"

enum { IO_FFMPEG_LINE_SIZE = 400 };

/* The first sign of its kind. */
typedef struct io_ffmpeg_finding {
    char text[IO_FFMPEG_LINE_SIZE]; /* empty where there is none */
    int64_t frame;                  /* this one, or one soon after: the decoder runs ahead */
} io_ffmpeg_finding;

typedef enum io_ffmpeg_phase {
    IO_FFMPEG_PROBING,    /* tries the start of every stream */
    IO_FFMPEG_DESCRIBING, /* prints the input, with its name and its tags */
    IO_FFMPEG_DECODING    /* the one video stream */
} io_ffmpeg_phase;

/* Start from {0}. */
typedef struct io_ffmpeg_log {
    char first_error[IO_FFMPEG_LINE_SIZE]; /* the likely reason, should ffmpeg fail */
    io_ffmpeg_finding damage, doubt;
    io_ffmpeg_finding cut;      /* of the file's end, however early it is seen */
    io_ffmpeg_finding resizing; /* its text is the new size, and its frame is exact */
    int64_t frames;
    double seconds; /* the length that the container states, or 0 */
    bool tiled;     /* an image that is stored as a grid of streams */

    io_ffmpeg_phase phase;
    char container[32];
    char first_size[32];
    uint64_t corrupt_streams; /* a bit for each stream with a corrupt packet */
    uint64_t video_stream;    /* its bit */
    bool container_failed;    /* it skipped bytes that it could not parse */
    bool decoder_failed;
    double time, step; /* of the last frame, and from the one before, in the stream's units */
} io_ffmpeg_log;

/* Takes in the whole lines of `text`, and returns their size. */
size_t io_read_ffmpeg_log(io_ffmpeg_log *log, const char *text, size_t size);

#endif
