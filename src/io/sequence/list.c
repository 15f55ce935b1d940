#include "io/sequence/list.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/arithmetic.h"
#include "base/unicode.h"
#include "io/input.h"
#include "io/output.h"
#include "io/path.h"
#include "io/sequence/list_header.h"
#include "io/sequence/text.h"

enum { MAX_LIST_SIZE = 1 << 30 };

static const char separators[] = IO_LIST_SEPARATORS;

typedef struct list_reader {
    const char *name;
    io_slice folder;
    int inputs;
    io_list_layout layout;
    int64_t line_number;
    io_list_fields fields;
} list_reader;

static const char *field_of(const list_reader *reader, int column)
{
    int field = reader->layout.fields[column];
    return field == IO_NO_FIELD ? "" : reader->fields.field[field];
}

static char *path_of(const list_reader *reader, const char *name, bool from_windows)
{
    io_text path = {0};
    if (*name && *name != '/')
        io_append(&path, reader->folder.start, reader->folder.length);
    for (; *name; name++)
        io_append(&path, from_windows && *name == '\\' ? "/" : name, 1);
    return io_take_string(&path);
}

static bool names_file(const list_reader *reader, const char *name, bool from_windows)
{
    char *path = path_of(reader, name, from_windows);
    bool found = path && io_exists(path);
    free(path);
    return found;
}

/* How much a field looks like an input: 0, 1 for its extension, or 2 for being there. */
static int likeness(const list_reader *reader, const char *name)
{
    if (names_file(reader, name, false) || names_file(reader, name, true)) {
        /* A heading such as "left" may well name a directory too. */
        io_text inside = {0};
        io_append_format(&inside, "%s/.", name);
        bool directory = names_file(reader, io_string_of(&inside), false);
        io_free_text(&inside);
        return directory ? 0 : 2;
    }
    return io_has_image_extension(name);
}

static bool has_right_shape(const list_reader *reader)
{
    for (int i = 0; i < reader->inputs; i++)
        if (!*field_of(reader, i))
            return false;
    return reader->fields.count <= reader->layout.most_fields;
}

/* Names may hold any separator, so each is tried, and the files decide. Returns the inputs'
 * likeness, or -1 where no separator gives the right number of fields. */
static int split_as_pair(list_reader *reader, io_slice line)
{
    int best = -1;
    char chosen = ' ';
    for (const char *separator = separators; *separator && best < 2 * reader->inputs; separator++) {
        io_split_list_line(line, *separator, &reader->fields);
        int score = has_right_shape(reader) ? 0 : -1;
        for (int i = 0; score >= 0 && i < reader->inputs; i++)
            score += likeness(reader, field_of(reader, i));
        if (score > best) {
            best = score;
            chosen = *separator;
        }
    }
    io_split_list_line(line, chosen, &reader->fields);
    return best;
}

/* A blank line, a comment, or a spreadsheet's empty row. */
static bool is_empty(list_reader *reader, io_slice line)
{
    for (const char *separator = separators; *separator; separator++) {
        io_split_list_line(line, *separator, &reader->fields);
        if (reader->fields.count == 0)
            return true;
    }
    return false;
}

static bool mentions_image(list_reader *reader, io_slice line)
{
    for (const char *separator = separators; *separator; separator++) {
        io_split_list_line(line, *separator, &reader->fields);
        for (int i = 0; i < reader->fields.count; i++)
            if (io_has_image_extension(reader->fields.field[i]))
                return true;
    }
    return false;
}

/* Whether a field that is no image is still meant as a file: "a.pgn", or "left/0001". */
static bool resembles_name(const list_reader *reader, const char *name)
{
    const char *dot = io_extension_of(name);
    size_t length = *dot ? strlen(dot + 1) : 0;
    if (length >= 2 && length <= 4 && isalpha((unsigned char)dot[1]))
        return !io_is_heading_word(dot + 1) && !io_has_text_extension(name);
    char folder[PATH_MAX];
    snprintf(folder, sizeof folder, "%.*s", (int)io_folder_length(name), name);
    return *folder && io_stem_of(name).length && names_file(reader, folder, false);
}

/* Before the first pair, a line that names no file, not even wrongly, is a title or a header. */
static bool is_title(list_reader *reader, io_slice line)
{
    if (mentions_image(reader, line))
        return false;
    int score = split_as_pair(reader, line), names = 0;
    for (int i = 0; score == 0 && i < reader->inputs; i++)
        names += resembles_name(reader, field_of(reader, i));
    return score <= 0 && names < reader->inputs;
}

