#include "io/sequence/ffmpeg.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

/* POSIX leaves this to the program. NOLINTNEXTLINE(readability-redundant-declaration) */
extern char **environ;

enum { PIPE_SIZE = 1 << 20 };

/* How posix_spawn may tell that the program did not start. */
enum { NOT_STARTED = 127 };

/* Held while a new descriptor lacks FD_CLOEXEC, and while a child starts. A pipe that another
 * thread's child inherited would not end until that child did. */
static pthread_mutex_t spawning = PTHREAD_MUTEX_INITIALIZER;

static FILE *open_nameless_file(void)
{
#ifdef MFD_CLOEXEC
    int descriptor = memfd_create("ffmpeg", MFD_CLOEXEC);
    if (descriptor >= 0)
        return fdopen(descriptor, "w+");
#endif
    pthread_mutex_lock(&spawning);
    FILE *file = tmpfile();
    if (file)
        fcntl(fileno(file), F_SETFD, FD_CLOEXEC);
    pthread_mutex_unlock(&spawning);
    return file;
}

static int last_failure(void) { return errno ? errno : EIO; }

/* These return 0 or an errno. */
static int spawn_onto(io_ffmpeg *ffmpeg, const char *const *arguments, FILE *input, int output)
{
    posix_spawn_file_actions_t actions;
    int failure = posix_spawn_file_actions_init(&actions);
    if (failure)
        return failure;
    failure = posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
    if (!failure)
        failure =
            posix_spawn_file_actions_adddup2(&actions, fileno(ffmpeg->log_file), STDERR_FILENO);
    if (!failure && input)
        failure = posix_spawn_file_actions_adddup2(&actions, fileno(input), STDIN_FILENO);
    if (!failure)
        failure = posix_spawnp(&ffmpeg->process, arguments[0], &actions, NULL,
                               (char *const *)arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    if (failure)
        ffmpeg->process = 0;
    return failure;
}

static int spawn_onto_pipe(io_ffmpeg *ffmpeg, const char *const *arguments, FILE *input)
{
    int ends[2];
    if (pipe(ends) != 0)
        return last_failure();
    fcntl(ends[0], F_SETFD, FD_CLOEXEC);
    fcntl(ends[1], F_SETFD, FD_CLOEXEC);
#ifdef F_SETPIPE_SZ
    fcntl(ends[0], F_SETPIPE_SZ, PIPE_SIZE); /* lets the decoder run ahead */
#endif
    ffmpeg->output = fdopen(ends[0], "rb");
    int failure = ffmpeg->output ? spawn_onto(ffmpeg, arguments, input, ends[1]) : ENOMEM;
    if (!ffmpeg->output)
        close(ends[0]);
    close(ends[1]);
    return failure;
}

static int spawn(io_ffmpeg *ffmpeg, const char *const *arguments, FILE *input)
{
    ffmpeg->log_file = open_nameless_file();
    if (!ffmpeg->log_file)
        return last_failure();
    pthread_mutex_lock(&spawning);
    int failure = spawn_onto_pipe(ffmpeg, arguments, input);
    pthread_mutex_unlock(&spawning);
    return failure;
}

static int spawn_with_input(io_ffmpeg *ffmpeg, const char *const *arguments, const io_input *input)
{
    FILE *copy = open_nameless_file();
    if (!copy)
        return last_failure();
    bool written = fwrite(input->bytes, 1, input->size, copy) == input->size && fflush(copy) == 0 &&
                   lseek(fileno(copy), 0, SEEK_SET) == 0;
    int failure = written ? spawn(ffmpeg, arguments, copy) : last_failure();
    fclose(copy);
    return failure;
}

int io_start_ffmpeg(io_ffmpeg *ffmpeg, const char *const *arguments, const io_input *input)
{
    *ffmpeg = (io_ffmpeg){0};
    int failure =
        input ? spawn_with_input(ffmpeg, arguments, input) : spawn(ffmpeg, arguments, NULL);
    if (failure || io_ffmpeg_has_output(ffmpeg))
        return failure;
    return io_finish_ffmpeg(ffmpeg) == NOT_STARTED && !*ffmpeg->log.first_error ? ENOENT : 0;
}

bool io_ffmpeg_has_output(const io_ffmpeg *ffmpeg)
{
    return ffmpeg->output && ungetc(getc(ffmpeg->output), ffmpeg->output) != EOF;
}

void io_follow_ffmpeg(io_ffmpeg *ffmpeg)
{
    if (!ffmpeg->log_file)
        return;
    /* By pread, as the child shares the file's position. */
    int descriptor = fileno(ffmpeg->log_file);
    char text[1 << 14];
    for (size_t used = 1; used > 0; ffmpeg->log_offset += (off_t)used) {
        ssize_t size = pread(descriptor, text, sizeof text, ffmpeg->log_offset);
        used = size > 0 ? io_read_ffmpeg_log(&ffmpeg->log, text, (size_t)size) : 0;
        if (used == 0 && size == sizeof text) /* a line too long to be of use */
            used = sizeof text;
    }
#ifdef FALLOC_FL_PUNCH_HOLE
    /* A line for each frame would add up to much memory in a long video. */
    fallocate(descriptor, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, 0, ffmpeg->log_offset);
#endif
}

int io_finish_ffmpeg(io_ffmpeg *ffmpeg)
{
    int status = 0;
    while (ffmpeg->process && waitpid(ffmpeg->process, &status, 0) < 0 && errno == EINTR)
        continue;
    ffmpeg->process = 0;
    io_follow_ffmpeg(ffmpeg);
    return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

void io_stop_ffmpeg(io_ffmpeg *ffmpeg)
{
    if (ffmpeg->process)
        kill(ffmpeg->process, SIGKILL);
    io_finish_ffmpeg(ffmpeg);
    if (ffmpeg->output)
        fclose(ffmpeg->output);
    if (ffmpeg->log_file)
        fclose(ffmpeg->log_file);
    ffmpeg->output = ffmpeg->log_file = NULL;
}
