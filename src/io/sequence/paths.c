#include "io/sequence/paths.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "base/arithmetic.h"
#include "io/path.h"

const char *io_base_name(const char *path) { return path + io_folder_length(path); }

io_slice io_stem_of(const char *path)
{
    const char *base = io_base_name(path);
    const char *dot = strrchr(base, '.');
    return (io_slice){base, dot && dot > base ? (size_t)(dot - base) : strlen(base)};
}

const char *io_extension_of(const char *path)
{
    io_slice stem = io_stem_of(path);
    return stem.start + stem.length;
}

static bool has_extension(const char *path, const char *const *extensions, int count)
{
    for (int i = 0; i < count; i++)
        if (strcasecmp(io_extension_of(path), extensions[i]) == 0)
            return true;
    return false;
}

bool io_has_native_image_extension(const char *path)
{
    static const char *const extensions[] = {".png", ".jpg", ".jpeg", ".jpe", ".jfif", ".pgm",
                                             ".ppm", ".pbm", ".pnm",  ".tif", ".tiff"};
    return has_extension(path, extensions, BM_COUNT(extensions));
}

bool io_has_3d_extension(const char *path)
{
    static const char *const extensions[] = {".mpo", ".jps"};
    return has_extension(path, extensions, BM_COUNT(extensions));
}

bool io_has_ffmpeg_image_extension(const char *path)
{
    static const char *const extensions[] = {
        ".avif", ".bmp", ".dds", ".dib",  ".dpx", ".exr", ".fits", ".gif", ".heic",
        ".heif", ".ico", ".j2k", ".jp2",  ".jxl", ".pam", ".pcx",  ".psd", ".qoi",
        ".ras",  ".sgi", ".tga", ".webp", ".xbm", ".xpm", ".xwd"};
    return has_extension(path, extensions, BM_COUNT(extensions));
}

bool io_has_image_extension(const char *path)
{
    return io_has_native_image_extension(path) || io_has_3d_extension(path) ||
           io_has_ffmpeg_image_extension(path);
}

bool io_has_text_extension(const char *path)
{
    static const char *const extensions[] = {".txt",  ".csv", ".tsv", ".lst",
                                             ".list", ".asc", ".nfo"};
    return has_extension(path, extensions, BM_COUNT(extensions));
}

bool io_exists(const char *path) { return access(path, F_OK) == 0; }

static void advance(io_slice *slice, size_t count)
{
    slice->start += count;
    slice->length -= count;
}

/* Takes the leading digits off `rest`, and returns them without leading zeros. */
static io_slice take_number(io_slice *rest)
{
    while (rest->length && *rest->start == '0')
        advance(rest, 1);
    io_slice number = {rest->start, 0};
    for (; rest->length && isdigit((unsigned char)*rest->start); number.length++)
        advance(rest, 1);
    return number;
}

static int compare_numbers(io_slice a, io_slice b)
{
    if (a.length != b.length)
        return a.length < b.length ? -1 : 1;
    return memcmp(a.start, b.start, a.length);
}

/* Unix time has 9 or 10 digits in seconds, and 13 in milliseconds. Dates have 8, 12 or 14. */
static bool is_unix_time(io_slice number)
{
    return number.length == 9 || number.length == 10 || number.length == 13;
}

static bool starts_with_fraction(io_slice text)
{
    return text.length > 1 && text.start[0] == '.' && isdigit((unsigned char)text.start[1]);
}

/* Takes a point and its digits off `rest`, and returns the digits without trailing zeros. */
static io_slice take_fraction(io_slice *rest)
{
    if (!starts_with_fraction(*rest))
        return (io_slice){rest->start, 0};
    advance(rest, 1);
    io_slice fraction = {rest->start, 0};
    for (; rest->length && isdigit((unsigned char)*rest->start); advance(rest, 1))
        if (*rest->start != '0')
            fraction.length = (size_t)(rest->start - fraction.start) + 1;
    return fraction;
}

static int compare_fractions(io_slice a, io_slice b)
{
    int order = memcmp(a.start, b.start, a.length < b.length ? a.length : b.length);
    return order ? order : (a.length > b.length) - (a.length < b.length);
}

bool io_is_decimal_point(io_slice name, size_t at)
{
    io_slice before = {name.start + at, 0};
    for (; before.start > name.start && isdigit((unsigned char)before.start[-1]); before.length++)
        before.start--;
    return is_unix_time(take_number(&before)) &&
           starts_with_fraction((io_slice){name.start + at, name.length - at});
}

int io_compare_naturally(io_slice a, io_slice b)
{
    int order = 0;
    while (order == 0 && a.length && b.length) {
        int first = (unsigned char)*a.start, second = (unsigned char)*b.start;
        if (isdigit(first) && isdigit(second)) {
            io_slice number = take_number(&a);
            order = compare_numbers(number, take_number(&b));
            if (order == 0 && is_unix_time(number))
                order = compare_fractions(take_fraction(&a), take_fraction(&b));
        } else {
            order = tolower(first) - tolower(second);
            advance(&a, 1);
            advance(&b, 1);
        }
    }
    return order ? order : (a.length > 0) - (b.length > 0);
}

bool io_add_path(io_paths *paths, char *name, int64_t number)
{
    if (name && paths->count == paths->capacity) {
        int64_t capacity = 2 * paths->capacity + 16;
        io_path *items = realloc(paths->items, (size_t)capacity * sizeof *items);
        if (items) {
            paths->items = items;
            paths->capacity = capacity;
        }
    }
    if (!name || paths->count == paths->capacity) {
        free(name);
        return false;
    }
    paths->items[paths->count++] = (io_path){name, number};
    return true;
}

void io_sort_paths(io_paths *paths, int (*compare)(const void *, const void *))
{
    if (paths->count > 1)
        qsort(paths->items, (size_t)paths->count, sizeof *paths->items, compare);
}

void io_free_paths(io_paths *paths)
{
    for (int64_t i = 0; i < paths->count; i++)
        free(paths->items[i].name);
    free(paths->items);
    *paths = (io_paths){0};
}
