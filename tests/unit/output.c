/* Safe output files, each case in an empty folder of its own. */
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/arithmetic.h"
#include "check.h"
#include "io/output.h"
#include "io/temporary.h"

static io_error error;

static io_output *stage(const char *path, const char *text, io_error *failure)
{
    io_output *output = io_open_output(path, failure);
    if (output)
        io_write(output, text, strlen(text), failure);
    return output;
}

static bool save(const char *path, const char *text)
{
    io_output *output = stage(path, text, &error);
    return output && io_commit_outputs(&output, 1, &error);
}

static bool gives(int descriptor, const char *text)
{
    char found[64] = "";
    return read(descriptor, found, sizeof found - 1) > 0 && strcmp(found, text) == 0;
}

static bool holds(const char *path, const char *text)
{
    int descriptor = open(path, O_RDONLY);
    bool same = gives(descriptor, text);
    return close(descriptor) == 0 && same;
}

/* Hidden ones too. */
static int count_files(void)
{
    DIR *folder = opendir(".");
    if (!folder)
        return -1;
    int count = -2;
    while (readdir(folder))
        count++;
    closedir(folder);
    return count;
}

static mode_t mode_of(const char *path)
{
    struct stat status;
    return lstat(path, &status) == 0 ? status.st_mode : 0;
}

static void nothing_shows_before_the_commit(void)
{
    CHECK(save("a", "old"), "%s", error.text);
    io_output *outputs[] = {stage("a", "new", &error), NULL, stage("b", "other", &error)};
    CHECK(io_flush_output(outputs[0], &error) && holds("a", "old") && !mode_of("b"), "staged");
    CHECK(io_commit_outputs(outputs, 3, &error) && !outputs[0] && !outputs[2], "%s", error.text);
    io_discard_output(stage("a", "dropped", &error));
    CHECK(holds("a", "new") && holds("b", "other") && count_files() == 2, "committed");
}

static int syncs, sync_failure;
static bool synced_in_time;

/* Takes the place of the C library's. */
/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name) */
int fsync(int descriptor)
{
    struct stat status;
    syncs++;
    synced_in_time = fstat(descriptor, &status) == 0 && status.st_size == 5 && holds("a", "old");
    errno = sync_failure;
    return sync_failure ? -1 : 0;
}

static void a_file_is_on_the_disk_before_it_replaces_another(void)
{
    syncs = 0;
    CHECK(save("a", "old") && syncs == 0, "a new file does not wait for the disk");
    CHECK(save("a", "newer") && syncs == 1 && synced_in_time, "%d", syncs);
    sync_failure = EIO;
    CHECK(!save("a", "lost") && error.number == EIO && holds("a", "newer"), "a failure");
    sync_failure = EINVAL;
    CHECK(save("a", "last") && holds("a", "last") && count_files() == 1, "%s", error.text);
    sync_failure = 0;
}

static void the_commit_syncs_only_what_is_new(void)
{
    for (int late_bytes = 0; late_bytes < 2; late_bytes++) {
        CHECK(save("a", "old"), "%s", error.text);
        syncs = 0;
        io_output *output = io_open_output("a", &error);
        CHECK(output && io_write(output, "new", 3, &error) && io_sync_output(output, &error) &&
                  io_write(output, "!", (size_t)late_bytes, &error) &&
                  io_commit_outputs(&output, 1, &error),
              "%s", error.text);
        CHECK(syncs == 1 + late_bytes, "%d syncs with %d late bytes", syncs, late_bytes);
    }
}

static void a_dry_output_writes_nothing(void)
{
    io_output *output = io_open_dry_output("x/a", &error);
    CHECK(output && io_write(output, "1", 1, &error) && io_commit_outputs(&output, 1, &error), "%s",
          error.text);
    CHECK(count_files() == 0, "%d files", count_files());
}

/* A limit on the size of files stands for a full disk. */
static void one_failure_leaves_all_the_old_files(void)
{
    struct rlimit saved;
    CHECK(save("a", "old") && save("b", "old") && getrlimit(RLIMIT_FSIZE, &saved) == 0, "set-up");
    io_output *outputs[] = {stage("a", "new", &error), stage("b", "far too long", &error)};
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){8, saved.rlim_max});
    bool committed = io_commit_outputs(outputs, 2, &error);
    setrlimit(RLIMIT_FSIZE, &saved);
    CHECK(!committed && error.number == EFBIG && strstr(error.text, "b: cannot write"), "message");
    CHECK(holds("a", "old") && holds("b", "old") && count_files() == 2, "files");
}

static void permissions_come_from_the_umask_or_the_old_file(void)
{
    mode_t saved = umask(027);
    CHECK(save("a", "1") && (mode_of("a") & 0777) == 0640, "%o", (unsigned)mode_of("a"));
    CHECK(chmod("a", 0604) == 0 && save("a", "2") && (mode_of("a") & 0777) == 0604, "kept");
    if (chmod("a", 0444) == 0 && access("a", W_OK) != 0)
        CHECK(!save("a", "3") && error.number == EACCES && holds("a", "2"), "read-only");
    umask(saved);
}

