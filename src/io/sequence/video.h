/* Frames that come one after another: from Y4M, or from any other video through ffmpeg. */
#ifndef BM_IO_SEQUENCE_VIDEO_H
#define BM_IO_SEQUENCE_VIDEO_H

#include "io/sequence/ffmpeg.h"
#include "io/sequence/y4m.h"

/* Start from {0}. Whatever the outcome of opening it, it must be closed. */
typedef struct io_video {
    io_y4m_reader y4m;
    FILE *file;       /* Y4M that is read directly */
    io_ffmpeg ffmpeg; /* otherwise */
    int threads;
} io_video;

/* Takes `file` over. */
bool io_open_y4m_video(io_video *video, FILE *file, const char *name, io_error *error);

bool io_open_ffmpeg_video(io_video *video, const char *path, int threads, io_error *error);

/* Passes over the frames before `index`, which must not go back. */
io_frame_outcome io_read_video_frame(io_video *video, int64_t index, io_colour colour,
                                     io_image *image, io_error *error);

/* Whether the video can be read twice, as counting needs. */
bool io_can_count_frames(const io_video *video);

/* Before any frame is read. Damage counts as a last frame, so that reading it reports it. Quick
 * for Y4M; any other video is decoded once. */
bool io_count_frames(io_video *video, int64_t *count, io_error *error);

/* From what the container states; 0 where it does not. */
int64_t io_estimate_frames(const io_video *video);

void io_close_video(io_video *video);

#endif
