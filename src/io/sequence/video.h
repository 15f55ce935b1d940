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
    const char *path; /* these two are for ffmpeg */
    int threads;
    bool failed; /* reading has reported damage */
} io_video;

/* Takes `file` over. */
bool io_open_y4m_video(io_video *video, FILE *file, const char *name, io_error *error);

/* `threads` is 0 for ffmpeg's own choice. The name cannot pass for an option or a URL. */
bool io_open_ffmpeg_video(io_video *video, const char *path, int threads, io_error *error);

/* Passes over the frames before `index`, which must not go back. What ffmpeg lost or spoilt on the
 * way is a bad frame after the last. */
io_frame_outcome io_read_video_frame(io_video *video, int64_t index, io_colour colour,
                                     io_image *image, io_error *error);

/* Of the frames read so far: whether they changed size, and whether they may be damaged, where no
 * bad frame has said so. Each leaves its words in `warning`. */
bool io_video_was_resized(const io_video *video, io_error *warning);
bool io_video_is_in_doubt(const io_video *video, io_error *warning);

/* Whether the video can be read twice, as counting needs. */
bool io_can_count_frames(const io_video *video);

/* Before any frame is read. Damage counts as a last frame, so that reading it reports it. Quick
 * for Y4M; any other video is decoded once. */
bool io_count_frames(io_video *video, int64_t *count, io_error *error);

/* From what the container states; 0 where it does not. */
int64_t io_estimate_frames(const io_video *video);

void io_close_video(io_video *video);

#endif
