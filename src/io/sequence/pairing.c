#include "io/sequence/pairing.h"

#include <ctype.h>
#include <inttypes.h>

/* A list of files, and how much of each stem's start and end to disregard. */
typedef struct keyed_files {
    const io_paths *paths;
    size_t prefix, suffix;
} keyed_files;

typedef struct comparison {
    int64_t partners;
    const char *orphan; /* the first file without a partner */
} comparison;

static io_slice key_of(const keyed_files *files, int64_t index)
{
    io_slice stem = io_stem_of(files->paths->items[index].name);
    return (io_slice){stem.start + files->prefix, stem.length - files->prefix - files->suffix};
}

static size_t shared_prefix(io_slice a, io_slice b, size_t most)
{
    size_t length = 0;
    while (length < most && length < b.length && a.start[length] == b.start[length])
        length++;
    return length;
}

static size_t shared_suffix(io_slice a, io_slice b, size_t most)
{
    size_t length = 0;
    while (length < most && a.start[a.length - 1 - length] == b.start[b.length - 1 - length])
        length++;
    return length;
}

static bool is_in_number(io_slice stem, size_t at)
{
    return isdigit((unsigned char)stem.start[at]) || io_is_decimal_point(stem, at);
}

/* Disregards what all stems share, short of splitting a number. */
static keyed_files without_common_parts(const io_paths *paths)
{
    io_slice first = io_stem_of(paths->items[0].name);
    keyed_files files = {paths, first.length, first.length};
    for (int64_t i = 1; i < paths->count; i++)
        files.prefix = shared_prefix(first, io_stem_of(paths->items[i].name), files.prefix);
    while (files.prefix && is_in_number(first, files.prefix - 1))
        files.prefix--;
    for (int64_t i = 0; i < paths->count; i++) {
        io_slice stem = io_stem_of(paths->items[i].name);
        size_t rest = stem.length - files.prefix;
        files.suffix = shared_suffix(first, stem, rest < files.suffix ? rest : files.suffix);
    }
    while (files.suffix && is_in_number(first, first.length - files.suffix))
        files.suffix--;
    return files;
}

/* Walks both sorted lists at once. */
static comparison compare_files(keyed_files a, keyed_files b, bool by_number)
{
    comparison result = {0};
    for (int64_t i = 0, j = 0; i < a.paths->count || j < b.paths->count;) {
        int order = (i == a.paths->count) - (j == b.paths->count);
        if (order == 0 && by_number)
            order = (a.paths->items[i].number > b.paths->items[j].number) -
                    (a.paths->items[i].number < b.paths->items[j].number);
        else if (order == 0)
            order = io_compare_naturally(key_of(&a, i), key_of(&b, j));
        if (order != 0 && !result.orphan)
            result.orphan = order < 0 ? a.paths->items[i].name : b.paths->items[j].name;
        result.partners += order == 0;
        i += order <= 0;
        j += order >= 0;
    }
    return result;
}

static comparison compare_sequences(const io_sequence *a, const io_sequence *b)
{
    bool by_number = a->kind == IO_PATTERN && b->kind == IO_PATTERN;
    comparison result =
        compare_files((keyed_files){&a->paths, 0, 0}, (keyed_files){&b->paths, 0, 0}, by_number);
    if (result.partners || by_number)
        return result;
    if (a->count == 1 && b->count == 1)
        return (comparison){1, NULL};
    return compare_files(without_common_parts(&a->paths), without_common_parts(&b->paths), false);
}

io_pairing io_check_pairing(const io_sequence *a, const io_sequence *b, io_error *error)
{
    static const char way_out[] = "remove what has no partner, or give the pairs with --list";
    bool named = !io_frames_share_file(a) && !io_frames_share_file(b);
    comparison names = named ? compare_sequences(a, b) : (comparison){0};
    if (names.partners && names.orphan) {
        io_set_error(error, NULL,
                     "%s (%" PRId64 " images) and %s (%" PRId64
                     ") do not pair up: %s has no partner; %s",
                     a->name, a->count, b->name, b->count, names.orphan, way_out);
        return IO_UNPAIRED;
    }
    if (a->count >= 0 && b->count >= 0 && a->count != b->count) {
        io_set_error(error, NULL,
                     "%s and %s do not pair up: they have %" PRId64 " and %" PRId64 " frames; %s",
                     a->name, b->name, a->count, b->count,
                     named ? way_out : "cut both to the same length");
        return IO_UNPAIRED;
    }
    if (!names.orphan)
        return IO_PAIRED;
    io_set_error(error, NULL,
                 "the names in %s and %s do not correspond, so they pair up by order, from %s "
                 "with %s; if that is wrong, give the pairs with --list",
                 a->name, b->name, a->paths.items[0].name, b->paths.items[0].name);
    return IO_PAIRED_BY_ORDER;
}
