#include "io/sequence/video.h"

#include <errno.h>
#include <math.h>

bool io_open_y4m_video(io_video *video, FILE *file, const char *name, io_error *error)
{
    video->file = file;
    return io_open_y4m(&video->y4m, file, name, error);
}

bool io_open_ffmpeg_video(io_video *video, const char *path, int threads, io_error *error)
{
    video->threads = threads;
    return io_start_ffmpeg(&video->ffmpeg, path, threads, error) &&
           io_open_y4m(&video->y4m, video->ffmpeg.output, path, error);
}

io_frame_outcome io_read_video_frame(io_video *video, int64_t index, io_colour colour,
                                     io_image *image, io_error *error)
{
    io_frame_outcome outcome = IO_GOT_FRAME;
    while (outcome == IO_GOT_FRAME && video->y4m.next <= index)
        outcome =
            io_read_y4m_frame(&video->y4m, colour, video->y4m.next == index ? image : NULL, error);
    bool ffmpeg_ended = outcome != IO_GOT_FRAME && !video->file && feof(video->ffmpeg.output);
    return ffmpeg_ended && !io_finish_ffmpeg(&video->ffmpeg, error) ? IO_BAD_FRAME : outcome;
}

bool io_can_count_frames(const io_video *video)
{
    return !video->file || video->y4m.file_size >= 0;
}

bool io_count_frames(io_video *video, int64_t *count, io_error *error)
{
    off_t start = video->file ? ftello(video->file) : 0;
    io_frame_outcome last = io_read_video_frame(video, INT64_MAX, IO_LUMA_ONLY, NULL, error);
    *count = video->y4m.next + (last == IO_BAD_FRAME);
    if (video->file) {
        video->y4m.next = 0;
        return fseeko(video->file, start, SEEK_SET) == 0 ||
               io_fail_system(error, video->y4m.name, "read", errno);
    }
    io_close_video(video);
    return io_open_ffmpeg_video(video, video->ffmpeg.path, video->threads, error);
}

int64_t io_estimate_frames(const io_video *video)
{
    const io_video_style *style = &video->y4m.header.style;
    double seconds = video->file ? 0 : io_ffmpeg_seconds(video->ffmpeg.path);
    return llround(fmin(fmax(seconds * style->frames / style->seconds, 0), 1e15));
}

void io_close_video(io_video *video)
{
    io_close_y4m(&video->y4m);
    io_stop_ffmpeg(&video->ffmpeg);
    if (video->file && video->file != stdin)
        fclose(video->file);
    video->file = NULL;
}