static void read_header(list_reader *reader, io_slice line)
{
    for (const char *separator = separators; *separator; separator++) {
        io_split_list_line(line, *separator, &reader->fields);
        if (io_read_list_header(&reader->fields, reader->inputs, *separator == ' ',
                                &reader->layout))
            return;
    }
}

static bool add_row(const list_reader *reader, io_list *list, io_error *error)
{
    const char *first = field_of(reader, IO_LIST_FIRST);
    bool row_from_windows = !names_file(reader, first, false);
    for (int i = 0; i < IO_LIST_COLUMNS; i++) {
        const char *name = field_of(reader, i);
        bool from_windows =
            i == IO_LIST_SECOND ? !names_file(reader, name, false) : row_from_windows;
        if (from_windows && !bm_is_utf8(name) && !names_file(reader, name, true))
            return io_fail(error, reader->name,
                           "line %" PRId64 " has a name that is not UTF-8 and that no file has; "
                           "save the list as UTF-8",
                           reader->line_number);
        if (!io_add_path(&list->columns[i], path_of(reader, name, from_windows),
                         reader->line_number))
            return io_fail_memory(error, reader->name);
    }
    return true;
}

static bool read_line(list_reader *reader, io_slice line, io_list *list, io_error *error)
{
    if (line.length > IO_MAX_LIST_LINE)
        return io_fail(error, reader->name, "line %" PRId64 " is longer than the limit of %d bytes",
                       reader->line_number, IO_MAX_LIST_LINE);
    if (is_empty(reader, line))
        return true;
    if (list->columns[IO_LIST_FIRST].count == 0 && is_title(reader, line)) {
        read_header(reader, line);
        return true;
    }
    if (split_as_pair(reader, line) >= 0)
        return add_row(reader, list, error);
    return io_fail(error, reader->name,
                   "line %" PRId64 " should name %s and perhaps an output, but reads '%.*s'; "
                   "quote names that hold spaces",
                   reader->line_number, reader->inputs == 2 ? "two images" : "an image",
                   bm_min((int)line.length, 200), line.start);
}

static bool read_lines(list_reader *reader, const char *text, io_list *list, io_error *error)
{
    while (*text) {
        io_slice line = {text, io_list_line_length(text)};
        if (!read_line(reader, line, list, error))
            return false;
        for (const char *end = text + line.length; *text && text <= end; reader->line_number++) {
            text += strcspn(text, "\r\n");
            text += *text == '\r';
            text += *text == '\n';
        }
    }
    return list->columns[IO_LIST_FIRST].count > 0 ||
           io_fail(error, reader->name, "the list names no images; give a pair on each line");
}

bool io_decode_list(const void *bytes, size_t size, const char *path, int inputs, io_list *list,
                    io_error *error)
{
    list_reader reader = {.name = strcmp(path, "-") == 0 ? "standard input" : path,
                          .inputs = inputs,
                          .line_number = 1,
                          .layout = io_plain_list_layout(inputs)};
    bool has_folder = !io_is_stream(path) && strcmp(path, "/dev/stdin") != 0;
    reader.folder = (io_slice){path, has_folder ? io_folder_length(path) : 0};
    char *text = malloc(bm_room_for_text(size));
    size_t length = 0;
    bool decoded;
    if (!text)
        decoded = io_fail_memory(error, reader.name);
    else if (!bm_decode_text(bytes, size, text, &length))
        decoded = io_fail(error, reader.name, BM_NO_UTF16);
    else if (strlen(text) != length)
        decoded = io_fail(error, reader.name, "not a text file; save the list as text or CSV");
    else
        decoded = read_lines(&reader, text, list, error);
    free(text);
    list->output_heading = reader.layout.output_heading;
    return decoded;
}

bool io_read_list(const char *path, int inputs, io_list *list, io_error *error)
{
    io_input input;
    if (!io_load_input(path, MAX_LIST_SIZE, &input, error))
        return false;
    bool decoded = io_decode_list(input.bytes, input.size, path, inputs, list, error);
    io_free_input(&input);
    return decoded;
}

void io_free_list(io_list *list)
{
    for (int i = 0; i < IO_LIST_COLUMNS; i++)
        io_free_paths(&list->columns[i]);
}
