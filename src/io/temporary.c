#include "io/temporary.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <unistd.h>

#include "io/output.h"

enum { MAX_NAMES_TRIED = 1000, NEW_FILE_MODE = 0666 };

/* The files that have a hidden name. A signal handler reads the list, so it has a spin lock, which
 * a thread holds only with its signals blocked. */
static io_temporary *named_files;
static atomic_flag list_lock = ATOMIC_FLAG_INIT;
static bool ending; /* the handler has run: no file gets a name any more */

static void lock_list(sigset_t *saved_signals)
{
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, saved_signals);
    for (int tries = 0; atomic_flag_test_and_set(&list_lock); tries += tries < 1000)
        poll(NULL, 0, tries == 1000);
}

static void unlock_list(const sigset_t *saved_signals)
{
    atomic_flag_clear(&list_lock);
    pthread_sigmask(SIG_SETMASK, saved_signals, NULL);
}

void io_remove_temporary_files(void)
{
    int saved_errno = errno;
    sigset_t signals;
    lock_list(&signals);
    ending = true;
    for (const io_temporary *file = named_files; file; file = file->next)
        unlink(file->path);
    unlock_list(&signals);
    errno = saved_errno;
}

static void forget_name(io_temporary *file)
{
    sigset_t signals;
    lock_list(&signals);
    io_temporary **link = &named_files;
    while (*link != file)
        link = &(*link)->next;
    *link = file->next;
    unlock_list(&signals);
    file->path[0] = '\0';
}

static bool link_open_file(const io_temporary *file, const char *path)
{
    char open_file[32];
    snprintf(open_file, sizeof open_file, "/proc/self/fd/%d", file->descriptor);
    return linkat(AT_FDCWD, open_file, AT_FDCWD, path, AT_SYMLINK_FOLLOW) == 0;
}

/* Creates the file under its name, or links it there if it is open. Returns 0 or errno. */
static int claim_name(io_temporary *file)
{
    if (file->descriptor < 0) {
        file->descriptor = open(file->path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, NEW_FILE_MODE);
        return file->descriptor < 0 ? errno : 0;
    }
    return link_open_file(file, file->path) ? 0 : errno;
}

static int try_next_name(io_temporary *file, const char *target)
{
    static atomic_uint serial;
    if (snprintf(file->path, sizeof file->path, "%.*s.bmatch-%ld-%u.tmp",
                 (int)io_folder_length(target), target, (long)getpid(), serial++) >= PATH_MAX)
        return ENAMETOOLONG;
    sigset_t signals;
    lock_list(&signals);
    int cause = ending ? EINTR : claim_name(file);
    if (cause == 0) {
        file->next = named_files;
        named_files = file;
    }
    unlock_list(&signals);
    return cause;
}

/* Machines that share a folder may have the same process numbers. */
static bool give_hidden_name(io_temporary *file, const char *target)
{
    int cause = EEXIST;
    for (int tries = 0; cause == EEXIST && tries < MAX_NAMES_TRIED; tries++)
        cause = try_next_name(file, target);
    if (cause != 0)
        file->path[0] = '\0';
    errno = cause;
    return cause == 0;
}

bool io_create_unnamed(io_temporary *file, const char *target)
{
    file->descriptor = -1;
    file->path[0] = '\0';
    errno = ENOTSUP;
#ifdef O_TMPFILE
    char folder[PATH_MAX];
    /* Only through /proc can such a file get a name. */
    if (snprintf(folder, sizeof folder, "%.*s.", (int)io_folder_length(target), target) <
            PATH_MAX &&
        access("/proc/self/fd", X_OK) == 0)
        file->descriptor = open(folder, O_TMPFILE | O_RDWR | O_CLOEXEC, NEW_FILE_MODE);
#else
    (void)target;
#endif
    return file->descriptor >= 0;
}

bool io_create_hidden(io_temporary *file, const char *target)
{
    file->descriptor = -1;
    return give_hidden_name(file, target);
}

bool io_finish_temporary(io_temporary *file)
{
    if (!file->path[0]) {
        int copy = fcntl(file->descriptor, F_DUPFD_CLOEXEC, 0); /* its close reports errors too */
        return copy >= 0 && close(copy) == 0;
    }
    int descriptor = file->descriptor;
    file->descriptor = -1;
    return close(descriptor) == 0;
}

bool io_rename_temporary(io_temporary *file, const char *target)
{
    if (!file->path[0]) {
        if (link_open_file(file, target))
            return true;
        if (errno != EEXIST || !give_hidden_name(file, target))
            return false;
    }
    if (rename(file->path, target) != 0)
        return false;
    forget_name(file);
    return true;
}

void io_remove_temporary(io_temporary *file)
{
    if (file->descriptor >= 0)
        close(file->descriptor);
    file->descriptor = -1;
    if (file->path[0]) {
        unlink(file->path);
        forget_name(file);
    }
}
