#include "io/sequence/ffmpeg.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "io/sequence/text.h"

enum { LINE_SIZE = 400, PIPE_SIZE = 1 << 20 };

/* ffmpeg takes the nearest, which leaves the luma as it is. Deep formats are 4:4:4 because some
 * versions write deep subsampled chroma of odd width short. */
static const char format_filter[] =
    "format=yuv420p|yuvj420p|yuv422p|yuvj422p|yuv444p|yuvj444p|gray|gray10le|gray12le|gray16le|"
    "yuv444p10le|yuv444p12le|yuv444p16le";

static FILE *open_log(void)
{
#ifdef MFD_CLOEXEC
    int descriptor = memfd_create("ffmpeg-log", MFD_CLOEXEC);
    if (descriptor >= 0)
        return fdopen(descriptor, "w+");
#endif
    return tmpfile();
}

/* These return 0 or an errno. */
static int spawn_onto(io_ffmpeg *ffmpeg, const char *const *arguments, int output)
{
    posix_spawn_file_actions_t actions;
    int failure = posix_spawn_file_actions_init(&actions);
    if (failure)
        return failure;
    failure = posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
    if (!failure)
        failure = posix_spawn_file_actions_adddup2(&actions, fileno(ffmpeg->log), STDERR_FILENO);
    if (!failure)
        failure = posix_spawnp(&ffmpeg->process, arguments[0], &actions, NULL,
                               (char *const *)arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    if (failure)
        ffmpeg->process = 0;
    return failure;
}

static int spawn(io_ffmpeg *ffmpeg, const char *const *arguments)
{
    int ends[2];
    ffmpeg->log = open_log();
    if (!ffmpeg->log || pipe2(ends, O_CLOEXEC) != 0)
        return errno ? errno : EIO;
#ifdef F_SETPIPE_SZ
    fcntl(ends[0], F_SETPIPE_SZ, PIPE_SIZE); /* lets the decoder run ahead */
#endif
    ffmpeg->output = fdopen(ends[0], "rb");
    int failure = ffmpeg->output ? spawn_onto(ffmpeg, arguments, ends[1]) : ENOMEM;
    if (!ffmpeg->output)
        close(ends[0]);
    close(ends[1]);
    return failure;
}

static int spawn_decoder(io_ffmpeg *ffmpeg, int threads, const char *timing_option)
{
    char thread_count[16];
    snprintf(thread_count, sizeof thread_count, "%d", threads);
    io_text url = {0};
    io_append_format(&url, "file:%s", ffmpeg->path);
    /* clang-format off */
    const char *arguments[] = {
        "ffmpeg", "-nostdin", "-v", "error", "-threads", thread_count,
        "-protocol_whitelist", "file", "-i", url.bytes,
        "-map", "0:V:0",               /* the first video that is not a cover picture */
        timing_option, "passthrough",  /* no frame is dropped or repeated */
        "-vf", format_filter, "-strict", "-1", "-f", "yuv4mpegpipe", "pipe:1", NULL};
    /* clang-format on */
    int failure = url.failed ? ENOMEM : spawn(ffmpeg, arguments);
    io_free_text(&url);
    return failure;
}

/* How posix_spawn may tell that the program did not start. */
enum { NOT_STARTED = 127 };

/* Returns its exit status, or -1 after a signal. */
static int wait_for(io_ffmpeg *ffmpeg)
{
    int status = 0;
    while (ffmpeg->process && waitpid(ffmpeg->process, &status, 0) < 0 && errno == EINTR)
        continue;
    ffmpeg->process = 0;
    return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

/* The first logged line that holds `wanted`, from there on; NULL where none does. */
static const char *find_in_log(const io_ffmpeg *ffmpeg, const char *wanted, char line[LINE_SIZE])
{
    if (!ffmpeg->log || fseek(ffmpeg->log, 0, SEEK_SET) != 0)
        return NULL;
    while (fgets(line, LINE_SIZE, ffmpeg->log)) {
        line[strcspn(line, "\r\n")] = '\0';
        if (*line && strstr(line, wanted))
            return strstr(line, wanted);
    }
    return NULL;
}

/* The first logged line, without its "[demuxer @ address] ". */
static const char *complaint(const io_ffmpeg *ffmpeg, char line[LINE_SIZE])
{
    const char *text = find_in_log(ffmpeg, "", line);
    const char *after_source = text && *text == '[' ? strstr(text, "] ") : NULL;
    return after_source ? after_source + 2 : text;
}

static bool has_output(const io_ffmpeg *ffmpeg)
{
    return ffmpeg->output && ungetc(getc(ffmpeg->output), ffmpeg->output) != EOF;
}

bool io_start_ffmpeg(io_ffmpeg *ffmpeg, const char *path, int threads, io_error *error)
{
    char line[LINE_SIZE];
    *ffmpeg = (io_ffmpeg){.path = path};
    int failure = spawn_decoder(ffmpeg, threads, "-fps_mode");
    int status = failure || has_output(ffmpeg) ? 0 : wait_for(ffmpeg);
    if (status == NOT_STARTED && !complaint(ffmpeg, line)) {
        failure = ENOENT;
    } else if (status != 0 && find_in_log(ffmpeg, "fps_mode", line)) {
        io_stop_ffmpeg(ffmpeg);
        failure = spawn_decoder(ffmpeg, threads, "-vsync"); /* its name before FFmpeg 5.1 */
    }
    if (failure == ENOENT)
        return io_fail(error, path,
                       "not an image or Y4M, and other video needs ffmpeg, which is not on the "
                       "PATH; install it, or convert the file to Y4M");
    if (failure)
        return io_fail_system(error, path, "start ffmpeg", failure);
    if (has_output(ffmpeg))
        return true;
    wait_for(ffmpeg);
    const char *reason = complaint(ffmpeg, line);
    return io_fail(error, path, "not an image, and ffmpeg cannot decode it as a video: %s",
                   reason ? reason : "it gave no frames");
}

bool io_finish_ffmpeg(io_ffmpeg *ffmpeg, io_error *error)
{
    char line[LINE_SIZE];
    bool ended_well = wait_for(ffmpeg) == 0;
    const char *reason = complaint(ffmpeg, line);
    if (!ended_well)
        return io_fail(error, ffmpeg->path, "ffmpeg failed before the end of the video: %s",
                       reason ? reason : "it gave no reason");
    return !reason || io_fail(error, ffmpeg->path,
                              "ffmpeg found the video damaged, so frames may be wrong or "
                              "missing: %s",
                              reason);
}

void io_stop_ffmpeg(io_ffmpeg *ffmpeg)
{
    if (ffmpeg->process)
        kill(ffmpeg->process, SIGKILL);
    wait_for(ffmpeg);
    if (ffmpeg->output)
        fclose(ffmpeg->output);
    if (ffmpeg->log)
        fclose(ffmpeg->log);
    *ffmpeg = (io_ffmpeg){.path = ffmpeg->path};
}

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

double io_ffmpeg_seconds(const char *path)
{
    static const char label[] = "  Duration: ";
    io_ffmpeg ffmpeg = {.path = path};
    io_text url = {0};
    io_append_format(&url, "file:%s", path);
    /* Given no output, ffmpeg describes its input and ends. */
    const char *arguments[] = {"ffmpeg",  "-nostdin", "-protocol_whitelist", "file", "-i",
                               url.bytes, NULL};
    if (!url.failed && spawn(&ffmpeg, arguments) == 0)
        wait_for(&ffmpeg);
    char line[LINE_SIZE];
    const char *found = find_in_log(&ffmpeg, label, line);
    io_stop_ffmpeg(&ffmpeg);
    io_free_text(&url);
    return found ? parse_duration(found + strlen(label)) : 0;
}