static void folders_are_made_and_links_followed(void)
{
    CHECK(save("x//y/a", "1") && holds("x/y/a", "1"), "%s", error.text);
    CHECK(symlink("y/b", "x/link") == 0 && save("x/link", "2") && save("x/link", "3"), "link");
    CHECK(S_ISLNK(mode_of("x/link")) && holds("x/y/b", "3"), "the link stays");
    CHECK(symlink("loop", "loop") == 0 && !save("loop", "") && error.number == ELOOP, "loop");
    CHECK(!save("x", "") && error.number == EISDIR, "%s", error.text);
    CHECK(!save("x/y/a/b", "") && error.number == ENOTDIR, "%s", error.text);
    CHECK(!save("", "") && !save("z/", "") && count_files() == 2, "%s", error.text);
    char longest[256] = "";
    CHECK(save(memset(longest, 'n', sizeof longest - 1), "4"), "%s", error.text);
}

static void pipes_are_written_in_place(void)
{
    CHECK(mkfifo("pipe", 0600) == 0 && io_is_stream("pipe") && !io_is_stream("new"), "kinds");
    int reader = open("pipe", O_RDONLY | O_NONBLOCK);
    io_output *output = stage("pipe", "first", &error);
    CHECK(!gives(reader, "first"), "nothing before a flush");
    CHECK(io_flush_output(output, &error) && gives(reader, "first"), "%s", error.text);
    close(reader);
    signal(SIGPIPE, SIG_IGN);
    io_write(output, "second", 6, &error);
    CHECK(!io_commit_outputs(&output, 1, &error) && error.number == EPIPE, "%s", error.text);
    CHECK(S_ISFIFO(mode_of("pipe")) && io_is_stream("/dev/null") && io_is_stream("-"), "kinds");
}

/* As after the shell's >>. */
static void a_descriptor_is_appended_to(void)
{
    CHECK(save("log", "1"), "%s", error.text);
    int descriptor = open("log", O_WRONLY | O_APPEND);
    char path[32];
    snprintf(path, sizeof path, "/dev/fd/%d", descriptor);
    CHECK(save(path, "2") && symlink(path, "link") == 0 && save("link", "3"), "%s", error.text);
    CHECK(holds("log", "123") && close(descriptor) == 0, "appended, and still open");
}

static void one_file_is_known_by_any_name(void)
{
    CHECK(save("d/a", "1") && save("d/b", "1") && link("d/a", "hard") == 0 &&
              symlink("d", "e") == 0 && symlink("d/new", "dangling") == 0,
          "set-up");
    CHECK(io_same_file("d/a", "./e/a") && io_same_file("d/a", "hard"), "existing");
    CHECK(io_same_file("d/new", "e//new") && io_same_file("dangling", "d/new"), "future");
    CHECK(io_same_file("d/x/y", "e/x/./y") && io_same_file("x/../d/a", "d/a"), "future folders");
    CHECK(!io_same_file("d/a", "d/b") && !io_same_file("d/new", "new"), "different");
    CHECK(!io_same_file("/dev/null", "/dev/null") && !io_same_file("-", "-"), "streams");
}

static void on_signal(int number)
{
    io_remove_temporary_files(); /* NOLINT(bugprone-signal-handler): it is async-signal-safe */
    _exit(number);
}

static void a_signal_handler_removes_hidden_files(void)
{
    pid_t child = fork();
    if (child == 0) {
        io_temporary files[3];
        for (int i = 0; i < 3; i++)
            if (!io_create_hidden(&files[i], "kept"))
                _exit(1);
        signal(SIGTERM, on_signal);
        if (io_finish_temporary(&files[1]) && io_rename_temporary(&files[1], "kept") &&
            count_files() == 3 && files[0].path[0] == '.')
            raise(SIGTERM);
        _exit(1);
    }
    int status = 0;
    CHECK(waitpid(child, &status, 0) == child && WEXITSTATUS(status) == SIGTERM, "%d", status);
    CHECK(count_files() == 1 && S_ISREG(mode_of("kept")), "%d files", count_files());
}

/* Returns NULL after a failure. */
static void *save_often(void *name)
{
    io_error failure;
    for (int i = 0; i < 50; i++) {
        io_output *output = stage(name, name, &failure);
        if (!output || !io_commit_outputs(&output, 1, &failure))
            return NULL;
    }
    return name;
}

static void threads_share_a_new_folder(void)
{
    static char *const names[] = {"a/b/0", "a/b/1", "a/b/2", "a/b/3"};
    pthread_t threads[BM_COUNT(names)];
    for (int i = 0; i < BM_COUNT(names); i++)
        if (pthread_create(&threads[i], NULL, save_often, names[i]) != 0)
            abort();
    for (int i = 0; i < BM_COUNT(names); i++) {
        void *result = NULL;
        CHECK(pthread_join(threads[i], &result) == 0 && result && holds(names[i], names[i]), "%d",
              i);
    }
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status;
    (void)kind;
    (void)place;
    return remove(path);
}

int main(void)
{
    static void (*const cases[])(void) = {
        nothing_shows_before_the_commit,       a_file_is_on_the_disk_before_it_replaces_another,
        the_commit_syncs_only_what_is_new,     a_dry_output_writes_nothing,
        one_failure_leaves_all_the_old_files,  permissions_come_from_the_umask_or_the_old_file,
        folders_are_made_and_links_followed,   pipes_are_written_in_place,
        a_descriptor_is_appended_to,           one_file_is_known_by_any_name,
        a_signal_handler_removes_hidden_files, threads_share_a_new_folder};
    for (int i = 0; i < BM_COUNT(cases); i++) {
        char folder[] = "output-test-XXXXXX";
        if (!mkdtemp(folder) || chdir(folder) != 0)
            return 1;
        cases[i]();
        if (chdir("..") != 0 || nftw(folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS) != 0)
            return 1;
    }
    return checks_done();
}
