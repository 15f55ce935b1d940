#include "io/sequence/directory.h"

#include <dirent.h>
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "io/image.h"
#include "io/sequence/template.h"

enum { MAX_NUMBER_DIGITS = 19 }; /* a time stamp in nanoseconds */

/* Says whether an entry belongs to the sequence. It may rewrite `path` and set `number`. */
typedef bool entry_filter(const void *wanted, io_text *path, int64_t *number);

/* Reading a FIFO would hang, so only files count. A broken link is a bad frame. */
static bool may_be_frame(const char *path)
{
    struct stat status;
    return stat(path, &status) != 0 || S_ISREG(status.st_mode);
}

/* `folder` is empty or ends in a slash. */
static bool scan(const char *folder, entry_filter *accept, const void *wanted, io_paths *paths,
                 io_error *error)
{
    const char *name = *folder ? folder : ".";
    DIR *directory = opendir(name);
    if (!directory)
        return io_fail_system(error, name, "open the directory", errno);
    io_text path = {0};
    const struct dirent *entry;
    while (errno = 0, !path.failed && (entry = readdir(directory))) {
        int64_t number = 0;
        io_clear_text(&path);
        io_append_format(&path, "%s%s", folder, entry->d_name);
        if (!path.failed && accept(wanted, &path, &number))
            path.failed |= !io_add_path(paths, strdup(path.bytes), number);
    }
    int failure = path.failed ? ENOMEM : errno;
    closedir(directory);
    io_free_text(&path);
    return !failure || io_fail_system(error, name, "read the directory", failure);
}

static bool starts_like_image(const char *path)
{
    FILE *file = fopen(path, "rbe");
    if (!file)
        return false;
    char start[IO_SIGNATURE_SIZE];
    size_t size = fread(start, 1, sizeof start, file);
    fclose(file);
    return io_is_image(start, size);
}

static bool is_visible(const char *path) { return *io_base_name(path) != '.'; }

static bool accept_native(const void *with_3d, io_text *path, int64_t *number)
{
    (void)number;
    bool named = io_has_native_image_extension(path->bytes) ||
                 (*(const bool *)with_3d && io_has_3d_extension(path->bytes));
    return named && is_visible(path->bytes) && may_be_frame(path->bytes);
}

static bool accept_any_image(const void *unused, io_text *path, int64_t *number)
{
    (void)unused, (void)number;
    return is_visible(path->bytes) && may_be_frame(path->bytes) &&
           (io_has_image_extension(path->bytes) || starts_like_image(path->bytes));
}

static int by_stem(const void *a, const void *b)
{
    return io_compare_naturally(io_stem_of(((const io_path *)a)->name),
                                io_stem_of(((const io_path *)b)->name));
}

/* Stems first, so that two directories sort alike whatever their extensions. */
static int by_name(const void *a, const void *b)
{
    const char *first = ((const io_path *)a)->name, *second = ((const io_path *)b)->name;
    int order = by_stem(a, b);
    if (order == 0)
        order = io_compare_naturally((io_slice){first, strlen(first)},
                                     (io_slice){second, strlen(second)});
    return order ? order : strcmp(first, second);
}

static int by_number(const void *a, const void *b)
{
    int64_t first = ((const io_path *)a)->number, second = ((const io_path *)b)->number;
    return (first > second) - (first < second);
}

/* An image with the stem of one of the sorted frames is a copy of it, and no loss. */
static bool accept_left_out(const void *wanted, io_text *path, int64_t *number)
{
    const io_paths *frames = wanted;
    return !bsearch(&(io_path){path->bytes, 0}, frames->items, (size_t)frames->count,
                    sizeof *frames->items, by_stem) &&
           io_has_image_extension(path->bytes) && accept_any_image(NULL, path, number);
}

static bool warn_of_left_out(const char *folder, const io_paths *frames, io_error *warning,
                             io_error *error)
{
    io_paths others = {0};
    bool listed = scan(folder, accept_left_out, frames, &others, error);
    io_sort_paths(&others, by_name);
    if (others.count > 0)
        io_set_error(warning, others.items[0].name,
                     "skipped, as its format is not that of %s (%" PRId64
                     " skipped in all); to use such images, convert them or name them in a --list",
                     io_base_name(frames->items[0].name), others.count);
    io_free_paths(&others);
    return listed;
}

bool io_list_directory(const char *directory, bool with_3d, io_paths *paths, io_error *warning,
                       io_error *error)
{
    io_text folder = {0};
    io_append_format(&folder, "%s%s", directory, *io_base_name(directory) ? "/" : "");
    bool listed = !folder.failed || io_fail_memory(error, directory);
    listed = listed && scan(folder.bytes, accept_native, &with_3d, paths, error);
    if (listed && paths->count == 0)
        listed = scan(folder.bytes, accept_any_image, NULL, paths, error);
    if (listed && paths->count == 0)
        listed = io_fail(error, directory,
                         "the directory holds no images; name the one that has the frames");
    io_sort_paths(paths, by_name);
    for (int64_t i = 0; i < paths->count; i++)
        paths->items[i].number = i;
    listed = listed && warn_of_left_out(folder.bytes, paths, warning, error);
    io_free_text(&folder);
    return listed;
}

typedef struct pattern_search {
    const char *pattern;
    io_text prefix;
} pattern_search;

/* Whether the pattern, given this number, names the entry or a file below it. */
static bool leads_to_file(const char *pattern, int64_t number, io_text *entry)
{
    io_text name = {0};
    io_expand_pattern(pattern, number, &name);
    bool found = !name.failed && strncmp(name.bytes, entry->bytes, entry->size) == 0 &&
                 (name.size == entry->size || name.bytes[entry->size] == '/');
    if (found) {
        io_clear_text(entry);
        io_append(entry, name.bytes, name.size);
    }
    entry->failed |= name.failed;
    io_free_text(&name);
    return found;
}

static bool accept_numbered(const void *wanted, io_text *path, int64_t *number)
{
    const pattern_search *search = wanted;
    if (strncmp(path->bytes, io_string_of(&search->prefix), search->prefix.size) != 0)
        return false;
    /* The pattern may go on with digits of its own, so each length is tried. */
    size_t digits = strspn(path->bytes + search->prefix.size, IO_DIGITS);
    uint64_t value = 0;
    for (size_t i = 0; i < digits && i < MAX_NUMBER_DIGITS; i++) {
        value = 10 * value + (uint64_t)(path->bytes[search->prefix.size + i] - '0');
        *number = (int64_t)(value & INT64_MAX);
        if (leads_to_file(search->pattern, *number, path))
            return io_exists(path->bytes) && may_be_frame(path->bytes);
    }
    return false;
}

bool io_list_pattern(const char *pattern, io_paths *paths, io_error *error)
{
    pattern_search search = {.pattern = pattern};
    io_pattern_prefix(pattern, &search.prefix);
    const char *prefix = io_string_of(&search.prefix);
    char *folder = strndup(prefix, (size_t)(io_base_name(prefix) - prefix));
    bool listed = folder && !search.prefix.failed
                      ? scan(folder, accept_numbered, &search, paths, error)
                      : io_fail_memory(error, pattern);
    free(folder);
    io_free_text(&search.prefix);
    if (listed && paths->count == 0)
        return io_fail(error, pattern,
                       "no file matches this pattern; check its folder and its number of digits");
    io_sort_paths(paths, by_number);
    return listed;
}
