#include "io/sequence/video.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>

/* ffmpeg takes the nearest format, which leaves the luma as it is. Deep formats are 4:4:4 because
 * some versions write deep subsampled chroma of odd width short. */
static const char filters[] = IO_FFMPEG_LOG_FRAMES
    ",format=yuv420p|yuvj420p|yuv422p|yuvj422p|yuv444p|yuvj444p|gray|gray10le|gray12le|gray16le|"
    "yuv444p10le|yuv444p12le|yuv444p16le";

bool io_open_y4m_video(io_video *video, FILE *file, const char *name, io_error *error)
{
    video->file = file;
    return io_open_y4m(&video->y4m, file, name, error);
}

/* Returns 0 or an errno. */
static int start_decoder(io_video *video, const char *timing_option)
{
    char thread_count[16];
    snprintf(thread_count, sizeof thread_count, "%d", video->threads);
    io_text url = {0};
    io_append_format(&url, "file:%s", video->path);
    /* clang-format off */
    const char *arguments[] = {
        IO_FFMPEG_COMMAND, "-threads", thread_count, "-i", url.bytes,
        "-map", "0:V:0",               /* the first video that is not a cover picture */
        "-map_metadata", "-1", "-map_chapters", "-1", /* keeps their text out of the log */
        timing_option, "passthrough",  /* no frame is dropped or repeated */
        "-vf", filters, "-strict", "-1", "-f", "yuv4mpegpipe", "pipe:1", NULL};
    /* clang-format on */
    int failure = url.failed ? ENOMEM : io_start_ffmpeg(&video->ffmpeg, arguments, NULL);
    io_free_text(&url);
    return failure;
}

bool io_open_ffmpeg_video(io_video *video, const char *path, int threads, io_error *error)
{
    *video = (io_video){.path = path, .threads = threads};
    const char *reason = video->ffmpeg.log.first_error;
    int failure = start_decoder(video, "-fps_mode");
    if (strstr(reason, "fps_mode")) {
        io_stop_ffmpeg(&video->ffmpeg);
        failure = start_decoder(video, "-vsync"); /* its name before FFmpeg 5.1 */
    }
    if (failure == ENOENT)
        return io_fail(error, path,
                       "not an image or Y4M, and other video needs ffmpeg, which is not on the "
                       "PATH; install it, or convert the file to Y4M");
    if (failure)
        return io_fail_system(error, path, "start ffmpeg", failure);
    if (!io_ffmpeg_has_output(&video->ffmpeg))
        return io_fail(error, path, "not an image, and ffmpeg cannot decode it as a video: %s",
                       *reason ? reason : "it gave no frames");
    io_follow_ffmpeg(&video->ffmpeg);
    return io_open_y4m(&video->y4m, video->ffmpeg.output, path, error);
}

static bool fail_damaged(const io_video *video, io_error *error)
{
    const io_ffmpeg_finding *damage = &video->ffmpeg.log.damage;
    return io_fail(error, video->path,
                   "ffmpeg found the video damaged, so frames may be wrong or missing from frame "
                   "%" PRId64 " on: %s",
                   damage->frame, damage->text);
}

static bool finish_decoder(io_video *video, io_error *error)
{
    const io_ffmpeg_log *log = &video->ffmpeg.log;
    if (io_finish_ffmpeg(&video->ffmpeg) != 0)
        return io_fail(error, video->path, "ffmpeg failed before the end of the video: %s",
                       *log->first_error ? log->first_error : "it gave no reason");
    if (*log->cut.text && !*log->damage.text)
        return io_fail(error, video->path,
                       "ffmpeg found the video damaged at its end, so it may be truncated: %s",
                       log->cut.text);
    return !*log->damage.text || fail_damaged(video, error);
}

io_frame_outcome io_read_video_frame(io_video *video, int64_t index, io_colour colour,
                                     io_image *image, io_error *error)
{
    io_frame_outcome outcome = IO_GOT_FRAME;
    while (outcome == IO_GOT_FRAME && video->y4m.next <= index) {
        outcome =
            io_read_y4m_frame(&video->y4m, colour, video->y4m.next == index ? image : NULL, error);
        io_follow_ffmpeg(&video->ffmpeg);
    }
    bool ffmpeg_ended = outcome != IO_GOT_FRAME && !video->file && feof(video->ffmpeg.output);
    if (ffmpeg_ended && !finish_decoder(video, error))
        outcome = IO_BAD_FRAME;
    video->failed |= outcome == IO_BAD_FRAME;
    return outcome;
}

static bool was_reached(const io_video *video, const io_ffmpeg_finding *finding)
{
    return *finding->text && finding->frame < video->y4m.next;
}

bool io_video_was_resized(const io_video *video, io_error *warning)
{
    const io_ffmpeg_log *log = &video->ffmpeg.log;
    if (!was_reached(video, &log->resizing))
        return false;
    io_set_error(warning, video->path,
                 "the size changes to %s at frame %" PRId64 "; every frame is scaled to %s, and "
                 "the results are in those pixels; cut the video there to keep its own",
                 log->resizing.text, log->resizing.frame, log->first_size);
    return true;
}

bool io_video_is_in_doubt(const io_video *video, io_error *warning)
{
    const io_ffmpeg_log *log = &video->ffmpeg.log;
    if (video->failed)
        return false;
    if (was_reached(video, &log->damage)) /* reading stopped before the end */
        return !fail_damaged(video, warning);
    /* Another size explains a corrupt packet: recordings were joined. */
    bool joined = *log->resizing.text && !log->decoder_failed;
    if (joined || !was_reached(video, &log->doubt))
        return false;
    io_set_error(warning, video->path,
                 "ffmpeg marks no frame as damaged, but some may be, so look at them: %s",
                 log->doubt.text);
    return true;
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
        video->failed = false;
        return fseeko(video->file, start, SEEK_SET) == 0 ||
               io_fail_system(error, video->y4m.name, "read", errno);
    }
    io_close_video(video);
    return io_open_ffmpeg_video(video, video->path, video->threads, error);
}

int64_t io_estimate_frames(const io_video *video)
{
    const io_video_style *style = &video->y4m.header.style;
    double seconds = video->ffmpeg.log.seconds;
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
